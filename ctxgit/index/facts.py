"""What is known of one file from its bytes alone, in parts that are stored and loaded separately."""

import marshal
import zlib
from collections.abc import Callable
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any

from xxhash import xxh3_128_digest

from ctxgit.index.units import FileTerms, UnitTerms, count_terms
from ctxgit.languages import language_name, load_language
from ctxgit.languages.styles import comment_style
from ctxgit.model import Bindings, Import, References, Symbol
from ctxgit.text.decode import decode, split_lines
from ctxgit.text.terms import term_id

if TYPE_CHECKING:
    from ctxgit.languages.blocks import Marks

MAX_LINE_LENGTH = 250_000
# Terms that no text yields. Their postings list the files that have constraint blocks, and exceptions.
HAS_BLOCKS, HAS_IGNORES = term_id("blocks", "has:"), term_id("ignores", "has:")


class Part(IntEnum):
    SYMBOLS = 0
    BINDINGS = 1
    REFERENCES = 2
    FILE_TERMS = 3
    UNIT_TERMS = 4
    MARKS = 5  # empty for most files


def pack(value: Any, *, compress: bool = True) -> bytes:
    # Even uncompressed, zlib's checksum turns silent damage into an error.
    return zlib.compress(marshal.dumps(value, 4), int(compress))


def unpack(blob: bytes) -> Any:
    return marshal.loads(zlib.decompress(blob))


def content_key(path: str, data: bytes) -> bytes:
    return xxh3_128_digest(f"{language_name(path)} {comment_style(path)}\0".encode() + data)


def parse_file(path: str, data: bytes) -> list[bytes] | str:
    """The packed parts in order, or the reason for skipping the file."""
    text = decode(data)
    if text is None:
        return "binary"
    lines = split_lines(text)
    if len(text) > MAX_LINE_LENGTH and max(map(len, lines)) > MAX_LINE_LENGTH:
        return f"minified or generated: a line of over {MAX_LINE_LENGTH:,} characters"
    syntax = load_language(language_name(path)).extract(text)
    file_terms, unit_terms = count_terms(lines, syntax)
    marks = _packed_marks(path, text, syntax.symbols, file_terms)
    return [
        pack([tuple(symbol) for symbol in syntax.symbols]),
        pack(syntax.bindings),
        pack(([tuple(imported) for imported in syntax.imports], syntax.references)),
        pack(tuple(file_terms), compress=False),
        pack(unit_terms, compress=False),
        marks,
    ]


def _packed_marks(path: str, text: str, symbols: list[Symbol], file_terms: FileTerms) -> bytes:
    """Also adds the terms by which the file is found."""
    lowered = text.lower()
    if "constraint" not in lowered and "ctx-ignore" not in lowered:
        return b""
    from ctxgit.languages.blocks import read_marks

    blocks, ignores = read_marks(path, text, symbols)
    file_terms.counts.update(
        {term: 1 for term, found in ((HAS_BLOCKS, blocks), (HAS_IGNORES, ignores)) if found}
    )
    plain = [(header, line, tuple(map(tuple, entries)), owner) for header, line, entries, owner in blocks]
    return pack((plain, list(map(tuple, ignores)))) if blocks or ignores else b""


class Facts:
    def __init__(self, load: Callable[[Part], bytes]) -> None:
        self._load = load

    def in_memory(self, *parts: Part) -> "Facts":
        """A copy with just these parts, which needs no database."""
        return Facts({part: self._load(part) for part in parts}.__getitem__)

    @cached_property
    def symbols(self) -> list[Symbol]:
        return list(map(Symbol._make, unpack(self._load(Part.SYMBOLS))))

    def bindings(self) -> Bindings:
        bindings: Bindings = unpack(self._load(Part.BINDINGS))
        return bindings

    def references(self) -> tuple[list[Import], References]:
        imports, references = unpack(self._load(Part.REFERENCES))
        return list(map(Import._make, imports)), references

    def file_terms(self) -> FileTerms:
        return FileTerms._make(unpack(self._load(Part.FILE_TERMS)))

    def unit_terms(self) -> UnitTerms:
        return UnitTerms(*unpack(self._load(Part.UNIT_TERMS)))

    def marks(self) -> "Marks":
        from ctxgit.languages.blocks import Block, Entry, Ignore, Marks

        blocks, ignores = unpack(blob) if (blob := self._load(Part.MARKS)) else ((), ())
        return Marks(
            [Block(head, line, tuple(map(Entry._make, rows)), owner) for head, line, rows, owner in blocks],
            list(map(Ignore._make, ignores)),
        )

"""What is known of one file from its bytes alone, in parts that are stored and loaded separately."""

import marshal
import zlib
from collections.abc import Callable
from enum import IntEnum
from functools import cached_property
from typing import Any

from xxhash import xxh3_128_digest

from ctxgit.index.units import FileTerms, UnitTerms, count_terms
from ctxgit.languages import language_name, load_language
from ctxgit.model import Bindings, Import, References, Symbol
from ctxgit.text.decode import decode, split_lines

MAX_LINE_LENGTH = 250_000


class Part(IntEnum):
    SYMBOLS = 0
    BINDINGS = 1
    REFERENCES = 2
    FILE_TERMS = 3
    UNIT_TERMS = 4


def pack(value: Any, *, compress: bool = True) -> bytes:
    # Even uncompressed, zlib's checksum turns silent damage into an error.
    return zlib.compress(marshal.dumps(value, 4), int(compress))


def unpack(blob: bytes) -> Any:
    return marshal.loads(zlib.decompress(blob))


def content_key(path: str, data: bytes) -> bytes:
    return xxh3_128_digest(language_name(path).encode() + b"\0" + data)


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
    return [
        pack([tuple(symbol) for symbol in syntax.symbols]),
        pack(syntax.bindings),
        pack(([tuple(imported) for imported in syntax.imports], syntax.references)),
        pack(tuple(file_terms), compress=False),
        pack(unit_terms, compress=False),
    ]


class Facts:
    def __init__(self, load: Callable[[Part], bytes]) -> None:
        self._load = load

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

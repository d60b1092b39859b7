"""Definitions to symbols, once their file has been read."""

from collections import Counter
from typing import NamedTuple

from tree_sitter import Node

from ctxgit.languages.canonical import CanonicalText
from ctxgit.languages.scopes import Definition
from ctxgit.model import Symbol


class Extent(NamedTuple):
    first: Node
    last: Node
    name: Node
    head_end: int


def assign_ids(definitions: list[Definition]) -> None:
    overloads = Counter(d.qualified for d in definitions if d.parameter_types is not None)
    seen: Counter[str] = Counter()
    for definition in definitions:
        name = definition.qualified
        if definition.parameter_types is not None and overloads[name] > 1:
            name += f"({definition.parameter_types})"
        seen[name] += 1
        definition.id = name if seen[name] == 1 else f"{name}#{seen[name]}"


def symbols_of(
    source: bytes,
    definitions: list[Definition],
    extents: list[Extent],
    captures: dict[str, list[Node]],
    optional_semicolons: bool,
) -> list[Symbol]:
    if not definitions:
        return []
    canonical = CanonicalText(source, captures, optional_semicolons)
    comment_starts = _comment_starts(source, captures.get("comment", []))
    symbols = []
    for definition, (first, last, name, head_end) in zip(definitions, extents, strict=True):
        start, line = first.start_byte, first.start_point[0] + 1
        above = (comment_starts[line - 1], line - 1) if line - 1 in comment_starts else None
        # A brace that opens the body ends the signature; an indented body starts after it.
        head = source[start : head_end + 1]
        head = head if head.endswith((b"{", b"[", b"(")) else head[:-1].rstrip()
        end_line = max(line, _last_line(last))
        symbols.append(
            Symbol(
                definition.id,
                definition.name,
                definition.kind,
                definition.parent.index if definition.parent else -1,
                line,
                end_line,
                name.start_point[0] + 1,
                min(line + head.count(b"\n"), end_line),
                definition.doc or above,
                canonical.hash(start, head_end, name),
                canonical.hash(start, last.end_byte, name),
            )
        )
    return symbols


def _comment_starts(source: bytes, comments: list[Node]) -> dict[int, int]:
    """For each line that ends a run of whole-line comments, the run's first line."""
    starts: dict[int, int] = {}
    for node in sorted(comments, key=lambda node: node.start_byte):
        row, column = node.start_point
        if not source[node.start_byte - column : node.start_byte].strip():
            starts[_last_line(node)] = starts.get(row, row + 1)
    return starts


def _last_line(node: Node) -> int:
    row, column = node.end_point
    return row + 1 if column else row

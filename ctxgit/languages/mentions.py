"""Names that are used without being called: a function passed as a value, a constant, a class.

Capturing every identifier would cost more than all else that is read. So a regular expression finds the
candidates, and only those that could mean a definition are looked up in the tree.
"""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from operator import attrgetter, itemgetter

from tree_sitter import Node

from ctxgit.languages.scopes import LOCAL, Scope
from ctxgit.model import CALL, LINK, NOTHING, UNTYPED, Chain

_RANGE = attrgetter("byte_range")
_SHORT_STRING = 24
_NAME_NODES = frozenset({"identifier", "shorthand_property_identifier", "this"})


def mention_pattern(before: bytes, after: bytes) -> re.Pattern[bytes]:
    """A name, any members, and the `(` of a call. A bare name counts unless `after` matches next."""
    members = rb"((?:\.\w++)++)(\(?)"
    return re.compile(rb"%b([A-Za-z_$][\w$]*+)(?:%b|(?![(\x80-\xff]| ?:?=[^=]%b))" % (before, members, after))


def searchable(source: bytes, skipped: Iterable[Node], strings: Iterable[Node]) -> bytes:
    """With zeros for what holds no mention. The pattern would also be tried at each space of an indent."""
    code, zeros = bytearray(source), memoryview(bytes(len(source)))
    for start, end in map(_RANGE, skipped):
        code[start:end] = zeros[start:end]
    for start, end in map(_RANGE, strings):
        if end - start > _SHORT_STRING and source[start] not in b"fF":
            code[start:end] = zeros[start:end]
    return bytes(code).replace(b"  ", b"\0 ").replace(b" \0", b"\0\0")


def mentions(
    found: Iterator[re.Match[bytes]],
    names: Collection[bytes] | None,
    receiver: bytes,
    root: Node,
    scopes: list[tuple[int, Scope]],
) -> Iterator[tuple[Chain, Scope, Node]]:
    """`names` are those worth looking up, or None for any; `scopes` are by their first byte."""
    scopes.sort(key=itemgetter(0))
    starts = [start for start, _ in scopes]
    for match in found if names is None else [match for match in found if match[1] in names]:
        first, members, call = match.groups()
        parts = members.decode().split(".")[1:] if members else []
        if call:
            parts.pop()
        if first == receiver and (not parts or (names is not None and parts[0].encode() not in names)):
            continue
        start, end = match.span(1)
        node = root.descendant_for_byte_range(start, end)
        if node is None or node.type not in _NAME_NODES or node.start_byte != start:
            continue
        scope = scopes[bisect_right(starts, start) - 1][1]
        while start >= scope.end and scope.parent:
            scope = scope.parent
        name = first.decode()
        if first == receiver or not _is_declared_at(name, scope, start):
            yield (LOCAL, name, *parts, *([CALL] if call and not parts else [])), scope, node


def _is_declared_at(name: str, scope: Scope | None, position: int) -> bool:
    """Whether this is a parameter's or a variable's own declaration, and so no use of a namesake."""
    while scope:
        for declaration in scope.names.get(name, ())[:8]:
            if declaration.position <= position < max(declaration.visible_from, declaration.position + 1):
                return True
        scope = scope.parent
    return False


def names_a_definition(resolved: Chain, written: Chain) -> bool:
    """A local that holds a call's result is no use of what was called."""
    if not resolved or resolved[0] in (UNTYPED, LINK, NOTHING):
        return False
    steps = resolved[2 : len(resolved) - len(written) + 2]
    return all(map(str.isidentifier, steps)) or (len(written) > 2 and written[2].isidentifier())

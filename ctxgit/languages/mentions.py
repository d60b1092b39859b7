"""Names that are used without being called: a function passed as a value, a constant, a class.

Capturing every identifier would cost more than all else that is read. So a regular expression finds the
candidates, and only those that could mean a definition are looked up in the tree.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable
from operator import attrgetter, itemgetter

from tree_sitter import Node

from ctxgit.languages.scopes import LOCAL, NameResolver, Scope
from ctxgit.model import CALL, LINK, NOTHING, UNTYPED, Chain, References

_RANGE = attrgetter("byte_range")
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
        if source[start : start + 1] not in b"fF":
            code[start:end] = zeros[start:end]
    return bytes(code).replace(b"  ", b"\0 ").replace(b" \0", b"\0\0")


class Mentions:
    """Those of one file. `scopes` are with their first bytes, and `receiver` is `self` or the like."""

    def __init__(
        self, root: Node, scopes: list[tuple[int, Scope]], names: NameResolver, receiver: bytes
    ) -> None:
        self._root, self._names, self._receiver = root, names, receiver
        self._scopes = sorted(scopes, key=itemgetter(0))

    def add_to(
        self, references: References, pattern: re.Pattern[bytes], code: bytes, wanted: set[bytes] | None
    ) -> None:
        """`wanted` are the names worth looking up, or None for any."""
        starts = [start for start, _ in self._scopes]
        known: dict[tuple[Scope, bytes], Chain] = {}  # a function repeats most of its names
        found = pattern.finditer(code)
        for match in found if wanted is None else [match for match in found if match[1] in wanted]:
            start = match.start(1)
            scope = self._scopes[bisect_right(starts, start) - 1][1]
            while start >= scope.end and scope.parent:
                scope = scope.parent
            key = scope, match[0][1:]
            if (chain := known.get(key)) is None:
                chain = self._meaning(match, scope, wanted)
                if _is_settled(match[1].decode(), scope):
                    known[key] = chain
            node = self._root.descendant_for_byte_range(start, match.end(1)) if chain else None
            if node and node.type in _NAME_NODES and node.start_byte == start:
                place = (scope.owner.index if scope.owner else -1, node.start_point[0] + 1)
                references.setdefault(("use", chain), []).append(place)

    def _meaning(self, match: re.Match[bytes], scope: Scope, wanted: set[bytes] | None) -> Chain:
        first, members, call = match.groups()
        parts = members.decode().split(".")[1 : -1 if call else None] if members else []
        if first == self._receiver and (
            not parts or (wanted is not None and parts[0].encode() not in wanted)
        ):
            return ()
        start, name = match.start(1), first.decode()
        if first != self._receiver and _is_declared_at(name, scope, start):
            return ()
        written = (LOCAL, name, *parts, *([CALL] if call and not parts else []))
        resolved = self._names.resolve(written, scope, start)
        return resolved if _names_a_definition(resolved, written) else ()


def _is_settled(name: str, scope: Scope) -> bool:
    """Whether the name means the same throughout the scope, since only the file declares it."""
    inner = scope
    while inner.parent:
        if name in inner.names:
            return False
        inner = inner.parent
    return inner is not scope


def _is_declared_at(name: str, scope: Scope | None, position: int) -> bool:
    """Whether this is a parameter's or a variable's own declaration, and so no use of a namesake."""
    while scope:
        for declaration in scope.names.get(name, ())[:8]:
            if declaration.position <= position < max(declaration.visible_from, declaration.position + 1):
                return True
        scope = scope.parent
    return False


def _names_a_definition(resolved: Chain, written: Chain) -> bool:
    """A local that holds a call's result is no use of what was called."""
    if not resolved or resolved[0] in (UNTYPED, LINK, NOTHING):
        return False
    steps = resolved[2 : len(resolved) - len(written) + 2]
    return all(map(str.isidentifier, steps)) or (len(written) > 2 and written[2].isidentifier())

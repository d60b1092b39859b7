"""Reading one file with tree-sitter: the part that all languages share.

A language subclasses Extractor. Its query captures nodes, and each capture `@name` that has a method
`on_name` is handed to it, in source order, with `self.scope` set to the scope around the node. The
query does the walking, in C and without recursion, so deep nesting costs nothing.
"""

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import ClassVar, NamedTuple

import tree_sitter
from tree_sitter import Node

from ctxgit.languages.canonical import CanonicalText
from ctxgit.languages.scopes import Declaration, Definition, NameResolver, Scope
from ctxgit.model import (
    FUNCTION,
    SUPER,
    WILDCARD,
    Bindings,
    Chain,
    Import,
    References,
    Symbol,
    Syntax,
    bases_key,
    value_key,
)

_MAX_MEANINGS = 4  # of a name that is assigned over and over
_MAX_NESTING = 50  # of symbols: each id repeats those around it


class _Extent(NamedTuple):
    node: Node
    name: Node
    head_end: int


class Extractor:
    query: ClassVar[str]
    implicit_this: ClassVar[bool] = False  # whether a bare name may be a member of the enclosing class

    @staticmethod
    def grammar() -> object:
        """The grammar package's `language()`."""
        raise NotImplementedError

    @classmethod
    def extract(cls, text: str) -> Syntax:
        return cls(text.encode())._read()

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.file_scope = self.scope = Scope("file", None, None, 0, len(source) + 1)
        self.imports: list[Import] = []
        self.definitions: list[Definition] = []
        self._extents: list[_Extent] = []
        self._class_scopes: list[Scope] = []
        self._uses: list[tuple[str, Chain, Scope, int, int]] = []

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def define(self, node: Node, name: Node, kind: str, body: Node | None) -> Definition:
        """Add a symbol and enter it. `node` spans its decorators too; its signature ends at `body`.

        This binds no name: `declare` does, before or after, with `definition.chain`.
        """
        parent = self.scope.owner
        if parent and parent.qualified.count(".") >= _MAX_NESTING:
            parent = None
        definition = Definition(len(self.definitions), self.text(name), kind, parent)
        self.definitions.append(definition)
        head_end = body.start_byte if body else node.end_byte
        self._extents.append(_Extent(node, name, head_end))
        scope_kind = {"class": "class", "function": "function", "variable": "block"}[definition.root]
        self.scope = Scope(scope_kind, self.scope, definition, head_end, node.end_byte)
        if scope_kind == "class":
            self._class_scopes.append(self.scope)
        return definition

    def enter(self, node: Node, kind: str = "block") -> None:
        """Open a scope that is no symbol: a block, or a function without a name."""
        self.scope = Scope(kind, self.scope, self.scope.owner, node.start_byte, node.end_byte)

    def value(self, chain: Chain, node: Node, *, typed: bool = False, hoisted: bool = False) -> Declaration:
        """`chain` as it reads at the start of `node`. It takes effect after `node`, unless hoisted."""
        return Declaration(chain, self.scope, node.start_byte, 0 if hoisted else node.end_byte, typed)

    def declare(self, name: str, value: Declaration, scope: Scope | None = None) -> None:
        (scope or self.scope).names.setdefault(name, []).append(value)

    def use(self, kind: str, chain: Chain, node: Node) -> None:
        """Note a reference, which becomes an edge of this kind at the node's line if it resolves."""
        if chain:
            self._uses.append((kind, chain, self.scope, node.start_byte, node.start_point[0] + 1))

    def add_base(self, definition: Definition, kind: str, chain: Chain, node: Node) -> None:
        definition.bases.append(self.value(chain, node))
        self.use(kind, chain, node)

    def note_override(self, method: Definition, member: str, node: Node) -> None:
        """Link a method to the one that it implements or overrides, if a base has one."""
        if method.parent and method.parent.bases:
            self.use("implement", (*method.parent.chain, SUPER, member), node)

    def _read(self) -> Syntax:
        parser, query = _compile(type(self))
        captures = tree_sitter.QueryCursor(query).captures(parser.parse(self.source).root_node)
        events: list[tuple[int, int, int, Callable[[Node], None], Node]] = []
        for name in sorted(captures):
            if handler := getattr(self, f"on_{name}", None):
                events += [
                    (node.start_byte, -node.end_byte, order, handler, node)
                    for order, node in enumerate(captures[name], len(events))
                ]
        events.sort()
        for start, _, _, handle, node in events:
            while start >= self.scope.end and self.scope.parent:
                self.scope = self.scope.parent
            handle(node)

        _assign_ids(self.definitions)
        names = NameResolver(self.definitions, self.implicit_this)
        return Syntax(self._symbols(captures), self._bindings(names), self.imports, self._references(names))

    def _references(self, names: NameResolver) -> References:
        references: References = {}
        for kind, chain, scope, position, line in self._uses:
            if resolved := names.resolve(chain, scope, position):
                owner = scope.owner.index if scope.owner else -1
                references.setdefault((kind, resolved), []).append((owner, line))
        return references

    def _bindings(self, names: NameResolver) -> Bindings:
        def meanings(declarations: list[Declaration]) -> tuple[Chain, ...]:
            stated = [declaration for declaration in declarations if declaration.typed]
            return tuple(dict.fromkeys(filter(None, map(names.meaning, stated or declarations))))

        bindings: Bindings = {}
        for scope in (self.file_scope, *self._class_scopes):
            prefix = f"{scope.owner.id}." if scope.owner else ""
            for name, declarations in scope.names.items():
                chains = meanings(declarations)
                is_list = name.endswith(WILDCARD) or all(chain[0] == FUNCTION for chain in chains)
                bindings[prefix + name] = chains if is_list else chains[:_MAX_MEANINGS]
        for definition in self.definitions:
            if bases := meanings(definition.bases):
                bindings[bases_key(definition.id)] = bases
            values = meanings(definition.values)
            # One stated type, or every return and assignment agreeing: anything else would be a guess.
            if len(values) == 1 and (
                any(value.typed for value in definition.values) or all(map(names.meaning, definition.values))
            ):
                bindings[value_key(definition.id)] = values
        return bindings

    def _symbols(self, captures: dict[str, list[Node]]) -> list[Symbol]:
        canonical = CanonicalText(self.source, captures)
        comment_starts = self._comment_starts(captures.get("comment", []))
        symbols = []
        for definition, (node, name, head_end) in zip(self.definitions, self._extents, strict=True):
            start, line = node.start_byte, node.start_point[0] + 1
            above = (comment_starts[line - 1], line - 1) if line - 1 in comment_starts else None
            # A brace that opens the body ends the signature; an indented body starts after it.
            head = self.source[start : head_end + 1]
            head = head if head.endswith((b"{", b"[", b"(")) else head[:-1].rstrip()
            end_line = _last_line(node)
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
                    canonical.hash(start, node.end_byte, name),
                )
            )
        return symbols

    def _comment_starts(self, comments: list[Node]) -> dict[int, int]:
        """For each line that ends a run of whole-line comments, the run's first line."""
        starts: dict[int, int] = {}
        for node in sorted(comments, key=lambda node: node.start_byte):
            row, column = node.start_point
            if not self.source[node.start_byte - column : node.start_byte].strip():
                starts[_last_line(node)] = starts.get(row, row + 1)
        return starts


def _last_line(node: Node) -> int:
    row, column = node.end_point
    return row + 1 if column else row


@cache
def _compile(extractor: type[Extractor]) -> tuple[tree_sitter.Parser, tree_sitter.Query]:
    language = tree_sitter.Language(extractor.grammar())
    return tree_sitter.Parser(language), tree_sitter.Query(language, extractor.query)


def _assign_ids(definitions: list[Definition]) -> None:
    overloads = Counter(d.qualified for d in definitions if d.parameter_types is not None)
    seen: Counter[str] = Counter()
    for definition in definitions:
        name = definition.qualified
        if definition.parameter_types is not None and overloads[name] > 1:
            name += f"({definition.parameter_types})"
        seen[name] += 1
        definition.id = name if seen[name] == 1 else f"{name}#{seen[name]}"

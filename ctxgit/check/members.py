"""Whether the project shows all the members that something has. Only then can one be missing."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ctxgit.graph.lookups import Recorder, TooDeep
from ctxgit.graph.resolver import Resolver, Value
from ctxgit.index.tree import Tree
from ctxgit.languages import load_language
from ctxgit.languages.implicit import bases_written, implicit_in
from ctxgit.model import CLASS, FREE, INSTANCE, MODULE, SUPER, VARIABLE, WILDCARD, Chain, bases_key

_MOST_RELATIVES = 300


class Holder(NamedTuple):
    """Where members are declared: a symbol in a file, or with an empty id the file's top level."""

    path: str
    id: str
    foreign: tuple[
        str, ...
    ] = ()  # the full names of the well-known types outside the project that it draws on


class Members:
    """Each method that returns holders returns None where there may be more than the project shows."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._resolver = Resolver(Recorder(tree))
        self.holders = cache(self._holders)

    def evaluate(self, path: str, chain: Chain) -> Sequence[Value] | None:
        try:
            return self._resolver.evaluate(path, chain)
        except TooDeep:
            return None

    def files(self, module: Value) -> Sequence[str]:
        return self._resolver.files(module)

    def _holders(self, value: Value) -> list[Holder] | None:
        try:
            return self._gather(value, set())
        except TooDeep:
            return None

    def _gather(self, value: Value, seen: set[Value]) -> list[Holder] | None:
        if value in seen:
            return []
        seen.add(value)
        if len(seen) > _MOST_RELATIVES:
            return None
        if value.kind == MODULE:
            own, further = self._of_module(value)
        elif value.kind in (CLASS, INSTANCE, SUPER):
            own, further = self._of_type(value)
        elif value.kind == FREE:
            own, further = self._around(value)
        elif value.kind == VARIABLE:
            own, further = self._of_variable(value)
        else:
            return None
        if further is None:
            return None
        for other in further:
            if (more := self._gather(other, seen)) is None:
                return None
            own += more
        return own

    def _bound(self, path: str, key: str) -> list[Value] | None:
        """None if any of what is bound there is not the project's."""
        found = [self._resolver.evaluate(path, chain) for chain in self._tree.binding(path, key) or ()]
        return [value for values in found for value in values] if all(found) else None

    def _of_module(self, module: Value) -> tuple[list[Holder], list[Value] | None]:
        files = self._resolver.files(module)
        if not files or any(self.shows(Holder(path, ""), "open_module") for path in files):
            return [], None
        sources: list[Value] = []
        for path, key in load_language(module.path).modules.places(self._tree, module.name, WILDCARD):
            if (bound := self._bound(path, key)) is None:
                return [], None
            sources += bound
        return [Holder(path, "") for path in files], sources

    def _of_type(self, value: Value) -> tuple[list[Holder], list[Value] | None]:
        holder, symbol = Holder(value.path, value.name), self._tree.symbol(value.path, value.name)
        implicit = implicit_in(value.path)
        if (
            not symbol
            or not implicit
            or symbol.kind in ("function", "namespace")
            or self.shows(holder, "open_type")
        ):
            return [], None
        chains = self._tree.binding(value.path, bases_key(value.name)) or ()
        found = [self._resolver.evaluate(value.path, chain) for chain in chains]
        bases = [values[0] for values in found if values and values[0].kind == CLASS]
        head = "\n".join(self._tree.lines(value.path)[symbol.name_line - 1 : symbol.head_end])
        own = {
            chain[-1] for chain, values in zip(chains, found, strict=True) if values and values[0] in bases
        }
        # Facts lack the bases that nothing in the file binds, and the head those embedded in the body.
        names = bases_written(implicit, head, symbol.name)
        written = {name.rpartition(".")[2]: name for name in names}
        if len(written) < len(names):  # ours.Base and theirs.Base
            return [], None
        written = {chain[-1]: chain[-1] for chain in chains if chain[-1] not in implicit.head_words} | written
        foreign = tuple(
            self._full_name(value.path, name) for last, name in written.items() if last not in own
        )
        if any(implicit.inherited(name) is None for name in foreign):
            return [], None
        return [holder._replace(foreign=foreign)], bases

    def _full_name(self, path: str, dotted: str) -> str:
        first, *rest = dotted.split(".")
        chains = self._tree.binding(path, first)
        if chains is None:
            return dotted
        return ".".join([*chains[0][1:], *rest]) if chains and chains[0][0] == MODULE else "?"

    def _of_variable(self, variable: Value) -> tuple[list[Holder], list[Value] | None]:
        holder = Holder(variable.path, variable.name)
        if held := self._resolver.held(variable):
            return [holder], list(held)
        is_literal = bool(self.names([holder])) and "..." not in self.source(holder)
        return [holder], [] if is_literal and not self.shows(holder, "open_type") else None

    def _around(self, scope: Value) -> tuple[list[Holder], list[Value] | None]:
        """What a bare name may come from: the file, the classes around it, and what it imports whole."""
        path, implicit = scope.path, implicit_in(scope.path)
        imported = {
            chain: [each for each in self._resolver.evaluate(path, chain) if each.kind in (MODULE, CLASS)]
            for chain in self._tree.binding(path, WILDCARD) or ()
        }
        holder = Holder(
            path, "", tuple(".".join(chain[1:]) for chain, values in imported.items() if not values)
        )
        if (
            not implicit
            or self.shows(holder, "open_module")
            or None in map(implicit.inherited, holder.foreign)
        ):
            return [], None
        parts = scope.name.split(".") if scope.name else []
        ids = [".".join(parts[: count + 1]) for count in range(len(parts))]
        classes = [Value(CLASS, path, each) for each in ids if not each.endswith(")")]
        sources = [value for values in imported.values() for value in values]
        # A package with no files of its own holds only types, which `ambient` leaves out.
        return [holder], classes + [
            each for each in sources if each.kind != MODULE or self._resolver.files(each)
        ]

    def source(self, holder: Holder) -> str:
        lines = self._tree.lines(holder.path)
        symbol = self._tree.symbol(holder.path, holder.id) if holder.id else None
        return "\n".join(lines[symbol.line - 1 : symbol.end_line] if symbol else lines)

    def shows(self, holder: Holder, sign: str) -> bool:
        implicit = implicit_in(holder.path)
        return implicit is None or re.search(getattr(implicit, sign), self.source(holder)) is not None

    def names(self, holders: Sequence[Holder]) -> set[str]:
        names = set()
        for path, owner, _ in holders:
            for key in self._tree.bindings(path):
                parent, _, name = key.rpartition(" ")[2].partition("/")[0].rpartition(".")
                if parent == owner and name.isidentifier():
                    names.add(name)
        return names

    def subtypes(self, holder: Holder) -> list[Holder] | None:
        found = [Holder(holder.path, holder.id)]
        for path, type_id, _ in found:
            for edge in self._tree.edges_to(path, {type_id}):
                if (
                    edge.kind in ("inherit", "implement")
                    and (heir := Holder(edge.path, edge.source)) not in found
                ):
                    found.append(heir)
            if len(found) > _MOST_RELATIVES:
                return None
        return found[1:]

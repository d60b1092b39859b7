"""The project as it is now, but with the names that the refactor took away bound again.

A reference that leads to an old symbol here, and nowhere in the real project, is stale. That holds for
code written a minute ago as much as for code that the refactor never touched.
"""

import re
from collections.abc import Collection, Mapping, Sequence

from ctxgit.index.facts import Facts
from ctxgit.index.overlay import Overlay
from ctxgit.index.tree import Tree
from ctxgit.index.view import View
from ctxgit.languages import language_name, load_language
from ctxgit.languages.arity import with_stubs
from ctxgit.languages.offers import OFFERS
from ctxgit.model import FUNCTION, Bindings, Chain, Import, References
from ctxgit.snapshots.compare import Pair
from ctxgit.snapshots.versions import Version

GONE = ("removed", "renamed", "moved")


def haunt(
    tree: View | Overlay, old: Mapping[str, Version], new: Mapping[str, Version], pairs: Sequence[Pair]
) -> Overlay:
    view, changes = (tree.base, dict(tree.changes)) if isinstance(tree, Overlay) else (tree, {})
    locals_gone: dict[str, Bindings] = {}
    for before, after, _ in pairs:
        if before and before.is_local and not (after and after.qualified == before.qualified):
            locals_gone.setdefault(before.path, {})[before.name] = ((FUNCTION, before.symbol.id),)
    removed = {(was.path, was.symbol.id) for was, _, change in pairs if was and change in GONE}
    for path, version in old.items():
        bindings = tree.bindings(path)
        lost = {
            key: chains
            for key, chains in (locals_gone.get(path, {}) | version.bindings()).items()
            if key not in bindings
        }
        # Overloads share a key, and so do all of a file's offers.
        shared = {
            key: (*bindings[key], *gone)
            for key, chains in version.bindings().items()
            if key in bindings and chains != bindings[key]
            if (
                gone := [
                    c
                    for c in chains
                    if c not in bindings[key] and (key == OFFERS or _is_among(path, c, removed))
                ]
            )
        }
        if not tree.exists(path):
            changes[path] = _Altered(lost, None, None)
        elif lost or shared:
            stubbed = _references_with(path, new[path], sorted(lost)) if path in new else None
            changes[path] = _Altered(lost | bindings | shared, tree.facts(path), stubbed)
    return Overlay(view, changes)


def _is_among(path: str, chain: Chain, functions: Collection[tuple[str, str]]) -> bool:
    return len(chain) == 2 and chain[0] == FUNCTION and (path, chain[1]) in functions


def with_aliases(tree: Tree, paths: Collection[str], names: set[str]) -> set[str]:
    """The names, and those that the files bind to them in turn by an import, an export or an assignment."""
    found, new = set(names), names
    while new:
        keys = {
            key
            for path in paths
            for key, chains in tree.bindings(path).items()
            for chain in chains
            if chain[-1] in new
        }
        new = {name for key in keys for name in (key, re.split(r"[ .:]", key)[-1])} - found
        found |= new
    return found


class _Altered(Facts):
    """Only what resolving a name reads."""

    def __init__(self, bindings: Bindings, real: Facts | None, references: References | None) -> None:
        self._bindings, self._real, self._references = bindings, real, references

    def bindings(self) -> Bindings:
        return self._bindings

    def references(self) -> tuple[list[Import], References]:
        imports, references = self._real.references() if self._real else ([], {})
        return imports, self._references or references


def _references_with(path: str, version: Version, keys: Sequence[str]) -> References | None:
    """Some languages' facts leave out the use of a name that nothing binds. None if that isn't so here."""

    def extract() -> References | None:
        text = "\n".join(version.lines())
        used = [
            name for name in names if name in text and re.search(rf"(?<![\w.$]){re.escape(name)}\b", text)
        ]
        stubbed = with_stubs(path, text, used) if used else None
        return load_language(language_name(path)).extract(stubbed).references if stubbed else None

    names = [key for key in keys if key.replace("$", "_").isidentifier()]
    references: References | None = version.recall(("references", names), extract) if names else None
    return references

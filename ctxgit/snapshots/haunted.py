"""The project as it is now, but with the names that the refactor took away bound again.

A reference that leads to an old symbol here, and nowhere in the real project, is stale. That holds for
code written a minute ago as much as for code that the refactor never touched.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ctxgit.index.facts import Facts, Part, pack
from ctxgit.index.overlay import Overlay
from ctxgit.index.view import View
from ctxgit.languages import language_name, load_language
from ctxgit.languages.arity import with_stubs
from ctxgit.model import FUNCTION, Bindings, References
from ctxgit.snapshots.compare import Pair
from ctxgit.snapshots.memo import Memo
from ctxgit.snapshots.versions import Version


def haunt(tree: View | Overlay, old: Mapping[str, Version], pairs: Sequence[Pair], memo: Memo) -> Overlay:
    view, changes = (tree.base, dict(tree.changes)) if isinstance(tree, Overlay) else (tree, {})
    locals_gone: dict[str, Bindings] = {}
    for before, after, _ in pairs:
        if before and before.is_local and not (after and after.qualified == before.qualified):
            locals_gone.setdefault(before.path, {})[before.name] = ((FUNCTION, before.symbol.id),)
    for path, version in old.items():
        bindings = tree.bindings(path)
        lost = {
            key: chains
            for key, chains in (locals_gone.get(path, {}) | version.bindings()).items()
            if key not in bindings
        }
        if not tree.exists(path):
            changes[path] = _facts(lost, [], {})
        elif lost:
            imports, references = tree.facts(path).references()
            if (stubbed := _references_with(tree, path, sorted(lost), memo)) is not None:
                references = stubbed
            changes[path] = _facts(lost | bindings, list(map(tuple, imports)), references)
    return Overlay(view, changes)


def _facts(bindings: Bindings, imports: list[Any], references: References) -> Facts:
    parts = {Part.BINDINGS: bindings, Part.REFERENCES: (imports, references)}
    return Facts(lambda part: pack(parts.get(part, []), compress=False))


def _references_with(tree: View | Overlay, path: str, keys: Sequence[str], memo: Memo) -> References | None:
    """Some languages' facts leave out the use of a name that nothing binds. None if that isn't so here."""
    names = [key for key in keys if key.replace("$", "_").isidentifier()]
    text = "\n".join(tree.lines(path)) if names else ""
    names = [name for name in names if name in text and re.search(rf"(?<![\w.$]){re.escape(name)}\b", text)]
    stubbed = with_stubs(path, text, names) if names else None
    if stubbed is None:
        return None
    language = language_name(path)
    references: References = memo.get(
        ("references", language, stubbed), lambda: load_language(language).extract(stubbed).references
    )
    return references

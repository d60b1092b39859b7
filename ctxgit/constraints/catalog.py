"""Finding a project's blocks without reading its other files, and what each one covers."""

from collections.abc import Iterable

from ctxgit.config import SETTINGS_FILES, Settings
from ctxgit.constraints.globs import matcher, module_matcher
from ctxgit.constraints.rules import Rule, draft_rule, unquoted
from ctxgit.index.facts import HAS_BLOCKS
from ctxgit.index.overlay import Overlay
from ctxgit.index.postings import COUNT_BITS
from ctxgit.index.roles import VENDORED, role_of
from ctxgit.index.tree import Tree
from ctxgit.index.view import View
from ctxgit.languages.blocks import Block, Entry, normal_key
from ctxgit.languages.styles import MARKDOWN, comment_style


def marked_files(tree: View | Overlay, term: int) -> list[str]:
    """All that may have blocks, or exceptions. Those in vendored code are inert."""
    view, changed = (tree.base, tree.changes) if isinstance(tree, Overlay) else (tree, {})
    paths = {view.path_of[posting >> COUNT_BITS] for posting in view.postings(term)}.union(changed)
    return sorted(path for path in paths if tree.exists(path) and role_of(path) != VENDORED)


def draft_rules(tree: View | Overlay, settings: Settings) -> list[Rule]:
    """Malformed ones included."""
    rules = []
    for path, line, header, pairs in settings.constraints:
        entries = tuple(Entry(normal_key(key), value, line) for key, value in pairs)
        rules.append(draft_rule(path, Block(header, line, entries), covers_repository=True))
    for path in marked_files(tree, HAS_BLOCKS):
        everywhere = path in SETTINGS_FILES or comment_style(path) == MARKDOWN
        for block in tree.facts(path).marks().blocks:
            entries = tuple(entry._replace(value=unquoted(entry.value)) for entry in block.entries)
            rules.append(draft_rule(path, block._replace(entries=entries), covers_repository=everywhere))
    return rules


def in_scope(rule: Rule, path: str) -> bool:
    """Whether its words and patterns cover some of the file."""
    if not rule.scope:
        return path == rule.path
    return matcher(rule.scope)(path) and _is_ours(path, rule.scope)


def is_importer(importers: tuple[str, ...], path: str) -> bool:
    return module_matcher(importers)(path) and _is_ours(path, importers)


def _is_ours(path: str, globs: Iterable[str]) -> bool:
    """Vendored files are covered only by a glob that asks for them."""
    return role_of(path) != VENDORED or any(role_of(glob) == VENDORED for glob in globs if glob[:1] != "!")


def covered_lines(tree: Tree, rule: Rule) -> range | None:
    """Of a rule on one definition. None for a rule on whole files."""
    if not rule.definition:
        return None
    symbol = tree.symbol(rule.path, rule.definition)
    return range(symbol.line, symbol.end_line + 1) if symbol else range(0)

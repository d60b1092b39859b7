"""Which rules to try on which files: for a whole project, for some paths, or for a change."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property

from ctxgit.config import SETTINGS_FILES, Settings
from ctxgit.constraints.catalog import draft_rules, in_scope, is_importer, marked_files
from ctxgit.constraints.findings import Violation, beyond, counted, remark
from ctxgit.constraints.globs import matcher, module_matcher
from ctxgit.constraints.judge import Judge, distinct
from ctxgit.constraints.matching import reads
from ctxgit.constraints.rules import WARNING, Rule, problems
from ctxgit.errors import did_you_mean
from ctxgit.index.facts import HAS_IGNORES
from ctxgit.index.overlay import Overlay
from ctxgit.index.view import View

NO_ID = "constraint"  # stands for the rule where a block or an exception names none


class Version:
    """The project at one moment: on disk, staged, in HEAD, or as an answer would leave it."""

    def __init__(self, tree: View | Overlay, settings: Settings) -> None:
        self.tree = tree
        self.settings = settings
        self.judge = Judge(tree)

    @cached_property
    def drafts(self) -> list[Rule]:
        return draft_rules(self.tree, self.settings)

    @cached_property
    def rules(self) -> list[Rule]:
        return [rule for rule in self.drafts if not problems(rule)]

    @property
    def relinked(self) -> set[str]:
        """The files whose imports and calls may lead elsewhere than they do on disk."""
        return self.tree.stale if isinstance(self.tree, Overlay) else set()

    def malformed(self, paths: Collection[str] | None) -> list[Violation]:
        return [
            remark(rule.path, line, rule.id or NO_ID, message)
            for rule in self.drafts
            if paths is None or rule.path in paths
            for line, message in problems(rule)
        ]

    def breaches(self, rules: Sequence[Rule], paths: Collection[str]) -> list[Violation]:
        present = list(filter(self.tree.exists, paths))
        return distinct(self.judge.patterns(rules, present) + self.judge.imports(rules, present))


def side_effects(
    before: Version, after: Version, rules: Sequence[Rule], changed: Collection[str]
) -> list[Violation]:
    """The forbidden imports that a change brings about in files that it leaves alone."""
    found = []
    for rule in rules:
        if rule.bans():
            reach = after.tree.paths if rule.is_set("transitive") else before.relinked | after.relinked
            paths = [p for p in reach if p not in changed and after.tree.exists(p) and before.tree.exists(p)]
            now = after.judge.imports([rule], paths)
            earlier = before.judge.imports([rule], {violation.path for violation in now})
            found += beyond(now, counted(earlier), lambda violation: False)
    return distinct(found)


def change_breaches(
    before: Callable[[], Version], after: Version, changed: Collection[str]
) -> list[Violation]:
    """All in the changed files, all of each rule that is new or altered, and the side effects."""
    rules = after.rules
    new = [rule for rule in rules if rule.path in changed and (rule.scope or rule.bans())]
    if new:
        known = {rule.content for rule in before().rules}
        new = [rule for rule in new if rule.content not in known]
    old = [rule for rule in rules if rule not in new]
    found = after.breaches(new, after.tree.paths) + after.breaches(old, changed)
    if changed and any(rule.bans() for rule in old):
        found += side_effects(before(), after, old, changed)
    return distinct(found)


def idle_warnings(version: Version, paths: Collection[str] | None) -> list[Violation]:
    """Of the rules and exceptions written in these files, or in any. The files must have been judged."""
    tree, judge = version.tree, version.judge
    found = [
        remark(rule.path, rule.line, rule.id, message, WARNING)
        for rule in version.rules
        if paths is None or rule.path in paths
        for message in _idle_parts(version, rule)
    ]
    ids = {rule.id.lower() for rule in version.drafts}
    stopped = {rule.id.lower() for rule, _ in judge.runaways}
    for path in marked_files(tree, HAS_IGNORES):
        for ignore in tree.facts(path).marks().ignores if paths is None or path in paths else ():
            if (path, ignore) in judge.used_ignores or ignore.rule in stopped:
                continue
            if not ignore.rule:
                advice = "; name the rule, as in ctx-ignore: KIND:NAME"
            elif ignore.rule not in ids:
                advice = f": there is no such rule{did_you_mean(ignore.rule, ids)}"
            else:
                advice = "; remove it, or put it on the line that breaks the rule"
            message = f"this ctx-ignore excuses nothing{advice}"
            found.append(remark(path, ignore.line, ignore.rule or NO_ID, message, WARNING))
    if paths is None or any(name in paths for name in SETTINGS_FILES):
        found += _idle_settings(version)
    return sorted(found)


def _idle_parts(version: Version, rule: Rule) -> Iterator[str]:
    paths = version.tree.paths
    keys = [key for key in ("forbid", "require") if rule.values(key)]
    if keys:
        covers = any(reads(rule, key, path) for key in keys for path in paths)
    else:
        covers = any(in_scope(rule, path) for path in paths)
    if not covers:
        yield f"the rule covers no file: its scope is {', '.join(rule.scope)}, from the repository's root"
    for importers, imported in rule.bans():
        if not any(is_importer(importers, path) for path in paths):
            yield f"the rule covers no file: nothing is under {', '.join(importers)}, from the root"
        for name in imported:
            # Any other name may be a third party's module, which nothing imports yet.
            is_path = name.endswith("/") or ("/" in name and version.tree.has_folder(name.partition("/")[0]))
            if is_path and not name.startswith("!") and not any(map(module_matcher((name,)), paths)):
                yield f"no file is under {name}, so no import of it can be found"
    for source in rule.values("source"):
        from ctxgit.constraints.passages import find_passage, is_url
        from ctxgit.languages.styles import is_prose

        is_document = "." in source and is_prose(source.partition("#")[0]) and not is_url(source)
        if is_document and not find_passage(version.tree, source, rule.path):
            yield f"the source {source} names no file or heading in the repository"


def _idle_settings(version: Version) -> Iterator[Violation]:
    tree, settings = version.tree, version.settings
    idle = [glob for glob in settings.conventions if not any(map(matcher((glob,)), tree.paths))]
    for source in settings.always:
        from ctxgit.constraints.passages import find_passage

        idle += [source] * (not find_passage(tree, source))
    path = next(filter(tree.exists, SETTINGS_FILES), SETTINGS_FILES[0])
    for name in idle:
        yield remark(path, 1, "settings", f"{name} names no file or heading in the repository", WARNING)

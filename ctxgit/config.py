"""The project's settings: `.ctx.toml`, else `[tool.ctx]` in `pyproject.toml`."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from ctxgit.errors import CtxError, did_you_mean
from ctxgit.git.worktree import Unreadable, read_file
from ctxgit.text.decode import decode

SETTINGS_FILES = (".ctx.toml", "pyproject.toml")


class RuleTable(NamedTuple):
    """A `[constraints."KIND:NAME"]` table. Like any block, it is judged by `lint`, not as it is read."""

    path: str
    line: int
    header: str
    entries: tuple[tuple[str, str], ...]


class Settings(NamedTuple):
    exclude: tuple[str, ...] = ()
    budget: int = 8000
    weights: Mapping[str, float] = {}  # in place of some of those in retrieval/weights.py
    constraints: tuple[RuleTable, ...] = ()
    conventions: tuple[str, ...] = ()  # globs of documents, besides those that are found by their names
    always: tuple[str, ...] = ()  # FILE or FILE#HEADING

    def excludes(self, path: str) -> bool:
        return bool(self.exclude) and path_matcher(self.exclude)(path)


@cache
def path_matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns).match_file
    except ValueError as error:
        raise CtxError(f"{error}; write it as a line of .gitignore") from None


def load_settings(root: str) -> Settings:
    def read(name: str) -> bytes | None:
        try:
            return read_file(root, name) if os.path.lexists(os.path.join(root, name)) else None
        except Unreadable as reason:
            if name == "pyproject.toml":
                return None
            raise CtxError(f"{name} can't be read ({reason}); make it a plain file") from None

    return parse_settings(read)


def parse_settings(read: Callable[[str], bytes | None]) -> Settings:
    if (data := read(".ctx.toml")) is not None:
        text = decode(data)
        return _validate(".ctx.toml", _parse(".ctx.toml", text), text or "")
    text = decode(read("pyproject.toml") or b"")
    # Most projects' files don't concern us, broken or not.
    if not text or "ctx" not in text:
        return Settings()
    try:
        tools = _parse("pyproject.toml", text).get("tool")
    except CtxError:
        if "tool.ctx" in text:
            raise
        return Settings()
    return _validate("pyproject.toml", tools.get("ctx", {}) if isinstance(tools, dict) else {}, text)


def _parse(name: str, text: str | None) -> dict[str, Any]:
    import tomllib

    if text is None:
        raise CtxError(f"{name} is not text; save it as UTF-8")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise CtxError(f"{name} is not valid TOML: {error}") from None


def _validate(name: str, table: object, text: str) -> Settings:
    if not isinstance(table, dict):
        raise CtxError(f"{name}: tool.ctx must be a table, written [tool.ctx]")
    for key in table:
        if key not in Settings._fields:
            hint = did_you_mean(key, Settings._fields) or f"; the settings are {', '.join(Settings._fields)}"
            raise CtxError(f"{name}: unknown setting {key!r}{hint}")
    exclude = _strings(name, table, "exclude", 'patterns, such as ["dist/", "*.snap"]')
    conventions = _strings(name, table, "conventions", 'files or globs, such as ["docs/style.md"]')
    always = _strings(name, table, "always", 'files or headings, such as ["AGENTS.md#style"]')
    budget = table.get("budget", Settings().budget)
    if type(budget) is not int or budget <= 0:
        raise CtxError(f"{name}: budget must be a whole number above 0, without quotes")
    weights = table.get("weights", {})
    if not isinstance(weights, dict) or not all(
        type(w) in (int, float) and abs(w) < 1e6 for w in weights.values()
    ):
        raise CtxError(f'{name}: weights must be a table of numbers, such as {{ "file: test" = 0 }}')
    rules = _rule_tables(name, table.get("constraints", {}), text)
    return Settings(exclude, budget, weights, rules, conventions, always)


def _strings(name: str, table: dict[str, Any], key: str, expected: str) -> tuple[str, ...]:
    values = table.get(key, [])
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise CtxError(f"{name}: {key} must be a list of {expected}")
    return tuple(values)


def _rule_tables(name: str, tables: object, text: str) -> tuple[RuleTable, ...]:
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        prefix = "tool.ctx." * (name == "pyproject.toml")
        raise CtxError(f'{name}: write each rule as a table, [{prefix}constraints."KIND:NAME"]')
    rules = []
    for header, table in tables.items():
        entries = []
        for key, values in table.items():
            for value in values if isinstance(values, list) else [values]:
                if not isinstance(value, str | bool):
                    raise CtxError(f"{name}: {key} of {header} must be text in quotes, or a list of that")
                entries.append((key, str(value)))
        start = max(text.find(f'"{header}"'), text.find(f"'{header}'"), 0)
        rules.append(RuleTable(name, text.count("\n", 0, start) + 1, header, tuple(entries)))
    return tuple(rules)

"""The project's settings: `.ctx.toml`, else `[tool.ctx]` in `pyproject.toml`."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from ctxgit.errors import CtxError, did_you_mean
from ctxgit.git.worktree import Unreadable, read_file
from ctxgit.text.decode import decode

SETTINGS_FILES = (".ctx.toml", "pyproject.toml")


class Settings(NamedTuple):
    exclude: tuple[str, ...] = ()
    budget: int = 8000
    weights: Mapping[str, float] = {}  # in place of some of those in retrieval/weights.py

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
        return _validate(".ctx.toml", _parse(".ctx.toml", decode(data)))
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
    return _validate("pyproject.toml", tools.get("ctx", {}) if isinstance(tools, dict) else {})


def _parse(name: str, text: str | None) -> dict[str, Any]:
    import tomllib

    if text is None:
        raise CtxError(f"{name} is not text; save it as UTF-8")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise CtxError(f"{name} is not valid TOML: {error}") from None


def _validate(name: str, table: object) -> Settings:
    if not isinstance(table, dict):
        raise CtxError(f"{name}: tool.ctx must be a table, written [tool.ctx]")
    for key in table:
        if key not in Settings._fields:
            hint = did_you_mean(key, Settings._fields) or f"; the settings are {', '.join(Settings._fields)}"
            raise CtxError(f"{name}: unknown setting {key!r}{hint}")
    exclude, budget = table.get("exclude", []), table.get("budget", Settings().budget)
    if not isinstance(exclude, list) or not all(isinstance(pattern, str) for pattern in exclude):
        raise CtxError(f'{name}: exclude must be a list of patterns, such as ["dist/", "*.snap"]')
    if type(budget) is not int or budget <= 0:
        raise CtxError(f"{name}: budget must be a whole number above 0, without quotes")
    weights = table.get("weights", {})
    if not isinstance(weights, dict) or not all(
        type(w) in (int, float) and abs(w) < 1e6 for w in weights.values()
    ):
        raise CtxError(f'{name}: weights must be a table of numbers, such as {{ "file: test" = 0 }}')
    return Settings(tuple(exclude), budget, weights)

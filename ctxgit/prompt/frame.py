"""The part of a prompt that isn't code: the task, the open refactor and the rules."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from ctxgit.constraints.records import ShownRule
from ctxgit.history.recent import TakenBack
from ctxgit.prompt.request import Request
from ctxgit.snapshots.briefing import Briefing
from ctxgit.text.escape import visible
from ctxgit.text.secrets import mask_text
from ctxgit.text.tokens import count_each, count_tokens

_SHORTEST_TASK = 60  # tokens that a task keeps, whatever the budget
_TASK_SHARE, _TRACE_SHARE, _PROGRESS_SHARE = 0.35, 0.15, 0.35
_TOKENS_PER_OMITTED_NAME = 1000  # of budget
_MOST_OMITTED_NAMES = 8
_LINE_TOKENS = 6  # the markup of one line
_PLACES = {"syntax": "task", "architecture": "meta"}  # a business rule goes beside its code


def _safe(text: str) -> str:
    return visible(mask_text(text))


class Frame:
    """It starts with only what is never cut. `widen` adds the rest, and `narrow` takes that away again."""

    def __init__(self, request: Request, refactor: Briefing | None) -> None:
        self._request = request
        self._refactor = refactor
        self._task = self._trace = ""
        self._progress: list[tuple[str, str]] = []
        self.taken_back: Sequence[TakenBack] = ()
        self.omitted_names = 0

    def widen(self, room: int) -> None:
        request = self._request
        self._task = _shorten(_safe(request.task), max(_SHORTEST_TASK, int(room * _TASK_SHARE)))
        if request.trace and room * _TRACE_SHARE >= _SHORTEST_TASK:
            self._trace = _shorten(_safe(request.trace), int(room * _TRACE_SHARE))
        sections = self._refactor.sections if self._refactor else []
        lines = [(key, visible(line)) for key, lines in sections for line in lines]
        left = room * _PROGRESS_SHARE
        for line, tokens in zip(lines, count_each([text for _, text in lines]) if lines else (), strict=True):
            if (left := left - tokens - _LINE_TOKENS) >= 0:
                self._progress.append(line)
        self.omitted_names = min(_MOST_OMITTED_NAMES, 1 + request.budget // _TOKENS_PER_OMITTED_NAME)

    def narrow(self) -> bool:
        """False when nothing more can go."""
        if self.omitted_names:
            self.omitted_names -= 1
        elif self.taken_back:
            self.taken_back = self.taken_back[:-1]
        elif self._progress:
            self._progress.pop()
        else:
            return False
        return True

    def describe(self, rules: Iterable[tuple[str, ShownRule]], in_focus: Collection[str]) -> dict[str, Any]:
        """As the templates see it. Each rule comes with a path that it covers."""
        request, refactor = self._request, self._refactor
        progress: dict[str, list[str]] = {}
        for key, line in self._progress:
            progress.setdefault(key, []).append(line)
        beside: dict[ShownRule, str] = {}
        for path, rule in rules:
            beside[rule] = beside.get(rule) or (path if path in in_focus else "")
        return {
            "task": self._task,
            "trace": self._trace,
            "of_changes": request.diff,
            "cursors": [visible(f"{path}:{line}") for path, line in request.cursors],
            "goal": visible(refactor.goal) if refactor else "",
            "progress": list(progress.items()),
            "keep": list(map(_safe, [*request.keep, *(refactor.keep if refactor else ())])),
            "avoid": list(map(_safe, [*request.avoid, *(refactor.avoid if refactor else ())])),
            "taken_back": [
                {"name": _safe(name), "path": visible(path), "commit": commit.id[:7]}
                for name, path, commit in self.taken_back
            ],
            "rules": [
                {
                    "id": visible(rule.id),
                    "place": _PLACES.get(rule.kind) or ("code" if path else "task"),
                    "path": visible(path),
                    "text": visible("\n".join(f"{key}: {value}" for key, value in rule.statements)),
                }
                for rule, path in beside.items()
            ],
        }


def _shorten(text: str, tokens: int) -> str:
    """Keeps both ends: a report opens with its point, and a log ends with its error."""

    def cut(length: int) -> str:
        head, tail = length - length // 3, length // 3
        return f"{text[:head]}\n[... {len(text) - length} characters cut ...]\n{text[len(text) - tail :]}"

    if count_tokens(text) <= tokens:
        return text
    lengths = range(min(len(text), 16 * tokens))
    return cut(max(0, bisect_right(lengths, tokens, key=lambda length: count_tokens(cut(length))) - 1))

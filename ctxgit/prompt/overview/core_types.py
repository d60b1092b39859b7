"""The types that most of the project uses."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush

from ctxgit.model import TYPE_KINDS, Symbol
from ctxgit.prompt.excerpts import doc_lines
from ctxgit.prompt.overview.prose import first_sentence
from ctxgit.prompt.overview.survey import Entry, Survey, clipped, folder_of, listed, name_of
from ctxgit.text.secrets import mask_lines

_MOST_TYPES = 40
_MOST_FILES = 120
_SAMPLE = 16  # of a file's users, to tell which of its types they use
_CLOSE_WORTH = (1, 3, 6, 20)  # by closeness
_LONGEST_HEAD = 120
_LONGEST_SUMMARY = 100
_HEAD_LINES = 6
_DATA_KINDS = ("field", "property", "variable", "constant")
_ACCESSOR = re.compile(r"(?:get|set|is)_?(?=\w)")
_MODIFIERS = re.compile(r"^(?:(?:export|default|declare|public|pub(?:\(\w+\))?)\s+)+")
_COMMENT_MARKS = re.compile(
    r"""^\s*(?:[rRuU]?(?:"{3}|'{3})|/\*+|//[/!]?|\#+|\*(?!/))?|(?:"{3}|'{3}|\*/)\s*$"""
)


def core_types(survey: Survey) -> Iterator[Entry]:
    """A type has no more users than its file, so few files need be opened to find the best."""
    view = survey.view
    bounds = (
        (len(users) + (path in survey.near)) * _worth(survey, path) for path, users in survey.users.items()
    )
    files = [(-bound, path) for bound, path in zip(bounds, survey.users, strict=True) if bound]
    if not files:  # nothing is linked, so size must do
        files = [(-1 - view.rows[path].length, path) for path in survey.sources]
    heapify(files)
    found: list[tuple[float, str, int, list[str]]] = []
    opened = 0
    for _ in range(_MOST_TYPES):
        # Hardly any type is used by all of its file's users.
        while files and opened < _MOST_FILES and (not found or files[0][0] < 1.5 * found[0][0]):
            path = heappop(files)[1]
            opened += 1
            for users, index, members in _used_types(survey, path):
                heappush(found, (-users * _worth(survey, path), path, index, members))
        if not found:
            return
        _, path, index, members = heappop(found)
        yield _describe(survey, path, view.symbols(path)[index], members)


def _worth(survey: Survey, path: str) -> int:
    return _CLOSE_WORTH[survey.closeness(path)]


def _used_types(survey: Survey, path: str) -> Iterator[tuple[float, int, list[str]]]:
    """(about how many files use it, its index, its members with the most used first)"""
    symbols = survey.view.symbols(path)
    types = {
        symbol.id: index
        for index, symbol in enumerate(symbols)
        if symbol.kind in TYPE_KINDS and (symbol.parent < 0 or symbols[symbol.parent].kind == "namespace")
    }
    users = survey.users[path]
    sample = users[:: len(users) // _SAMPLE + 1] if types else []
    counts: Counter[str] = Counter()
    for user in sample:
        names = {name for name, _, _ in survey.uses_between(user, path)}
        counts.update(names | {name.partition("(")[0].rpartition(".")[0] for name in names})
    ranked = sorted(
        types, key=lambda name: (-counts[name], symbols[types[name]].line - symbols[types[name]].end_line)
    )
    for place, name in enumerate(ranked[:4]):
        # A file's lesser types yield to other files' main ones.
        share = (
            counts[name] * len(users) / len(sample)
            if counts[name]
            else 0.5 * (path in survey.near or not users)
        )
        if share:
            yield share / (1 + place / 2), types[name], member_names(symbols, types[name], counts)


def member_names(symbols: Sequence[Symbol], index: int, counts: Counter[str]) -> list[str]:
    """Fields, then methods. An accessor counts towards its field."""
    owner = symbols[index]
    members = [
        symbol
        for symbol in symbols
        if (symbol.parent == index or (symbol.parent < 0 and symbol.id.startswith(f"{owner.id}.")))
        and symbol.kind not in ("constructor", *TYPE_KINDS)
        and symbol.name[:1].isalpha()
    ]
    fields = {symbol.name.lower(): symbol.name for symbol in members if symbol.kind in _DATA_KINDS}
    scores: dict[str, float] = {}
    for symbol in members:
        name = fields.get(_ACCESSOR.sub("", symbol.name, 1).lower()) or fields.get(symbol.name.lower())
        label = name or f"{symbol.name}()"
        scores[label] = scores.get(label, 0.5 if name else 0) + counts[symbol.id]
    return sorted(scores, key=lambda label: -scores[label])


def _describe(survey: Survey, path: str, symbol: Symbol, members: list[str]) -> Entry:
    if not survey.detail:
        return Entry(f"{symbol.name} ({name_of(path)})", folder_of(path))
    lines = survey.view.lines(path)
    last = min(symbol.head_end, symbol.name_line + _HEAD_LINES)
    head = " ".join(
        " ".join(mask_lines(path, lines, symbol.name_line - 1, max(last, symbol.name_line))).split()
    )
    head = re.sub(
        r"\s*(?:[{:=]|\{\s*\})?\s*(?:(?:#|//) .*)?$",
        "",
        _MODIFIERS.sub("", head)[: 2 * _LONGEST_HEAD],
        count=1,
    )
    text = f"{name_of(path)}: {clipped(head, _LONGEST_HEAD)}"
    if members:
        text += f" {{{listed(members, 2 * survey.detail)}}}"
    if survey.detail > 2 and (summary := _summary(path, lines, symbol)):
        text += f" {summary}"
    return Entry(text, folder_of(path))


def _summary(path: str, lines: Sequence[str], symbol: Symbol) -> str:
    numbers = doc_lines(symbol)[:_HEAD_LINES]
    words: list[str] = []
    for line in mask_lines(path, lines, numbers.start - 1, numbers.stop - 1) if numbers else ():
        text = _COMMENT_MARKS.sub("", line[: 4 * _LONGEST_SUMMARY]).strip()
        if text.startswith("@") or (words and (not text or not words[-1].isascii())):
            break
        words += text.split()
    return clipped(first_sentence(" ".join(words)), _LONGEST_SUMMARY)

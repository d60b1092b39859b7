"""The types that most of the project uses."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from ctxgit.model import TYPE_KINDS, Symbol
from ctxgit.prompt.excerpts import doc_lines
from ctxgit.prompt.overview.members import by_use, field_names
from ctxgit.prompt.overview.prose import first_sentence
from ctxgit.prompt.overview.survey import Entry, Survey, clipped, group_of, listed, name_of
from ctxgit.text.secrets import mask_lines

_MOST_TYPES = 40
_MOST_FILES = 120
_MOST_IN_A_FILE = 5
_SAMPLE = 6  # of a file's users, to tell which of its types they use; more as lists grow longer
_CLOSE_WORTH = (1, 3, 6, 20)  # by closeness
_FULL_SIZE = 60  # lines; a smaller type has less to teach
_ENOUGH_TYPES, _FEWEST_USERS = 12, 2  # past so many, an undocumented type needs more users than this
_LONGEST_HEAD = 110
_LONGEST_SUMMARY = 100
_HEAD_LINES = 24
_DOC_LINES = 5
_MODIFIERS = re.compile(r"^(?:(?:export|default|declare|public|pub(?:\(\w+\))?)\s+)+")
_COMMENT = re.compile(r"(?:^|\s)(?:#\s|//|/\*).*|^\s*\*.*")
_GENERICS = re.compile(r"<(?:=>|[^<>])*(?<!=)>")
_COMMENT_MARKS = re.compile(r"""^\s*(?:[rRuU]?["']{3}|/\*+|//[/!]?|\#+|\*(?!/))?|(?:["']{3}|\*/)\s*$""")
_NO_SUMMARY = re.compile(r"@|[a-z-]+:|\w+ \.\.\.$")  # a tag, a pragma, an address or a placeholder


class _Candidate(NamedTuple):
    rank: float
    path: str
    index_: int  # among the file's symbols
    users: float  # estimated
    counts: Counter[str]  # of users in the sample, by symbol


def core_types(survey: Survey) -> Iterator[Entry]:
    """A type has no more users than its file, so few files need be opened to find the best."""
    rows = survey.view.rows
    files = [
        (-(len(users) + 1) * _worth(survey, path), -rows[path].length, path)
        for path, users in survey.users.items()
    ]
    heapify(files)
    found: list[_Candidate] = []
    named: set[tuple[str, str]] = set()
    opened = 0
    while len(named) < _MOST_TYPES:
        # Hardly any type is used by all of its file's users.
        while files and opened < _MOST_FILES and (not found or files[0][0] < 1.5 * found[0].rank):
            opened += 1
            for candidate in _candidates(survey, heappop(files)[2]):
                heappush(found, candidate)
        if not found:
            return
        best = heappop(found)
        symbol = survey.view.symbols(best.path)[best.index_]
        key = group_of(best.path), symbol.name
        is_minor = best.users <= (0 if symbol.doc else _FEWEST_USERS) and not survey.closeness(best.path)
        if key not in named and not (is_minor and len(named) >= _ENOUGH_TYPES):
            named.add(key)
            yield _describe(survey, best)


def _worth(survey: Survey, path: str) -> int:
    return _CLOSE_WORTH[survey.closeness(path)]


def _candidates(survey: Survey, path: str) -> list[_Candidate]:
    symbols = survey.view.symbols(path)
    types = [
        index
        for index, symbol in enumerate(symbols)
        if symbol.kind in TYPE_KINDS and (symbol.parent < 0 or symbols[symbol.parent].kind == "namespace")
    ]
    users = survey.users[path]
    sample = users[:: len(users) // (_SAMPLE + survey.detail**2 // 2) + 1] if types else []
    counts: Counter[str] = Counter()
    for user in sample:
        names = {name for name, _, _ in survey.uses_between(user, path)}
        counts.update(names | {name.partition("(")[0].rpartition(".")[0] for name in names})
    sizes = {symbols[index].id: 0 for index in types}
    for symbol in symbols if types else ():  # some languages write methods outside their type
        if (symbol.parent < 0 or symbol.id in sizes) and (owner := _owner(symbol.id, sizes)):
            sizes[owner] += symbol.end_line - symbol.line
    candidates = []
    for index in types:
        symbol = symbols[index]
        estimate = counts[symbol.id] * len(users) / max(len(sample), 1)
        size = 0.4 + 0.6 * min(1, sizes[symbol.id] / _FULL_SIZE)
        rank = -(estimate + 0.5) * size * _worth(survey, path)
        candidates.append(_Candidate(rank, path, index, estimate, counts))
    return sorted(candidates)[:_MOST_IN_A_FILE]


def _owner(symbol_id: str, types: Container[str]) -> str | None:
    return next((name for name in (symbol_id, symbol_id.partition(".")[0]) if name in types), None)


def _describe(survey: Survey, candidate: _Candidate) -> Entry:
    _, path, index, _, counts = candidate
    symbols = survey.view.symbols(path)
    if not survey.detail:
        return Entry(f"{symbols[index].name} ({name_of(path)})")
    lines = survey.view.lines(path)
    text = f"{name_of(path)}: {_head(path, lines, symbols[index])}"
    members = [names for names in by_use(field_names(lines, symbols, index), symbols, index, counts) if names]
    if members:
        text += " {" + "; ".join(listed(names, 2 * survey.detail // len(members)) for names in members) + "}"
    if survey.detail > 2 and (summary := _summary(path, lines, symbols[index])):
        text += f" - {summary}"
    return Entry(text, group_of(path))


def _head(path: str, lines: Sequence[str], symbol: Symbol) -> str:
    first = symbol.name_line
    rows = mask_lines(path, lines, first - 1, max(first, min(symbol.head_end, first + _HEAD_LINES)))
    head = " ".join(" ".join(_COMMENT.sub("", row[: 2 * _LONGEST_HEAD]) for row in rows).split())
    head = re.sub(r"(?<=[<(]) |,? (?=[>)])", "", _MODIFIERS.sub("", head))
    head = head.partition(" = { ")[0].rstrip("{:=; ")
    while len(head) > _LONGEST_HEAD and (shorter := _GENERICS.sub("‹…›", head)) != head:
        head = shorter
    return clipped(head.replace("‹…›", "<…>"), _LONGEST_HEAD)


def _summary(path: str, lines: Sequence[str], symbol: Symbol) -> str:
    numbers = doc_lines(symbol)[:_DOC_LINES]
    words: list[str] = []
    for line in mask_lines(path, lines, numbers.start - 1, numbers.stop - 1) if numbers else ():
        text = _COMMENT_MARKS.sub("", line[: 4 * _LONGEST_SUMMARY]).strip()
        if _NO_SUMMARY.match(text) or (words and not (text and words[-1].isascii())):
            break
        words += text.split()
    return clipped(first_sentence(" ".join(words)), _LONGEST_SUMMARY)

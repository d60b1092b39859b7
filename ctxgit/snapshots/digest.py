"""A summary cut down to a few hundred tokens. What doesn't fit is grouped and counted, never just dropped."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from typing import TypeVar

from ctxgit.index.roles import SOURCE, role_of
from ctxgit.snapshots.records import Change, Site
from ctxgit.snapshots.results import Summary

T = TypeVar("T")

TOKENS = 560  # with the goal, keep and avoid, and before the template's headings

_LEAST_TOKENS = 300  # for the sections, however long those three are
# How the tokens are shared among the sections that want more than they can have
_WEIGHTS = {"keep_broken": 3, "todo": 4, "unmigrated": 4, "issues": 2, "changed": 5, "notes": 2, "done": 1}
_NAMES_IN_A_LINE = 4
_FILES_OF_A_SYMBOL = 3
_LINES_OF_A_FILE = 4
_SIGNATURE_LENGTH = 90
_KINDS = ("renamed", "signature", "moved", "removed", "added", "body")


def sections(summary: Summary) -> list[tuple[str, list[str]]]:
    wanted = {
        "keep_broken": [f"{what}: {change}" for _, what, change in summary.keep_broken],
        "todo": [f"{todo.number}. {todo.text}" for todo in summary.checklist if not todo.done],
        "unmigrated": _sites(summary.unmigrated),
        "issues": summary.issues,
        "changed": _changes(summary, brief=False),
        "notes": summary.notes[::-1],
        "done": [f"{todo.number}. {todo.text}" for todo in reversed(summary.checklist) if todo.done],
    }
    left = max(_LEAST_TOKENS, TOKENS - _cost([summary.goal, *summary.keep, *summary.avoid]))
    # The modest ones go first, and leave what they don't need to the others.
    waiting = sorted(filter(wanted.get, wanted), key=lambda key: _cost(wanted[key]) / _WEIGHTS[key])
    while waiting:
        share = left * _WEIGHTS[waiting[0]] // sum(map(_WEIGHTS.__getitem__, waiting))
        key = waiting.pop(0)
        if key == "changed" and _cost(wanted[key]) > share:
            wanted[key] = _changes(summary, brief=True)
        wanted[key] = _within(wanted[key], share)
        left -= _cost(wanted[key])
    return [(key, lines) for key, lines in wanted.items() if lines]


def _cost(lines: Iterable[str]) -> int:
    """An estimate on the high side. The prompt's budget is kept by a real count, later."""
    return sum(2 + len(line.encode()) // 3 for line in lines)


def _within(lines: list[str], tokens: int) -> list[str]:
    if _cost(lines) <= tokens:
        return lines
    kept: list[str] = []
    room = tokens - _cost(["and 100 more"])
    for line in lines:
        if _cost([*kept, line]) > room:
            break
        kept.append(line)
    kept = kept or [
        lines[0].encode(errors="replace")[: max(30, 3 * room - 9)].decode(errors="ignore") + "..."
    ]
    return kept + [f"and {len(lines) - len(kept)} more"] * (len(kept) < len(lines))


def _grouped(items: Iterable[T], key: Callable[[T], object]) -> list[list[T]]:
    groups: dict[object, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def _some(words: Sequence[str], count: int, separator: str = ", ") -> str:
    return separator.join(words[:count]) + (f" +{len(words) - count}" if len(words) > count else "")


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _path(symbol_id: str) -> str:
    return symbol_id.partition("::")[0]


def _name(symbol_id: str) -> str:
    return re.sub(r"#\d+$", "", symbol_id.partition("::")[2] or symbol_id)


def _shortened(text: str) -> str:
    return text if len(text) <= _SIGNATURE_LENGTH else f"{text[:_SIGNATURE_LENGTH]}..."


def fault(site: Site) -> str:
    """What is wrong at a site, in words."""
    name, now = _name(site.symbol), site.now or ""
    if site.reason == "signature":
        return f"{name} is now {now}"
    if site.reason == "removed":
        return f"{name} is removed"
    return f"{name} is now {_name(now) if _path(now) == _path(site.symbol) else now}"


def _sites(sites: Sequence[Site]) -> list[str]:
    lines = []
    for group in sorted(_grouped(sites, lambda site: site[2:]), key=len, reverse=True):
        files = sorted(
            _grouped(group, lambda site: site.path), key=lambda file: role_of(file[0].path) != SOURCE
        )
        places = [
            f"{file[0].path}:{_some([str(site.line) for site in file], _LINES_OF_A_FILE, ',')}"
            for file in files
        ]
        more = len(files) - _FILES_OF_A_SYMBOL
        rest = f" and {plural(more, 'more file')}" if more > 0 else ""
        lines.append(f"{_shortened(fault(group[0]))}: {', '.join(places[:_FILES_OF_A_SYMBOL])}{rest}")
    if len(sites) > _FILES_OF_A_SYMBOL:
        lines.insert(
            0, f"{plural(len(sites), 'site')} in {plural(len({site.path for site in sites}), 'file')}"
        )
    return lines


def outermost(changes: Sequence[Change]) -> list[Change]:
    """Without the members of what was added or removed whole."""
    whole = {change[:2] for change in changes if change.change in ("added", "removed")}
    return [c for c in changes if (c.symbol.partition("(")[0].rpartition(".")[0], c.change) not in whole]


def totals(summary: Summary) -> str:
    counts = Counter(change.change for change in outermost(summary.changed))
    words = {"signature": "new signature", "body": "edited"}
    parts = [f"{count} {words.get(change, change)}" for change, count in counts.most_common()]
    return plural(len(summary.files), "file") + (f"; symbols: {', '.join(parts)}" if parts else "")


def _changes(summary: Summary, *, brief: bool) -> list[str]:
    """The sources before the tests. The kinds of change take turns, so that a cut leaves some of each."""
    changes = outermost(summary.changed)
    edited = [change for change in changes if change.change == "body"]
    lines = []
    for is_source in (True, False):
        chosen = [change for change in changes if (role_of(_path(change.symbol)) == SOURCE) == is_source]
        renamed, *others = (
            list(map(_describe, _alike([change for change in chosen if change.change == kind])))
            for kind in _KINDS[: -1 if brief else None]
        )
        if brief and is_source and edited:
            paths = {_path(change.symbol) for change in edited}
            others.append([f"edited {plural(len(edited), 'symbol')} in {_folders(sorted(paths))}"])
        turns = zip_longest(renamed[_NAMES_IN_A_LINE:], *others)
        lines += renamed[:_NAMES_IN_A_LINE] + [line for turn in turns for line in turn if line]
    named = {_path(name) for change in changes for name in (change.symbol, change.was) if name}
    for files in _grouped(
        (file for file in summary.files if file.path not in named), lambda file: file.change
    ):
        paths_left = [file.path for file in files]
        few = len(files) <= _FILES_OF_A_SYMBOL
        lines.append(f"{files[0].change} {', '.join(paths_left) if few else _folders(paths_left)}")
    return [totals(summary), *lines] if len(lines) > 1 else lines


def _alike(changes: Sequence[Change]) -> list[list[Change]]:
    """Changes of one kind, in groups that share a line: the largest first, and private names last."""

    def key(change: Change) -> object:
        if change.change == "signature":  # one change, made in every class that has the method
            return change.old_signature, change.new_signature
        if change.change == "renamed":
            return tuple(_name(name).rpartition(".")[2] for name in (change.was or "", change.symbol))
        return _path(change.was or change.symbol)

    return sorted(_grouped(changes, key), key=lambda group: (-len(group), _name(group[0].symbol)[0] == "_"))


def _describe(group: Sequence[Change]) -> str:
    first = group[0]
    path, was = _path(first.symbol), first.was or first.symbol
    others = f" and {len(group) - 1} more" if len(group) > 1 else ""
    if first.change == "renamed":
        origin = _name(was) if _path(was) == path else was
        return f"renamed {origin} -> {_name(first.symbol)} in {path}{others}"
    if first.change == "signature":
        return f"{first.symbol}{others}: {_contrast(first.old_signature or '', first.new_signature or '')}"
    if first.change == "moved":
        return _moves(_path(was), group)
    return f"{'edited' if first.change == 'body' else first.change} {_names(group)} in {path}"


def _names(changes: Sequence[Change], count: int = _NAMES_IN_A_LINE) -> str:
    return _some(list(dict.fromkeys(_name(change.symbol) for change in changes)), count)


def _moves(origin: str, moves: Sequence[Change]) -> str:
    homes = sorted(_grouped(moves, lambda move: _path(move.symbol)), key=len, reverse=True)
    paths = [_path(home[0].symbol) for home in homes]
    if paths == [origin]:
        pairs = [f"{_name(move.was or '')} -> {_name(move.symbol)}" for move in moves]
        return f"moved {_some(pairs, _NAMES_IN_A_LINE)} in {origin}"
    if len(homes) == 1:
        return f"moved {_names(moves)} from {origin} to {paths[0]}"
    folder = paths[0][: paths[0].rfind("/", 0, _shared(min(paths), max(paths))) + 1]
    parts = [f"{path[len(folder) :]} ({_names(home, 2)})" for path, home in zip(paths, homes, strict=True)]
    return f"moved from {origin} to {len(homes)} files in {folder or './'}: {_some(parts, _NAMES_IN_A_LINE)}"


def _contrast(old: str, new: str) -> str:
    """Both signatures from their parameters on; if they are long, only the words where they differ."""
    start = max(0, old.find("(", 0, _shared(old, new) + 1))
    if max(len(old), len(new)) - start <= _SIGNATURE_LENGTH:
        return f"{old[start:]} -> {new[start:]}"
    start = max(old.rfind(mark, 0, _shared(old, new)) for mark in " (") + 1
    ending = old[len(old) - _shared(old[start:][::-1], new[start:][::-1]) :]
    end = len(ending) - min([ending.index(mark) for mark in ",)" if mark in ending] or [len(ending)])
    cut = (_shortened(text[start : len(text) - end] + "..." * (end > 0)) for text in (old, new))
    return " -> ".join(f"{'...' * (start > 0)}{text}" for text in cut)


def _shared(one: str, other: str) -> int:
    """The length of their common beginning."""
    shorter = min(len(one), len(other))
    return next((index for index in range(shorter) if one[index] != other[index]), shorter)


def _folders(paths: Iterable[str]) -> str:
    counts = Counter(f"{path.rpartition('/')[0] or '.'}/" for path in paths)
    folders = [f"{folder} ({count})" for folder, count in counts.most_common()]
    return f"{plural(counts.total(), 'file')}: {_some(folders, _FILES_OF_A_SYMBOL)}"

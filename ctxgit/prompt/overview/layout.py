"""Where things are, and what depends on what."""

from collections import Counter
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from ctxgit.export.modules import REST, group_files, shared_folder, short_names
from ctxgit.index.roles import DOC, SOURCE, TEST, VENDORED
from ctxgit.prompt.overview.prose import folder_summary
from ctxgit.prompt.overview.survey import Entry, Survey, folder_of, listed, name_of

_DEEPEST = 3
_MOST_FOLDERS = 100
_MOST_MODULES = 40
_MOST_NEAR_FILES = 4
_MAINLY = 0.8
_STRAY_FILES = 5  # of source; with more, a folder is code however many translations or samples it holds
_WRAPPED = 0.7  # of a folder's code, in one subfolder
_ROLE_NAMES = {TEST: "tests", DOC: "docs", VENDORED: "vendored"}


class _Folder(NamedTuple):
    rank: tuple[int, float]
    path: str
    parent: str
    depth: int
    files: list[str]  # at any depth


def folders(survey: Survey) -> Iterator[Entry]:
    """A folder comes after its parent, so that any number of them makes a tree."""
    view = survey.view
    waiting = [_Folder((0, 0), "", "", 0, view.sorted_paths)]
    for _ in range(_MOST_FOLDERS):
        if not waiting:
            return
        folder = heappop(waiting)
        own, subfolders = _contents(folder.path, folder.files)
        role = _main_role(survey, folder.files) if folder.path else SOURCE
        if folder.path or (own and (survey.detail or not subfolders)):
            yield _describe(survey, folder, role, own)
        if role != SOURCE and not any(near.startswith(folder.path) for near in survey.near):
            continue
        for files in _unwrapped(survey, subfolders) if folder.path else subfolders:
            path, weight = shared_folder(files), _code(survey, files)
            is_near = any(near.startswith(path) for near in survey.near)
            # Below the top level, only code is worth a line.
            if is_near or not (folder.path or path.startswith(".")) or (weight and folder.depth < _DEEPEST):
                rank = (-is_near, -(weight + len(files) ** 0.5) / 3**folder.depth)
                heappush(waiting, _Folder(rank, path, folder.path, folder.depth + 1, files))


def _code(survey: Survey, files: list[str]) -> int:
    return len(survey.linked.intersection(files))


def _unwrapped(survey: Survey, subfolders: Iterable[list[str]]) -> Iterator[list[str]]:
    """A folder that only leads to another, such as `src/main`, gives way to its parts."""
    for files in subfolders:
        own, parts = _contents(shared_folder(files), files)
        most = 0 if own else max(_code(survey, part) for part in parts)
        if most and most >= _WRAPPED * _code(survey, files):
            yield from _unwrapped(survey, parts)
        else:
            yield files


def _contents(folder: str, files: list[str]) -> tuple[list[str], Iterable[list[str]]]:
    own = []
    subfolders: dict[str, list[str]] = {}
    for path in files:
        if (slash := path.find("/", len(folder))) < 0:
            own.append(path)
        else:
            subfolders.setdefault(path[:slash], []).append(path)
    return own, subfolders.values()


def _main_role(survey: Survey, files: list[str]) -> str:
    if _code(survey, files) >= _STRAY_FILES:
        return SOURCE
    role, count = Counter(survey.view.rows[path].role for path in files).most_common(1)[0]
    return role if count >= _MAINLY * len(files) else SOURCE


def _describe(survey: Survey, folder: _Folder, role: str, own: list[str]) -> Entry:
    rows = survey.view.rows
    name = folder.path.removeprefix(folder.parent) or "./"
    count = len(folder.files if folder.path else own)
    text = f"{'  ' * (folder.depth - 1)}{name} ({count}{'' if role == SOURCE else f', {_ROLE_NAMES[role]}'})"
    most = survey.detail * (2 if len(own) > 20 and len(own) * 4 > len(survey.sources) else 1)
    if folder.path and role == SOURCE and survey.detail > 2:
        text += f" {folder_summary(survey.view, folder.path, list(map(name_of, own)))}".rstrip()
    main = [path for path in own if path in survey.linked]
    if not (main and folder.path):
        main = [path for path in own if path in survey.uses and not name_of(path).startswith(".")]
        main = [path for path in main if not folder.path or len(own) == len(folder.files)]
    main.sort(key=lambda path: (path not in survey.near, -(len(survey.users[path]) + 1) * rows[path].length))
    if main and (most or not folder.path):
        text += f" [{listed(list(map(name_of, main)), max(most, 1))}]"
    return Entry(text, order=tuple(folder.path.split("/")))


def dependencies(survey: Survey) -> Iterator[Entry]:
    """Counted in pairs of files, and the strongest first."""
    weights = {path: len(survey.uses[path]) + len(survey.users[path]) for path in survey.linked}
    modules = group_files(weights, _MOST_MODULES)
    home, names = short_names(modules.values())
    used: dict[str, Counter[str]] = {module: Counter() for module in modules.values()}
    traffic: Counter[str] = Counter()
    for path, module in modules.items():
        used[module].update(map(modules.__getitem__, survey.uses[path]))
        traffic[module] += weights[path]
    close = {modules.get(path) for path in survey.near}
    most = max(survey.detail, 3)
    # Where it only holds what there was no room to name, `*` tells the least.
    vague = {name for name in used if name.endswith(REST) and len(used) == _MOST_MODULES}
    for module in sorted(used, key=lambda name: (name not in close, name in vague, -traffic[name], name)):
        ranked = sorted((name in vague, -count, name) for name, count in used[module].items())
        if others := [names[name] for _, _, name in ranked if name != module]:
            yield Entry(f"{names[module]} -> {listed(others, most)}", home)


def neighbourhood(survey: Survey) -> Iterator[Entry]:
    """The files that the near ones use, and that use them."""
    most = max(survey.detail, 2)
    for path in [path for path in survey.near if path in survey.uses][:_MOST_NEAR_FILES]:
        for arrow, others in (("->", survey.uses[path]), ("<-", survey.users[path])):
            ranked = sorted(others, key=lambda p: (-survey.closeness(p), -len(survey.users[p]), p))
            if names := [
                p.removeprefix(folder_of(path)) if folder_of(p) == folder_of(path) else p for p in ranked
            ]:
                yield Entry(f"{arrow} {listed(names, most)}", path)

"""Where things are, and what depends on what."""

from collections import Counter
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from ctxgit.export.modules import group_files, shared_folder
from ctxgit.index.roles import DOC, SOURCE, TEST, VENDORED
from ctxgit.prompt.overview.prose import folder_summary
from ctxgit.prompt.overview.survey import Entry, Survey, folder_of, listed, name_of

_DEEPEST = 3
_MOST_FOLDERS = 100
_MOST_MODULES = 40
_MOST_NEAR_FILES = 4
_MAINLY = 0.8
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
        for files in subfolders:
            path = shared_folder(files)
            is_near = any(near.startswith(path) for near in survey.near)
            weight = sum(bool(survey.uses.get(file) or survey.users.get(file)) for file in files)
            # Below the top level, only code is worth a line.
            if is_near or not (folder.path or path.startswith(".")) or (weight and folder.depth < _DEEPEST):
                rank = (-is_near, -(weight + len(files) ** 0.5) / 3**folder.depth)
                heappush(waiting, _Folder(rank, path, folder.path, folder.depth + 1, files))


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
    main = [path for path in own if rows[path].role == SOURCE and not name_of(path).startswith(".")]
    main.sort(key=lambda path: (path not in survey.near, -(len(survey.users[path]) + 1) * rows[path].length))
    if main and (most or not folder.path):
        text += f" [{listed(list(map(name_of, main)), max(most, 1))}]"
    return Entry(text, order=tuple(folder.path.split("/")))


def dependencies(survey: Survey) -> Iterator[Entry]:
    """Counted in pairs of files, and the strongest first."""
    weights = {path: len(used) + len(survey.users[path]) for path, used in survey.uses.items()}
    modules = group_files({path: weight for path, weight in weights.items() if weight}, _MOST_MODULES)
    home = shared_folder(list(modules.values()))
    used: dict[str, Counter[str]] = {module: Counter() for module in modules.values()}
    traffic: Counter[str] = Counter()
    for path, module in modules.items():
        used[module].update(map(modules.__getitem__, survey.uses[path]))
        traffic[module] += weights[path]
    close = {modules.get(path) for path in survey.near}
    most = max(survey.detail, 3)
    for module in sorted(used, key=lambda module: (module not in close, -traffic[module], module)):
        del used[module][module]
        if used[module]:
            names = [name.removeprefix(home) for name in _ranked(used[module])]
            yield Entry(f"{module.removeprefix(home)} -> {listed(names, most)}", home)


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


def _ranked(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda name: (-counts[name], name))

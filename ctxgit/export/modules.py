"""Files gathered into the few parts that a person would name: folders, or files where a folder holds most."""

from collections import Counter
from collections.abc import Collection, Mapping

REST = "*"  # `folder/*` stands for the files there that have no module of their own

_FEWEST = 5


def shared_folder(paths: Collection[str]) -> str:
    """With its closing slash; empty for the root."""
    folder, last = min(paths, default=""), max(paths, default="")
    while not last.startswith(folder := folder[: folder.rfind("/") + 1]):
        folder = folder[:-1]
    return folder


def short_names(modules: Collection[str]) -> tuple[str, dict[str, str]]:
    """The folder that holds most of them, and their names from there. The others' begin with a slash."""
    names = sorted(set(modules))
    parents = Counter(name[: name.rstrip("/").rfind("/") + 1] for name in names)
    home = next((parent for parent, count in parents.items() if 2 * count > len(names)), "")
    return home, {name: name[len(home) :] if name.startswith(home) else f"/{name}" for name in names}


def group_files(weights: Mapping[str, float], most: int) -> dict[str, str]:
    """Each path's module: `folder/`, `folder/*` or the path itself. The lightest share a `folder/*`."""
    closed: dict[str, list[str]] = {}
    groups = {"": sorted(weights)} if weights else {}  # those that may yet be opened
    while groups and (room := most - len(groups) - len(closed) + 1) > 1:
        name = max(groups, key=lambda each: len(groups[each]))
        if 2 * len(groups[name]) <= len(weights) and len(groups) + len(closed) >= _FEWEST:
            break
        paths = groups.pop(name)
        folder = shared_folder(paths)
        parts = _parts(folder, paths)
        ranked = sorted(parts, key=lambda part: -sum(weights[path] for path in parts[part]))
        if len(ranked) > room:
            left = {*ranked[room - 1 :], folder + REST} & parts.keys()
            closed[folder + REST] = sorted(path for part in left for path in parts.pop(part))
        for part, members in parts.items():
            (groups if len(members) > 1 and folder + REST not in closed else closed)[part] = members
    return {path: name or REST for name, paths in (groups | closed).items() for path in paths}


def _parts(folder: str, paths: list[str]) -> dict[str, list[str]]:
    """Its subfolders, and its own files: together if they are the lesser part of it, else one by one."""
    parts: dict[str, list[str]] = {}
    for path in paths:
        head, slash, _ = path[len(folder) :].partition("/")
        parts.setdefault(folder + head + slash, []).append(path)
    own = [part for part in parts if not part.endswith("/")]
    if len(own) > 1 and 2 * len(own) <= len(paths):
        parts[folder + REST] = [path for part in own for path in parts.pop(part)]
    return parts

"""Where Python's imports lead."""

import posixpath
import sys
from collections.abc import Iterable, Sequence
from types import MappingProxyType

from ctxgit.languages.base import Modules
from ctxgit.languages.guesses import only_method, provided_methods
from ctxgit.languages.offers import offers
from ctxgit.model import (
    CALL,
    EACH,
    ELEMENT,
    ENTERED,
    MANY,
    MAPPING,
    TUPLE,
    Bindings,
    Meaning,
    Meanings,
    Project,
)

EXPORTS = "<all>"  # the key under which a file binds its `__all__`, as a text of names

_PACKAGES, _METHODS = "python packages", "python methods"
_BUILT_IN_METHODS = frozenset(name for kind in (str, dict, set, list) for name in dir(kind))


class PythonModules(Modules):
    """A module is its dotted name as a path from the repository's root, without an extension."""

    container_protocol = MappingProxyType(
        {ELEMENT: ("__getitem__", CALL), EACH: ("__iter__", CALL, EACH), ENTERED: ("__enter__", CALL)}
    )

    def locate(self, project: Project, importer: str, spelling: str) -> str | None:
        parts = spelling.lstrip(".").split(".")
        module: str | None
        if level := len(spelling) - len(spelling.lstrip(".")):
            folders = importer.split("/")
            module = "/".join(folders[:-level]) if level <= len(folders) else None
        else:
            module = self._top_level(project, importer, parts.pop(0))
        for part in filter(None, parts):
            module = None if module is None else self.submodule(project, module, part)
        return module

    def _top_level(self, project: Project, importer: str, name: str) -> str | None:
        # Python's path holds a script's own folder, but never a folder inside a package.
        folders = importer.split("/")[:-1]
        around = ["/".join(folders[:depth]) for depth in range(len(folders), 0, -1)]
        roots = [folder for folder in around if not project.exists(f"{folder}/__init__.py")] + [""]
        if name in sys.stdlib_module_names:
            roots = roots[:1] if roots[0] == posixpath.dirname(importer) else []
        else:
            roots += [posixpath.join(root, "src") for root in roots]
        candidates = [posixpath.join(root, name) for root in roots]
        for module in candidates:
            if self.files(project, module):
                return module
        if name in sys.stdlib_module_names:
            return None
        return self._installed(project, name) or next(filter(project.has_folder, candidates), None)

    def _installed(self, project: Project, name: str) -> str | None:
        """A package of another part of a monorepo, if there is only one by that name."""
        packages = [
            posixpath.dirname(path)
            for path in project.providers(_PACKAGES, name)
            if not project.exists(posixpath.join(posixpath.dirname(posixpath.dirname(path)), "__init__.py"))
        ]
        return packages[0] if len(packages) == 1 else None

    def files(self, project: Project, module: str) -> Sequence[str]:
        stems = [posixpath.join(module, "__init__")] if not module or project.has_folder(module) else []
        paths = (stem + extension for stem in (*stems, module) for extension in (".py", ".pyi"))
        return next(([path] for path in paths if project.exists(path)), [])

    def submodule(self, project: Project, module: str, name: str) -> str | None:
        child = posixpath.join(module, name)
        return child if project.has_folder(child) or self.files(project, child) else None

    def provides(self, path: str, bindings: Bindings) -> Iterable[tuple[str, str]]:
        folder, name = posixpath.split(path)
        packages = [(_PACKAGES, posixpath.basename(folder))] if name == "__init__.py" else []
        return [*packages, *offers(bindings), *provided_methods(_METHODS, path, bindings)]

    def shares(self, project: Project, module: str, name: str) -> bool:
        listed = [project.binding(path, EXPORTS) for path in self.files(project, module)]
        return name in listed[0][0][1].split() if listed and listed[0] else not name.startswith("_")

    def guesses(self, project: Project, name: str) -> Meanings:
        return () if name in _BUILT_IN_METHODS else only_method(project, _METHODS, name)

    def container_method(self, container: Meaning, name: str) -> Meanings:
        parts, path = container.arguments, container.path
        if name == "copy":
            return (container,)
        if container.kind == MANY:
            return parts[0] if name in ("pop", "popleft") else ()
        if container.kind != MAPPING or len(parts) != 2:
            return ()
        if name in ("get", "pop", "setdefault"):
            return parts[1]
        each = {"keys": parts[0], "values": parts[1], "items": (Meaning(TUPLE, path, "", parts),)}.get(name)
        return (Meaning(MANY, path, "", (each,)),) if each else ()

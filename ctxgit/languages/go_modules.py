"""Where Go's import paths lead, and the go.mod files that decide it."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from ctxgit.languages.base import OWN, Language, Modules, Place, nearest, settings_syntax
from ctxgit.languages.offers import offers
from ctxgit.model import MODULE, Bindings, Project, Syntax

PACKAGE = "<package>"  # the key under which a file binds its own, spelled as OWN and its name
BY_NAME = "?"  # before an import path: a module that holds just that package, under its true name

_MODULES = "go modules"
_FILES = "<files>"
_TESTS, _EXTERNAL_TESTS, _NAMED = "tests", "external tests", "named"
_MODULE_LINE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)


class GoModules(Modules):
    """A module is `PART:FOLDER`. A package's tests are parts of their own, which no import can reach."""

    def locate(self, project: Project, importer: str, spelling: str) -> str | None:
        if spelling.startswith(OWN):
            return _own_module(importer, spelling)
        part, path = _NAMED if spelling.startswith(BY_NAME) else "", spelling.removeprefix(BY_NAME)
        names = path.split("/")
        for count in range(len(names), 0, -1):
            if manifests := nearest(project.providers(_MODULES, "/".join(names[:count])), importer):
                return f"{part}:{posixpath.join(posixpath.dirname(manifests[0]), *names[count:])}"
        return None

    def files(self, project: Project, module: str) -> Sequence[str]:
        return project.providers(f"go {module}", _FILES)

    def places(self, project: Project, module: str, name: str) -> Sequence[Place]:
        part, _, folder = module.partition(":")
        paths = project.providers(f"go {module}", name)
        if part == _TESTS and not paths:
            paths = project.providers(f"go :{folder}", name)
        return [(path, name) for path in paths]

    def submodule(self, project: Project, module: str, name: str) -> str | None:
        package = module.removeprefix(_NAMED)
        return package if package != module and project.providers(f"go {package}", OWN + name) else None

    def member_places(self, project: Project, path: str, key: str) -> Sequence[Place]:
        package = project.binding(path, PACKAGE)
        if package is None or project.binding(path, key) is not None:
            return [(path, key)]
        return self.places(project, _own_module(path, package[0][1]), key)

    def provides(self, path: str, bindings: Bindings) -> Iterable[tuple[str, str]]:
        if PACKAGE not in bindings:
            return []
        spelling = bindings[PACKAGE][0][1]
        # Its own definitions, and no fields or imports.
        names = [key for key, chains in bindings.items() if any(_defines(chain, key) for chain in chains)]
        package = f"go {_own_module(path, spelling)}"
        return offers(bindings) + [(package, name) for name in (_FILES, spelling, *names)]


def _defines(chain: Sequence[str], key: str) -> bool:
    return chain[0] != MODULE and chain[1:] == (key,)


def _own_module(path: str, package: str) -> str:
    part = ""
    if path.endswith("_test.go"):
        part = _EXTERNAL_TESTS if package.endswith("_test") else _TESTS
    return f"{part}:{posixpath.dirname(path)}"


def _read_manifest(text: str) -> Syntax:
    line = _MODULE_LINE.search(text)
    return settings_syntax({"module": [[line[1]]]} if line else {})


class _Manifests(Modules):
    def provides(self, path: str, bindings: Bindings) -> Iterable[tuple[str, str]]:
        return [(_MODULES, name) for (name,) in bindings.get("module", ())]


MANIFEST = Language(_read_manifest, _Manifests())

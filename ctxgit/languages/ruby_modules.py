"""Where Ruby's `require` leads, and which file a reopened class is found in."""

import posixpath
from collections.abc import Iterable, Sequence

from ctxgit.languages.base import OWN, nearest
from ctxgit.languages.namespaces import (
    BASES,
    Namespaces,
    main_part,
)
from ctxgit.model import CLASS, Bindings, Project

_LIBRARIES = "ruby libraries"
_LOAD_PATH = ("lib", "test", "spec")


class RubyModules(Namespaces):
    family = "ruby"

    def locate(self, project: Project, importer: str, spelling: str) -> str | None:
        if spelling.startswith(OWN):
            return super().locate(project, importer, spelling)
        file = spelling.removesuffix(".rb") + ".rb"
        if spelling.startswith("."):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(importer), file))
            return path if project.exists(path) else None
        paths = nearest(project.providers(_LIBRARIES, file), importer)
        return paths[0] if len(paths) == 1 else None

    def fallbacks(self, step: str) -> Sequence[str]:
        return (step,)

    def choose(self, project: Project, origin: str, paths: Sequence[str], key: str) -> Sequence[str]:
        if key.endswith(BASES):
            return paths
        if "." not in key and not key[1:2].isupper():  # a method of the top level, which nothing autoloads
            return [origin] if origin in paths else self.loaded(project, origin, paths)
        if len(paths) > 1 and any(chain[0] == CLASS for chain in project.binding(paths[0], key) or ()):
            return main_part(paths, key, origin)
        return super().choose(project, origin, paths, key)

    def provides(self, path: str, bindings: Bindings) -> Iterable[tuple[str, str]]:
        folders = path.split("/")
        roots = [index for index, folder in enumerate(folders[:-1]) if folder in _LOAD_PATH]
        # Every module would otherwise provide its bases, and each new file relink all that use it.
        bound = {key: chains for key, chains in bindings.items() if chains or not key.endswith(BASES)}
        libraries = [(_LIBRARIES, "/".join(folders[index + 1 :])) for index in roots[-1:]]
        return [*super().provides(path, bound), *libraries]

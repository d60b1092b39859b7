"""Where `#include` leads in C and C++, and which definition a declaration stands for."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from ctxgit.languages.base import OWN, Place, nearest
from ctxgit.languages.namespaces import Namespaces, shared_key
from ctxgit.model import Bindings, Project

# These begin the last part of a key, beside the plain name by which code finds a function.
DEFINED = "defined "  # its body, unless it is private to its file
DECLARED = "declared "  # its prototype

# These end a type's key.
FORWARD = "/forward"  # where it is only named, for want of its definition
COMPLETE = "/complete"  # its definition, for the files that only name it

_FILES = "c files"
_PUBLIC_ROOT = re.compile(r"(?:^|/)(?:include|inc|src|lib)/$|^$")


class CModules(Namespaces):
    """A file sees the names in what it includes, however indirectly. Their bodies may be anywhere."""

    family = "c"

    def locate(self, project: Project, importer: str, spelling: str) -> str | None:
        if spelling.startswith(OWN):
            return super().locate(project, importer, spelling)
        name = spelling.strip("<>")
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(importer), name))
        if name == spelling and project.exists(beside):
            return beside
        # The build's include path is unknown, so any folder may be on it.
        paths = [
            p for p in project.providers(_FILES, posixpath.basename(name)) if f"/{p}".endswith(f"/{name}")
        ]
        if name != spelling and "/" not in name:  # then a namesake of a system header is likelier
            paths = [path for path in paths if _PUBLIC_ROOT.search(path.removesuffix(name))]
        closest = nearest([name] if name in paths else paths, importer)
        return closest[0] if len(closest) == 1 else None

    def find(self, project: Project, origin: str, namespace: str, name: str) -> Sequence[Place]:
        found = super().find(project, origin, namespace, name)
        if not found and name.startswith(DEFINED):
            return [(origin, shared_key(namespace, DECLARED + name.removeprefix(DEFINED)))]
        return found

    def fallbacks(self, step: str) -> Sequence[str]:
        if step.startswith((DEFINED, DECLARED)):
            return (step,)
        return super().fallbacks(step) if "/" in step else (step, step + FORWARD)

    def choose(self, project: Project, origin: str, paths: Sequence[str], key: str) -> Sequence[str]:
        if DEFINED not in key and not key.endswith(COMPLETE):
            return [origin] if paths == [origin] else self.loaded(project, origin, paths)
        including = [path for path in paths if self.loaded(project, path, [origin])]
        # A type or a function of C need not see its own declaration, but a member does.
        return including or (() if "." in key and DEFINED in key else nearest(paths, origin))

    def provides(self, path: str, bindings: Bindings) -> Iterable[tuple[str, str]]:
        return [*super().provides(path, bindings), (_FILES, posixpath.basename(path))]

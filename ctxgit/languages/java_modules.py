"""Where Java's packages lead."""

import re
from collections.abc import Iterable, Sequence

from ctxgit.languages.base import Modules, Place, nearest
from ctxgit.model import CLASS, Bindings, Project

PACKAGE = "<package>"  # the key under which a file binds its own

_SOURCE_ROOT = re.compile(r"(?:.*?/)?src/[^/]+/|.*/|")


class JavaModules(Modules):
    """A module is `PACKAGE:ROOT`: a package as seen from one source root.

    Two parts of a build may define the same class, and then the nearer one is meant.
    """

    def locate(self, project: Project, importer: str, spelling: str) -> str | None:
        root = _SOURCE_ROOT.match(importer)
        return f"{spelling}:{root[0] if root else ''}"

    def files(self, project: Project, module: str) -> Sequence[str]:
        return []

    def places(self, project: Project, module: str, name: str) -> Sequence[Place]:
        package, _, root = module.partition(":")
        paths = project.providers(f"java {package}", name) if name.isidentifier() else ()
        return [(path, name) for path in nearest(paths, root)]

    def provides(self, path: str, bindings: Bindings) -> Iterable[tuple[str, str]]:
        package = bindings[PACKAGE][0][1] if PACKAGE in bindings else ""
        return [
            (f"java {package}", key)
            for key, chains in bindings.items()
            if (CLASS, key) in chains and "." not in key
        ]

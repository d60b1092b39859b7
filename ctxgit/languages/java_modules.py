"""Where Java's packages lead."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from types import MappingProxyType

from ctxgit.languages import java_overloads, language_name, load_language
from ctxgit.languages.base import Evaluator, Modules, Place
from ctxgit.languages.java_builds import on_class_path
from ctxgit.languages.java_library import LIBRARY_SOURCE
from ctxgit.languages.offers import offers
from ctxgit.model import CALL, CLASS, EACH, LIBRARY, Bindings, Meanings, Project

GENERIC = "<generic>"  # a member of each method that has type parameters
PACKAGE = "<package>"  # the key under which a file binds its own

_SOURCE_ROOT = re.compile(r"(?:.*?/)?src/[^/]+/|.*/|")


@cache
def _read_library(path: str) -> Bindings:
    return load_language(language_name(path)).extract(LIBRARY_SOURCE).bindings


class JavaModules(Modules):
    """A module is `PACKAGE:ROOT`: a package as seen from one source root.

    Two parts of a build may define the same class, and then its dependencies or nearness decide.
    """

    library = f"{LIBRARY}.java"
    inherits_overloads = True
    container_protocol = MappingProxyType({EACH: ("iterator/0", CALL, "next/0", CALL)})

    def library_bindings(self) -> Bindings:
        return _read_library(self.library)

    def applicable(
        self, evaluator: Evaluator, functions: Meanings, arguments: Callable[[], Sequence[Meanings]]
    ) -> Meanings:
        if len(functions) > 1:
            functions = java_overloads.applicable(evaluator, functions, arguments())
        _, path, name, _ = functions[0]
        if len(functions) == 1 and evaluator.project.binding(path, f"{name}.{GENERIC}") is not None:
            return (java_overloads.inferred(evaluator, functions[0], arguments()),)
        return functions

    def overridden(
        self, evaluator: Evaluator, functions: Meanings, method: Callable[[], Sequence[Meanings]]
    ) -> Meanings:
        own = [value for values in method() for value in values]
        same = [f for f in functions if own and java_overloads.has_same_parameters(evaluator, own[0], f)]
        return tuple(same[:1])

    def not_overridden(self, evaluator: Evaluator, inherited: Meanings, own: Meanings) -> Meanings:
        is_same = java_overloads.has_same_parameters
        return tuple([f for f in inherited if not any(is_same(evaluator, ours, f) for ours in own)])

    def locate(self, project: Project, importer: str, spelling: str) -> str | None:
        root = _SOURCE_ROOT.match(importer)
        return f"{spelling}:{root[0] if root else ''}"

    def files(self, project: Project, module: str) -> Sequence[str]:
        return []

    def places(self, project: Project, module: str, name: str) -> Sequence[Place]:
        package, _, root = module.partition(":")
        paths = project.providers(f"java {package}", name) if name.isidentifier() else ()
        return [(path, name) for path in on_class_path(project, paths, root)]

    def provides(self, path: str, bindings: Bindings) -> Iterable[tuple[str, str]]:
        package = bindings[PACKAGE][0][1] if PACKAGE in bindings else ""
        return offers(bindings) + [
            (f"java {package}", key)
            for key, chains in bindings.items()
            if (CLASS, key) in chains and "." not in key
        ]

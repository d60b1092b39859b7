"""A call on a receiver of which nothing is stated may mean the project's only method of that name."""

import re
from collections.abc import Iterable

from ctxgit.model import FUNCTION, Bindings, Meaning, Meanings, Project

_PREFIX = "<method "
# A short plain word, such as `get` or `close`, is far more often a library's.
_TELLING_NAME = re.compile(r"(?!__)(?:\w{9,}|\w*[a-z][A-Z_]\w+)")
TEST_PATH = re.compile(r"(?:^|[/._])(?:test|spec|conftest)")


def method_key(name: str) -> str | None:
    """Where a file binds its methods of this name, if the name is worth a guess."""
    return f"{_PREFIX}{name}>" if _TELLING_NAME.fullmatch(name) else None


def provided_methods(namespace: str, path: str, bindings: Bindings) -> Iterable[tuple[str, str]]:
    return () if TEST_PATH.search(path) else [(namespace, key) for key in bindings if key.startswith(_PREFIX)]


def only_method(project: Project, namespace: str, name: str) -> Meanings:
    key = method_key(name)
    paths = project.providers(namespace, key) if key else ()
    chains = project.binding(paths[0], key) if key and len(paths) == 1 else None
    return (Meaning(FUNCTION, paths[0], chains[0][1]),) if chains and len(chains) == 1 else ()

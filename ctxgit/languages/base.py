"""What a language is, to the rest of ctxgit."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

from ctxgit.model import Bindings, Chain, Meaning, Meanings, Project, Syntax

T = TypeVar("T")

Place = tuple[str, str]  # a path, and a key of its bindings

OWN = ":"  # begins the spelling by which a file means its own module


class Evaluator(Protocol):
    """What a language's rules and the framework links may ask of the resolver."""

    @property
    def project(self) -> Project: ...

    def values(self, path: str, chain: Chain) -> Meanings: ...

    def step(self, values: Meanings, *steps: str) -> Meanings: ...

    def lineage(self, value: Meaning) -> Meanings: ...

    def parameters(self, function: Meaning) -> tuple[Meanings, ...]: ...

    def once(self, compute: Callable[..., tuple[T, ...]], *arguments: Hashable) -> tuple[T, ...]:
        """`compute(self, *arguments)`, remembered."""


class Linked(NamedTuple):
    """Where a framework link leads."""

    targets: Meanings = ()
    certain: bool = True


class Modules:
    """A language's rules for finding modules and what they hold.

    A module is named by a string of the language's own choosing: a file, a folder or a package.
    Every answer must follow from the arguments and from questions put to `project`.
    """

    library = ""  # the path under which `library_bindings` describe the standard library
    inherits_overloads = False  # whether a class's overloads of a name join its bases', or hide them
    container_protocol: Mapping[
        str, Chain
    ] = {}  # ELEMENT, EACH or ENTERED -> the steps that it means for a class

    def locate(self, project: Project, importer: str, spelling: str) -> str | None:
        """The module that an import in the file `importer` means; None if it isn't the project's.

        Unless the spelling begins with OWN, `importer` ends at its last slash: a folder shares answers.
        """
        return None

    def files(self, project: Project, module: str) -> Sequence[str]:
        """The files that importing the module brings in."""
        return [module]

    def places(self, project: Project, module: str, name: str) -> Sequence[Place]:
        """Where the module may bind a name; for WILDCARD, where it lists what it re-exports whole."""
        return [(path, name) for path in self.files(project, module)]

    def submodule(self, project: Project, module: str, name: str) -> str | None:
        return None

    def member_places(self, project: Project, path: str, key: str) -> Sequence[Place]:
        """Where the member `ID.name` of a class in `path` may be bound."""
        return [(path, key)]

    def provides(self, path: str, bindings: Bindings) -> Iterable[tuple[str, str]]:
        """The (namespace, name) pairs under which `project.providers` finds this file."""
        return ()

    def shares(self, project: Project, module: str, name: str) -> bool:
        """Whether a wildcard import of the module takes this name."""
        return True

    def library_bindings(self) -> Bindings:
        return {}

    def container_method(self, container: Meaning, name: str) -> Meanings:
        """What a method of a built-in list or mapping returns."""
        return ()

    def guesses(self, project: Project, name: str) -> Meanings:
        """The methods that a call on an untyped receiver may mean."""
        return ()

    def applicable(
        self, evaluator: Evaluator, functions: Meanings, arguments: Callable[[], Sequence[Meanings]]
    ) -> Meanings:
        """The overloads that a call with these arguments may mean."""
        return functions

    def overridden(
        self, evaluator: Evaluator, functions: Meanings, method: Callable[[], Sequence[Meanings]]
    ) -> Meanings:
        """Those of a base's overloads that the method overrides."""
        return functions

    def not_overridden(self, evaluator: Evaluator, inherited: Meanings, own: Meanings) -> Meanings:
        return inherited


class Language(NamedTuple):
    extract: Callable[[str], Syntax]
    modules: Modules = Modules()
    grammar: Callable[[], object] | None = None  # its tree-sitter grammar; None for settings and plain text
    repaired: Callable[[bytes], bytes] = bytes  # what to parse, where the grammar trips on valid code


def nearest(paths: Sequence[str], origin: str) -> Sequence[str]:
    """Those of the paths that share the most leading folders with `origin`."""
    if len(paths) < 2:
        return paths
    folders = [origin[: end + 1] for end, character in enumerate(origin) if character == "/"]
    shared = [sum(map(path.startswith, folders)) for path in paths]
    most = max(shared)
    return [path for path, count in zip(paths, shared, strict=True) if count == most]


def settings_syntax(settings: Mapping[str, Iterable[Iterable[str]]]) -> Syntax:
    """A build file's settings as bindings, so that changing one relinks the files that asked for it."""
    return Syntax([], {key: tuple(map(tuple, rows)) for key, rows in settings.items()}, [], {})


def no_syntax() -> Syntax:
    return Syntax([], {}, [], {})

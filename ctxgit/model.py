"""The plain types that every layer shares."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

# An expression, cut down to what resolving it needs: a root, the root's argument, then steps.
# `self.db.save()` in class Shop is (CLASS, "Shop", INSTANCE, "db", "save", CALL).
# The empty chain stands for something that we can't know.
Chain = tuple[str, ...]

CLASS = "class"  # these three take the id of a symbol in the same file
FUNCTION = "function"
VARIABLE = "variable"
NAME = "name"  # takes a key of the same file's bindings
MODULE = "module"  # takes a module as an import spells it
FREE = "free"  # takes the enclosing class's id, or ""; the first step is a name with no local binding
BUILT_IN = "built in"  # takes the name of a type in the language's library
LINK = "link"  # takes a function of languages/frameworks; the first step nests its arguments
TEXT = "text"  # takes a string's own text
NOTHING = "nothing"  # takes "", before a step that nests all there is to say (see languages/nesting.py)
UNTYPED = "untyped"  # takes "": a value of which nothing is stated, so that its methods can only be guessed

# Any other step is a member's name. Where methods overload it is `name/ARITY`, which falls back on the
# variadic `name/`; `name/ARITY/TYPES` falls back on both, and `name/?` is every overload.
# TYPES may be a nested step, which then chooses among the overloads.
CALL = "()"
INSTANCE = "<instance>"
SUPER = "<super>"
MANY = "<many>"  # from an instance to a collection of them
ELEMENT = "<element>"  # and back
EACH = "<each>"  # what a loop takes, where that differs from ELEMENT: a mapping's keys
ENTERED = "<entered>"  # what a `with` takes: also what a generator yields, if it is used so
LIKE = "<like>"  # something else with the same members


def parameter_key(index: int) -> str:
    """The step from a function, or a function's type, to what it takes."""
    return f"<parameter {index}>"


def item_key(index: int) -> str:
    """The step from a tuple to one of its parts."""
    return f"<item {index}>"


# Kinds of value that aren't roots. The first four have their parts as arguments, as MANY has.
MAPPING = "<mapping>"
TUPLE = "<tuple>"
RECORD = "<record>"  # a type with no name: each field's name as TEXT, then its value
CALLABLE = "<callable>"  # a function that is no symbol: its result, then its parameters
PARAMETER = "<type parameter>"  # named `ID/INDEX`, with its bound as the argument
FOREIGN = "<foreign>"  # from outside the project. Its path is LIBRARY and the type that it came from.

LIBRARY = "\0"  # begins a path that is no file of the project's


class Meaning(NamedTuple):
    """What a chain stands for. `kind` is a root, one of the above, or INSTANCE or SUPER of a class."""

    kind: str
    path: str  # for a module, its language
    name: str
    # Of a class, its type arguments. Of its function or variable, one group: the class with those.
    arguments: tuple[tuple["Meaning", ...], ...] = ()

    @property
    def is_own(self) -> bool:
        return self.path[:1] != LIBRARY


Meanings = tuple[Meaning, ...]

# What a file's names stand for. This is all that another file's resolution can read, and it holds
# no positions, so an edit that leaves it equal can't change another file's edges.
# Keys: `name` at the top level, `ID.name` for a member, and the kinds below.
Bindings = dict[str, tuple[Chain, ...]]

WILDCARD = "*"  # the modules or classes whose members are all in scope


def bases_key(class_id: str) -> str:
    return f"{class_id}.<bases>"


def generic_bases_key(class_id: str) -> str:
    """The same bases with their type arguments, if any has some."""
    return f"{class_id}.<generic bases>"


def value_key(symbol_id: str) -> str:
    """What a function returns, or what a variable holds."""
    return f"{symbol_id}.<value>"


def parameters_key(function_id: str) -> str:
    """A chain for each parameter, in order; the empty one where its type isn't known."""
    return f"{function_id}.<parameters>"


TYPE_KINDS = frozenset({"class", "interface", "enum", "struct", "type", "table"})


class Symbol(NamedTuple):
    """A definition. Lines count from 1, and ranges include both ends."""

    id: str  # unique in its file: `Outer.name`, `Outer.name(int)` or `name#2`
    name: str
    kind: str
    parent: int  # index among the file's symbols, or -1
    line: int  # decorators included
    end_line: int
    name_line: int
    head_end: int  # the signature's last line
    doc: tuple[int, int] | None  # the comment above it, or its docstring
    signature_hash: int  # both hashes are blind to layout, comments and the symbol's own name
    tree_hash: int

    @property
    def first_line(self) -> int:
        return min(self.line, self.doc[0]) if self.doc else self.line


class Import(NamedTuple):
    module: str
    name: str  # "" for the module itself
    line: int
    type_only: bool


# (edge kind, chain) -> the places of use, as (index of the enclosing symbol or -1, line)
References = dict[tuple[str, Chain], list[tuple[int, int]]]


class Syntax(NamedTuple):
    """What a language reads from one file's text."""

    symbols: list[Symbol]
    bindings: Bindings
    imports: list[Import]
    references: References


class Edge(NamedTuple):
    """A use, at `path:line`, of a symbol in `target_path`. An empty id is the file itself."""

    path: str
    line: int
    source: str
    kind: str
    target_path: str
    target: str
    certain: bool


class Project(Protocol):
    """The questions that resolution may ask. Each is recorded, so that a changed answer relinks its asker."""

    def exists(self, path: str) -> bool: ...

    def has_folder(self, path: str) -> bool: ...

    def binding(self, path: str, key: str) -> tuple[Chain, ...] | None: ...

    def providers(self, namespace: str, name: str) -> Sequence[str]:
        """The sorted paths of the files that provide a name."""


def full_id(path: str, symbol_id: str) -> str:
    return f"{path}::{symbol_id}" if symbol_id else path


def symbol_at(symbols: Sequence[Symbol], line: int) -> Symbol | None:
    """The innermost symbol that holds a line."""
    return next((s for s in reversed(symbols) if s.first_line <= line <= s.end_line), None)

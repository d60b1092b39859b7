"""Python's annotations as chains. They are read from their text, since any part of one may be quoted."""

import re
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from ctxgit.languages.extractor import Extractor
from ctxgit.languages.nesting import OF
from ctxgit.languages.scopes import LOCAL
from ctxgit.model import CALLABLE, INSTANCE, MANY, MAPPING, TUPLE, Chain

_DOTTED_NAME = re.compile(r"[^\W\d]\w*(?:\.\w+)*")
_TOKEN = re.compile(rf"{_DOTTED_NAME.pattern}|\.\.\.|[\[\],]|#.*")
_LONGEST = 120  # tokens
_COLLECTIONS = frozenset(
    {"list", "List", "set", "Set", "frozenset", "FrozenSet", "AbstractSet", "deque", "Deque"}
    | {"Sequence", "MutableSequence", "Iterable", "Iterator", "Collection", "Generator"}
    | {"AsyncIterable", "AsyncIterator", "AsyncGenerator"}
)
_MAPPINGS = frozenset(
    {"dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "DefaultDict", "OrderedDict"}
)
# These say nothing of their own about which methods a value has.
_WRAPPERS = frozenset({"Optional", "Final", "ClassVar", "Annotated", "Awaitable"})
_PLAIN = frozenset({"None", "str", "int", "bool", "float", "bytes", "object", "Any", "Literal", "..."})


class _Type(NamedTuple):
    name: str
    arguments: list[list["_Type"]]  # each is a union


@lru_cache(2048)
def _parse(text: str) -> list[_Type]:
    whole = _Type("", [[]])
    opened = [whole]
    for token in _TOKEN.findall(text)[:_LONGEST]:
        union = opened[-1].arguments[-1]
        if token == "[":
            if not union:  # a callable's parameters
                union.append(_Type("...", []))
            union[-1].arguments.append([])
            opened.append(union[-1])
        elif token == "]":
            opened = opened[:-1] or opened
        elif token == ",":
            opened[-1].arguments.append([])
        elif token[0] != "#":
            union.append(_Type(token, []))
    return whole.arguments[0]


@lru_cache(2048)
def named_types(annotation: str) -> list[Chain]:
    names = _DOTTED_NAME.findall(annotation.partition("Literal[")[0])
    return [(LOCAL, *name.split(".")) for name in names if name not in _PLAIN]


def annotated(reader: Extractor, annotation: Node | None) -> Chain:
    """What a value with this annotation is."""
    if annotation is None:
        return ()
    text = reader.text(annotation)
    if text.isidentifier() and text != "Self":  # most are
        return () if text in _PLAIN else (LOCAL, text, INSTANCE)

    def union(options: list[_Type], steps: Chain = (INSTANCE,)) -> Chain:
        return reader.either(
            [single(option, steps) for option in options if option.name != "None"], annotation
        )

    def single(stated: _Type, steps: Chain) -> Chain:
        name, arguments = stated.name.rpartition(".")[2], stated.arguments
        if name in _PLAIN or not name:
            return ()
        if name == "Self" and (scope := reader.scope.enclosing("class")) and scope.owner:
            return (*scope.owner.chain, *steps)
        if not arguments:
            return (LOCAL, *stated.name.split("."), *steps)
        if name in _WRAPPERS or name in ("type", "Type"):
            return union(arguments[0], steps if name in _WRAPPERS else ())
        if name == "Union":
            return union([option for argument in arguments for option in argument], steps)
        is_tuple = name in ("tuple", "Tuple")
        if name in _COLLECTIONS or (is_tuple and arguments[-1] == [_Type("...", [])]):
            element = union(arguments[0])
            return element and (*element, MANY)
        parts = [union(argument) for argument in arguments]
        if name == "Callable":
            return reader.built(CALLABLE, parts[-1:], annotation)
        if is_tuple or name in _MAPPINGS:
            return reader.built(TUPLE if is_tuple else MAPPING, parts, annotation)
        given = [reader.nest(OF, parts, annotation)] if any(parts) else []
        return (LOCAL, *stated.name.split("."), *given, *steps)

    return union(_parse(text))

"""Java's declarations, as the frameworks' modules read them."""

from typing import NamedTuple

from tree_sitter import Node

from ctxgit.languages.base import Evaluator
from ctxgit.languages.extractor import children
from ctxgit.languages.java_expressions import JavaExpressions
from ctxgit.languages.scopes import Definition
from ctxgit.model import INSTANCE, TEXT, Chain, Meanings

_LONGEST_TEXT = 1000


class Member(NamedTuple):
    """A class, a method, a field or a parameter."""

    name: str
    node: Node  # of its name
    annotations: dict[str, Node]  # by simple name
    words: frozenset[str]  # its other modifiers
    stated: Chain = ()  # an instance of its type, or of a method's result
    type_name: str = ""  # without package and type arguments
    definition: Definition | None = None
    parameters: tuple["Member", ...] = ()
    has_value: bool = False  # a field's initial one, or a method's body


class Owner(NamedTuple):
    """A class, with the members that have been read so far."""

    member: Member
    definition: Definition
    qualified: str  # with its package
    bases: list[tuple[str, Chain]]  # (simple name, class)
    fields: list[Member]
    methods: list[Member]


def modifiers(reader: JavaExpressions, declaration: Node) -> tuple[dict[str, Node], frozenset[str]]:
    listed = declaration.child(0)
    if listed.type != "modifiers":
        return {}, frozenset()
    if "@" not in (text := reader.text(listed)):
        return {}, frozenset(text.split())
    parts = listed.children
    annotations = {
        reader.text(part.child(1)).rpartition(".")[2]: part for part in parts if part.child_count > 1
    }
    return annotations, frozenset([part.type for part in parts])


def elements(reader: JavaExpressions, annotation: Node | None, *names: str) -> list[Node]:
    """What an annotation gives for the first of these elements that it has; of an array, each item."""
    given: dict[str, Node | None] = {}
    for part in children(annotation.child_by_field_name("arguments")) if annotation else ():
        if part.type == "element_value_pair":
            given[reader.text(part.child(0))] = part.child_by_field_name("value")
        else:
            given["value"] = part
    value = next(filter(None, map(given.get, names)), None)
    if value is None:
        return []
    return children(value) if value.type == "element_value_array_initializer" else [value]


def constant(reader: JavaExpressions, annotation: Node | None, *names: str) -> Chain:
    return next((reader.constant(node) for node in elements(reader, annotation, *names)), ())


def literal(reader: JavaExpressions, annotation: Node | None, *names: str) -> str:
    nodes = elements(reader, annotation, *names)
    return reader.text(nodes[0]).strip('"') if nodes and nodes[0].type == "string_literal" else ""


def text_of(evaluator: Evaluator, path: str, chain: Chain) -> str | None:
    """The string that a chain from `constant` comes to, if it is a constant."""
    return _joined(evaluator.values(path, chain))


def _joined(values: Meanings) -> str | None:
    if len(values) == 1 and values[0].kind == TEXT:
        return values[0].name
    if len(values) != 1 or values[0].kind != INSTANCE or values[0].is_own or not values[0].arguments:
        return None
    parts = [_joined(part) for part in values[0].arguments]
    return None if None in parts else "".join(filter(None, parts))[:_LONGEST_TEXT]

"""An event's publisher, to the listeners for its type: Spring's, and those of an EventBus."""

from tree_sitter import Node

from ctxgit.languages.base import Evaluator, Linked
from ctxgit.languages.extractor import children
from ctxgit.languages.java_expressions import JavaExpressions
from ctxgit.languages.java_members import Owner, elements
from ctxgit.languages.offers import offered, word
from ctxgit.model import FOREIGN, FUNCTION, INSTANCE, Chain, Meaning

_SPRING, _BUS = "spring listeners", "bus subscribers"
_LISTENERS = ("EventListener", "TransactionalEventListener", "ApplicationModuleListener")
CALLS = ("publishEvent", "multicastEvent", "post", "postSticky")


def read_class(reader: JavaExpressions, owner: Owner) -> None:
    for method in owner.methods:
        listener = next(filter(None, map(method.annotations.get, _LISTENERS)), None)
        is_spring = listener or (method.name == "onApplicationEvent" and owner.bases)
        if method.definition and (is_spring or "Subscribe" in method.annotations):
            listed = [
                node.child(0) for node in elements(reader, listener, "value", "classes") if node.child_count
            ]
            heard = [(reader.text(node).rpartition(".")[2], reader.instance(node)) for node in listed]
            for name, event in heard or [(first.type_name, first.stated) for first in method.parameters[:1]]:
                reader.offer(
                    _SPRING if is_spring else _BUS, name, method.node, method.definition.chain, event
                )


def read_call(reader: JavaExpressions, name: str, call: Node) -> None:
    arguments = children(call.child_by_field_name("arguments"))
    if len(arguments) == 1:
        is_bus = name.startswith("post")
        bus = reader.chain(call.child_by_field_name("object")) if is_bus else ()
        chains = word(_BUS if is_bus else _SPRING), reader.chain(arguments[0]), bus
        reader.use(
            "event",
            reader.found_by("events.listeners", call, *chains),
            call.child_by_field_name("name") or call,
        )


def listeners(evaluator: Evaluator, path: str, namespace: Chain, event: Chain, bus: Chain) -> Linked:
    if namespace[1] == _BUS and not any(map(_is_bus, _types(evaluator, path, bus))):
        return Linked()
    return Linked(
        tuple(
            Meaning(FUNCTION, file, method[1])
            for sent in _types(evaluator, path, event)
            for file, (method, heard) in offered(evaluator, namespace[1], sent.name.rpartition(".")[2])
            if any(value[1:3] == sent[1:3] for value in evaluator.values(file, heard))
        )
    )


def _types(evaluator: Evaluator, path: str, chain: Chain) -> list[Meaning]:
    values = evaluator.values(path, chain)
    own = [kind for value in values if value.kind == INSTANCE for kind in evaluator.lineage(value)]
    return own + [value for value in values if value.kind == FOREIGN]


def _is_bus(value: Meaning) -> bool:
    """For `EventBus.getDefault()`, a foreign value's path tells where it came from."""
    return (value.path if value.kind == FOREIGN else value.name).endswith("Bus")

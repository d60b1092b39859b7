"""A RabbitMQ sender, to the listeners of the queues that its message reaches.

The route follows the exchanges and bindings that `@Bean` methods and `@QueueBinding` declare, and goes on
through a queue's dead-letter exchange if nobody listens to it, which is how messages are delayed.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from ctxgit.languages.base import Evaluator, Linked
from ctxgit.languages.extractor import children
from ctxgit.languages.frameworks.spring_settings import configured
from ctxgit.languages.java_expressions import JavaExpressions
from ctxgit.languages.java_members import Member, Owner, constant, elements, literal
from ctxgit.languages.offers import offered, word
from ctxgit.languages.scopes import Definition
from ctxgit.model import FUNCTION, Chain, Meaning

CALLS = ("convertAndSend", "convertSendAndReceive", "send", "sendAndReceive")

_RABBIT = "rabbitmq"
_LISTENERS, _BINDINGS = "<listeners>", "<bindings>"  # other names are those of beans
_DEAD_LETTERS = {
    "deadLetterExchange": "exchange",
    '"x-dead-letter-exchange"': "exchange",
    "deadLetterRoutingKey": "key",
    '"x-dead-letter-routing-key"': "key",
}
_NAMING = re.compile(r"Queue|durable|nonDurable|(?:[dD]irect|[tT]opic|[fF]anout|Custom)Exchange")
_EVERY_KEY = word("#")


class _Binding(NamedTuple):
    exchange: str | None
    key: str | None
    queue: str | None
    dead_exchange: str | None = None
    dead_key: str | None = None


def read_class(reader: JavaExpressions, owner: Owner) -> None:
    for method in owner.methods:
        listener = method.annotations.get("RabbitListener")
        if "RabbitHandler" in method.annotations:
            listener = listener or owner.member.annotations.get("RabbitListener")
        if method.definition and listener:
            _read_listener(reader, method.definition, listener)
        elif "Bean" in method.annotations and method.type_name.endswith(("Queue", "Exchange", "Binding")):
            _read_bean(reader, method)


def _read_listener(reader: JavaExpressions, method: Definition, listener: Node) -> None:
    queues = [reader.constant(node) for node in elements(reader, listener, "queues")]
    queues += [
        constant(reader, node, "value", "name") for node in elements(reader, listener, "queuesToDeclare")
    ]
    for binding in elements(reader, listener, "bindings"):
        queue, exchange = (
            constant(reader, next(iter(elements(reader, binding, part)), None), "value", "name")
            for part in ("value", "exchange")
        )
        queues.append(queue := queue or word(f"anonymous {method.qualified}"))
        for key in [reader.constant(node) for node in elements(reader, binding, "key")] or [_EVERY_KEY]:
            reader.offer(_RABBIT, _BINDINGS, binding, word("names"), queue, exchange, key)
    for queue in queues:
        reader.offer(_RABBIT, _LISTENERS, listener, method.chain, queue)


def _read_bean(reader: JavaExpressions, method: Member) -> None:
    said: dict[str, Node] = {}
    pending = [method.node.parent] if method.node.parent else []
    for node in pending:
        pending += node.named_children
        if arguments := children(node.child_by_field_name("arguments")):
            name = reader.text(node.child_by_field_name("name") or node.child_by_field_name("type"))
            role = "name" if _NAMING.fullmatch(name) else _DEAD_LETTERS.get(name, name)
            said[role] = arguments[0]
            for label, value in pairwise(arguments):
                said[_DEAD_LETTERS.get(reader.text(label), "")] = value
    if "bind" in said and "to" in said:
        queue, exchange = (word(_bean_named(reader, method, said[role])) for role in ("bind", "to"))
        key = reader.constant(said["with"]) if "with" in said else _EVERY_KEY
        reader.offer(_RABBIT, _BINDINGS, method.node, word("beans"), queue, exchange, key)
    elif "name" in said:
        bean = literal(reader, method.annotations["Bean"], "value", "name") or method.name
        reader.offer(
            _RABBIT, bean, method.node, *(reader.constant(said.get(r)) for r in ("name", "exchange", "key"))
        )


def _bean_named(reader: JavaExpressions, method: Member, node: Node) -> str:
    """By a call of its method, or by a parameter's name or qualifier."""
    name = reader.text(node.child_by_field_name("name") or node)
    qualifiers = (p.annotations.get("Qualifier") for p in method.parameters if p.name == name)
    return literal(reader, next(qualifiers, None), "value") or name


def read_call(reader: JavaExpressions, name: str, call: Node) -> None:
    arguments = children(call.child_by_field_name("arguments"))
    if len(arguments) > 1 and b"amqp" in reader.source:
        # The last of three may be a post-processor, and then the second is the message.
        has_exchange = len(arguments) > 2 and not (
            len(arguments) == 3 and arguments[2].type == "lambda_expression"
        )
        exchange, key = (
            map(reader.constant, arguments[:2]) if has_exchange else (word(""), reader.constant(arguments[0]))
        )
        template = reader.chain(call.child_by_field_name("object"))
        chain = reader.found_by("rabbit.listeners", call, template, exchange, key)
        reader.use("event", chain, call.child_by_field_name("name") or call)


def listeners(evaluator: Evaluator, path: str, template: Chain, exchange: Chain, key: Chain) -> Linked:
    if not any(re.search("Amqp|Rabbit", value.name) for value in evaluator.values(path, template)):
        return Linked()
    bindings, listening = evaluator.once(_bindings), evaluator.once(_listening)
    targets: list[Meaning] = []
    routes = [(configured(evaluator, path, exchange), configured(evaluator, path, key))]
    for via, routing in routes:
        reached = [b for b in bindings if via and b.exchange == via and _matches(b.key, routing)]
        if via == "":  # the default exchange leads to the queue that the key names
            reached = [b for b in bindings if b.queue == routing] or [_Binding("", routing, routing)]
        for binding in reached:
            heard = [method for method, queue in listening if queue is not None and queue == binding.queue]
            targets += heard
            onward = binding.dead_exchange, binding.dead_key or routing
            if not heard and onward[0] is not None and onward not in routes:
                routes.append(onward)
    return Linked(tuple(targets))


def _matches(pattern: str | None, key: str | None) -> bool:
    """In a topic's pattern `*` is one word, and `#` any number of them."""
    if pattern == "#" or pattern is None or key is None:
        return pattern == "#"
    words, reached = key.split("."), {0}
    for part in pattern.split("."):
        if part == "#":
            reached = set(range(min(reached, default=len(words) + 1), len(words) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(words) and part in ("*", words[n])}
    return len(words) in reached


def _listening(evaluator: Evaluator) -> tuple[tuple[Meaning, str | None], ...]:
    found = offered(evaluator, _RABBIT, _LISTENERS)
    return tuple(
        (Meaning(FUNCTION, path, method[1]), configured(evaluator, path, queue))
        for path, (method, queue) in found
    )


def _bindings(evaluator: Evaluator) -> tuple[_Binding, ...]:
    def declared(path: str, bean: Chain) -> list[str | None]:
        """Its name, and a queue's dead-letter exchange and key."""
        found = offered(evaluator, _RABBIT, bean[1], near=path)
        return [configured(evaluator, found[0][0], chain) for chain in found[0][1]] if found else [None]

    bindings = []
    for path, (by, queue, exchange, key) in offered(evaluator, _RABBIT, _BINDINGS):
        routing = configured(evaluator, path, key)
        if by[1] == "beans":
            bindings.append(_Binding(declared(path, exchange)[0], routing, *declared(path, queue)))
        else:
            bindings.append(
                _Binding(configured(evaluator, path, exchange), routing, configured(evaluator, path, queue))
            )
    return tuple(bindings)

"""A Django signal's `send`, to the functions that `@receiver` or `connect` attaches to that signal."""

from collections.abc import Callable

from tree_sitter import Node

from ctxgit.languages.base import Evaluator, Linked
from ctxgit.languages.extractor import Extractor, children
from ctxgit.languages.guesses import TEST_PATH
from ctxgit.languages.offers import offered
from ctxgit.languages.scopes import Definition
from ctxgit.model import CALL, CLASS, FUNCTION, VARIABLE, Chain, Meanings, value_key

_RECEIVERS = "django receivers"
_SENDS = frozenset({"send", "send_robust", "asend", "asend_robust"})
METHODS = _SENDS | {"connect"}

_Read = Callable[[Node | None], Chain]


def read_receiver(reader: Extractor, read: _Read, function: Definition, decorator: Node) -> None:
    signals = _argument(reader, decorator, 0, "signal")
    sender = read(_argument(reader, decorator, 1, "sender"))
    for signal in children(signals) if signals and signals.type in ("list", "tuple") else [signals]:
        if chain := read(signal):
            reader.offer(_RECEIVERS, chain[-1], decorator, chain, function.chain, sender)


def read_call(reader: Extractor, read: _Read, call: Node, callee: Chain) -> None:
    signal = callee[:-1]
    if not signal[-1].isidentifier():
        return
    if callee[-1] in _SENDS:
        if sender := _argument(reader, call, 0, "sender"):
            reader.use("event", reader.found_by("django_signals.receivers", call, signal, read(sender)), call)
    elif function := read(_argument(reader, call, 0, "receiver")):
        reader.offer(
            _RECEIVERS, signal[-1], call, signal, function, read(_argument(reader, call, 1, "sender"))
        )


def _argument(reader: Extractor, call: Node, index: int, keyword: str) -> Node | None:
    for place, argument in enumerate(children(call.child_by_field_name("arguments"))):
        if argument.type != "keyword_argument":
            if place == index:
                return argument
        elif reader.text(argument.child(0)) == keyword:
            return argument.child_by_field_name("value")
    return None


def receivers(evaluator: Evaluator, path: str, signal: Chain, sender: Chain) -> Linked:
    sent = _of_kind(VARIABLE, evaluator.values(path, signal))
    made = evaluator.project.binding(sent[0].path, value_key(sent[0].name)) if len(sent) == 1 else None
    if not made or made[0][-1] != CALL or not made[0][-2].endswith("Signal"):
        return Linked()
    senders = _of_kind(CLASS, evaluator.values(path, sender))
    targets: Meanings = ()
    for file, (heard, function, only_from) in offered(evaluator, _RECEIVERS, sent[0].name):
        if TEST_PATH.search(file) and not TEST_PATH.search(path):  # it listens only during a test
            continue
        wanted = _of_kind(CLASS, evaluator.values(file, only_from))
        if evaluator.values(file, heard) == sent and (not wanted or not senders or wanted == senders):
            targets += _of_kind(FUNCTION, evaluator.values(file, function))
    return Linked(targets)


def _of_kind(kind: str, values: Meanings) -> Meanings:
    return tuple([value for value in values if value.kind == kind])

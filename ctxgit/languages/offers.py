"""What a file offers to framework links under a name, such as a table or an event's listeners.

An offer is a binding, so a changed one relinks exactly the files that looked for it.
"""

from collections.abc import Iterable

from ctxgit.languages.base import Evaluator, Modules, nearest
from ctxgit.languages.nesting import nested, unnested
from ctxgit.model import LINK, NOTHING, TEXT, Bindings, Chain

OFFERS = "<offers>"  # the key that lists a file's (namespace, name) pairs


def offer_key(namespace: str, name: str) -> str:
    return f"<{namespace} {name}>"


def add_offer(bindings: Bindings, namespace: str, name: str, *parts: Chain) -> None:
    key = offer_key(namespace, name)
    if key not in bindings:
        bindings[OFFERS] = (*bindings.get(OFFERS, ()), (namespace, name))
    bindings[key] = (*bindings.get(key, ()), (NOTHING, "", nested("", parts)))


def offers(bindings: Bindings) -> list[tuple[str, str]]:
    return [(namespace, name) for namespace, name in bindings.get(OFFERS, ())]


def offered(
    evaluator: Evaluator, namespace: str, name: str, near: str | None = None
) -> list[tuple[str, tuple[Chain, ...]]]:
    """Each offer's file and chains. With `near`, only those of the files nearest to that path."""
    paths = evaluator.project.providers(namespace, name)
    return [
        (path, unnested(chain[2])[1])
        for path in (paths if near is None else nearest(paths, near))
        for chain in evaluator.project.binding(path, offer_key(namespace, name)) or ()
    ]


def link(name: str, *parts: Chain) -> Chain:
    """A reference to what the function `name` finds, for chains that need no looking up in scopes."""
    return (LINK, name, nested("", parts))


def word(text: str) -> Chain:
    return (TEXT, text)


class Offering(Modules):
    """For files that have no modules, and only offer."""

    def provides(self, path: str, bindings: Bindings) -> Iterable[tuple[str, str]]:
        return offers(bindings)

"""A Go type and its methods, to the project's interfaces that it satisfies without saying so."""

import posixpath
import re

from tree_sitter import Node

from ctxgit.languages.base import Evaluator, Linked
from ctxgit.languages.extractor import Extractor, children
from ctxgit.languages.offers import offered
from ctxgit.model import CLASS, FUNCTION, TEXT, Chain, Meaning, Meanings

INTERFACES = "go interfaces"  # by the name of each method that they declare
SIGNATURE = "<signature>"  # a method's member: its types, as a text
METHODS = "<methods>"  # an interface's member: its own methods' names, as a text
UNSEEN = "?"  # among those, for an embedded interface that may not be the project's

_QUALIFIER = re.compile(r"\w+\.(?!\.)|\s")


def signature(reader: Extractor, function: Node) -> Chain:
    """Without names and packages, since the two sides spell those differently."""

    def types(listed: Node | None) -> list[str]:
        if listed is None or listed.type != "parameter_list":
            return [reader.text(listed)] if listed else []
        return [
            "..." * (part.type != "parameter_declaration") + reader.text(part.child_by_field_name("type"))
            for part in children(listed)
            for _ in [name for name in part.children_by_field_name("name") if name.is_named] or [part]
        ]

    sides = (",".join(types(function.child_by_field_name(side))) for side in ("parameters", "result"))
    return (TEXT, _QUALIFIER.sub("", ":".join(sides)).replace("interface{}", "any"))


def interfaces(evaluator: Evaluator, path: str, owner: Chain, methods: Chain) -> Linked:
    found = [pair for name in methods[1].split() for pair in _satisfied(evaluator, path, owner, name)]
    return _linked(found)


def methods(evaluator: Evaluator, path: str, owner: Chain, name: Chain) -> Linked:
    found = _satisfied(evaluator, path, owner, name[1])
    return _linked([(Meaning(FUNCTION, i.path, f"{i.name}.{name[1]}"), is_whole) for i, is_whole in found])


def _linked(found: list[tuple[Meaning, bool]]) -> Linked:
    sure = tuple(target for target, is_whole in found if is_whole)
    return Linked(sure) if sure else Linked(tuple(target for target, _ in found), certain=False)


def _satisfied(evaluator: Evaluator, path: str, owner: Chain, name: str) -> list[tuple[Meaning, bool]]:
    """The interfaces that declare this method, each with whether all that it asks for could be compared."""
    types = tuple([value for value in evaluator.values(path, owner) if value.kind == CLASS][:1])
    found = []
    for file, (declared,) in offered(evaluator, INTERFACES, name) if types else ():
        interface = Meaning(CLASS, file, declared[1])
        names = evaluator.once(_method_names, interface)
        is_reachable = posixpath.dirname(file) == posixpath.dirname(path) or all(
            n[0].isupper() for n in names if n != UNSEEN
        )
        if is_reachable and all(_has(evaluator, types, interface, n) for n in names if n != UNSEEN):
            found.append((interface, UNSEEN not in names))
    return found


def _has(evaluator: Evaluator, types: Meanings, interface: Meaning, name: str) -> bool:
    own = evaluator.step(types, name, SIGNATURE)
    return bool(own) and own[0].name in [v.name for v in evaluator.step((interface,), name, SIGNATURE)]


def _method_names(evaluator: Evaluator, interface: Meaning) -> tuple[str, ...]:
    names: list[str] = []
    for part in evaluator.lineage(interface):
        listed = evaluator.project.binding(part.path, f"{part.name}.{METHODS}") or ()
        for row in listed:
            is_name = row[0] == TEXT
            names += row[1].split() if is_name else [] if evaluator.values(part.path, row) else [UNSEEN]
    return tuple(dict.fromkeys(names))

"""A Feign client's method, to the controller's method that serves its route."""

import re
from typing import NamedTuple

from tree_sitter import Node

from ctxgit.languages.base import Evaluator, Linked
from ctxgit.languages.frameworks.settings_files import setting_text
from ctxgit.languages.frameworks.spring_settings import configured
from ctxgit.languages.java_expressions import JavaExpressions
from ctxgit.languages.java_members import Member, Owner, constant, elements
from ctxgit.languages.offers import offered, word
from ctxgit.model import FUNCTION, Chain, Meaning

_ROUTES = "spring routes"
_MAPPINGS = {f"{verb.title()}Mapping": verb for verb in ("GET", "POST", "PUT", "DELETE", "PATCH", "REQUEST")}
_VARIABLE = re.compile(r"\{[^/]*\}")


class _Route(NamedTuple):
    method: Meaning
    verbs: tuple[str, ...]  # none for any
    path: str | None
    service: str | None


def read_class(reader: JavaExpressions, owner: Owner) -> None:
    marks = owner.member.annotations
    client = marks.get("FeignClient")
    if not (client or "RestController" in marks or "Controller" in marks):
        return
    prefixes = _paths(reader, marks.get("RequestMapping"))
    for method in owner.methods:
        verbs, paths = _mapping(reader, method)
        if method.definition is None or not paths:
            continue
        if client:
            prefix, service = constant(reader, client, "path"), constant(reader, client, "name", "value")
            chains = word(verbs or "GET"), service, prefix or prefixes[0], paths[0]
            reader.use_from(
                method.definition, "route", reader.found_by("feign.route", method.node, *chains), method.node
            )
        else:
            for prefix, path in ((prefix, path) for prefix in prefixes for path in paths):
                reader.offer(_ROUTES, "", method.node, method.definition.chain, word(verbs), prefix, path)


def _paths(reader: JavaExpressions, mapping: Node | None) -> list[Chain]:
    return [reader.constant(node) for node in elements(reader, mapping, "value", "path")] or [word("")]


def _mapping(reader: JavaExpressions, method: Member) -> tuple[str, list[Chain]]:
    for name, annotation in method.annotations.items():
        if verb := _MAPPINGS.get(name):
            listed = [reader.text(node).rpartition(".")[2] for node in elements(reader, annotation, "method")]
            return " ".join(listed) if verb == "REQUEST" else verb, _paths(reader, annotation)
    return "", []


def route(evaluator: Evaluator, path: str, verb: Chain, service: Chain, prefix: Chain, rest: Chain) -> Linked:
    wanted = _joined(configured(evaluator, path, prefix), configured(evaluator, path, rest))
    name = (configured(evaluator, path, service) or "").lower()
    found = [
        served
        for served in evaluator.once(_routes)
        if wanted is not None and served.path == wanted and (not served.verbs or verb[1] in served.verbs)
    ]
    named = [served for served in found if served.service and served.service.lower() == name]
    found = named or [
        served for served in found if not (served.service and name) or "$" in served.service + name
    ]
    return Linked(tuple(served.method for served in found), len(found) == 1)


def _routes(evaluator: Evaluator) -> tuple[_Route, ...]:
    routes = []
    for path, (method, verbs, prefix, rest) in offered(evaluator, _ROUTES, ""):
        service, context = evaluator.once(_application, path[: path.find("src/") + 4])
        served = _joined(
            context or "", configured(evaluator, path, prefix), configured(evaluator, path, rest)
        )
        routes.append(_Route(Meaning(FUNCTION, path, method[1]), tuple(verbs[1].split()), served, service))
    return tuple(routes)


def _application(evaluator: Evaluator, folder: str) -> tuple[str | None, ...]:
    keys = ("spring.application.name", "server.servlet.context-path")
    return tuple(setting_text(evaluator, folder, key, within=folder) for key in keys)


def _joined(*parts: str | None) -> str | None:
    if None in parts:
        return None
    whole = "/".join(part.partition("?")[0] for part in parts if part)
    return "/".join(filter(None, _VARIABLE.sub("{}", whole).split("/")))

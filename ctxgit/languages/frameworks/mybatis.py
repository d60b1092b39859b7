"""A MyBatis mapper's method, to its XML statement and to the tables that its SQL touches."""

import re

from ctxgit.languages.base import Evaluator, Linked
from ctxgit.languages.frameworks.mapper_files import statements
from ctxgit.languages.frameworks.tables import table, touched
from ctxgit.languages.java_expressions import JavaExpressions
from ctxgit.languages.java_members import Owner
from ctxgit.languages.offers import link, word
from ctxgit.model import Chain

_WITH_SQL = ("Select", "Insert", "Update", "Delete")
_LITERAL = re.compile(r'"""(.*?)"""|"((?:[^"\\]|\\.)*)"', re.DOTALL)


def read_class(reader: JavaExpressions, owner: Owner) -> None:
    if owner.definition.kind != "interface":
        return
    for method in owner.methods:
        if method.has_value or method.definition is None:
            continue
        if annotation := next(filter(None, map(method.annotations.get, _WITH_SQL)), None):
            sql = " ".join(block or line for block, line in _LITERAL.findall(reader.text(annotation)))
            for name, _ in touched(sql):
                reader.use_from(method.definition, "table", link("tables.table", word(name)), method.node)
        else:
            for kind, function in (("statement", "mybatis.statement"), ("table", "mybatis.tables")):
                chain = link(function, word(owner.qualified), word(method.name))
                reader.use_from(method.definition, kind, chain, method.node)


def statement(evaluator: Evaluator, path: str, mapper: Chain, method: Chain) -> Linked:
    return Linked(tuple(value for value, _ in statements(evaluator, path, mapper[1], method[1])))


def tables(evaluator: Evaluator, path: str, mapper: Chain, method: Chain) -> Linked:
    names = [name for _, named in statements(evaluator, path, mapper[1], method[1]) for name in named]
    found = [table(evaluator, path, word(name)) for name in names]
    targets = tuple(target for linked in found for target in linked.targets)
    return Linked(targets, all(linked.certain for linked in found if linked.targets))

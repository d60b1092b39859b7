"""A JPA or MyBatis-Plus entity, to its table."""

import re

from ctxgit.languages.base import Evaluator, Linked
from ctxgit.languages.frameworks.tables import table
from ctxgit.languages.java_expressions import JavaExpressions
from ctxgit.languages.java_members import Owner, constant, text_of
from ctxgit.languages.offers import word
from ctxgit.model import Chain


def read_class(reader: JavaExpressions, owner: Owner) -> None:
    marks, node = owner.member.annotations, owner.member.node
    if "Entity" in marks or "TableName" in marks:
        name = constant(reader, marks.get("Table") or marks.get("TableName"), "name", "value")
        name = name or constant(reader, marks.get("Entity"), "name") or word(owner.member.name)
        reader.use_from(owner.definition, "table", reader.found_by("entities.stored_in", node, name), node)


def stored_in(evaluator: Evaluator, path: str, name: Chain) -> Linked:
    """By the name as it is, or as Spring's naming strategy spells it."""
    text = (text_of(evaluator, path, name) or "").strip('`\\"')
    found = table(evaluator, path, word(re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", text)))
    return found if found.targets else table(evaluator, path, word(text))

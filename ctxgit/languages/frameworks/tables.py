"""SQL files, whose `CREATE TABLE` statements are symbols, and the links that lead to them."""

import re
from collections.abc import Iterator

from ctxgit.languages.base import Evaluator, Language, Linked
from ctxgit.languages.frameworks.plain_symbols import SymbolList
from ctxgit.languages.offers import Offering, add_offer, offered
from ctxgit.model import CLASS, Bindings, Chain, Meaning, Syntax

_TABLES = "sql tables"
_NAME = r"""(?:[`"\[]?\w+[`"\]]?\.)?[`"\[]?(\w+)(?![\w$#{])[`"\]]?"""
_CREATE = re.compile(
    rf"^[ \t]*create\s+(?:\w+\s+){{0,2}}?table\s+(?:if\s+not\s+exists\s+)?{_NAME}", re.I | re.M
)
_END = re.compile(r"""'[^'\n]*'|--.*|(;|\n[ \t]*+(?=create\s|go\s*$)|\Z)""", re.I | re.M)
_NOT_CODE = re.compile(r"'[^'\n]*'|--.*|/\*(?s:.*?)(?:\*/|\Z)")
_AFTER = re.compile(rf"(?<!key )\b(?:from|join|into|update|table)\s+(?=(?:ignore\s+)?{_NAME})", re.I)
_NEXT = re.compile(rf"{_NAME}(?:\s+(?:as\s+)?\w+)?\s*,\s*(?={_NAME})", re.I)


def blanked(pattern: re.Pattern[str], text: str) -> str:
    """With spaces for what matches, so that offsets stay."""
    return pattern.sub(lambda match: " " * len(match[0]), text)


def touched(sql: str) -> Iterator[tuple[str, int]]:
    """The names that stand where a table's does, with their offsets."""
    sql = blanked(_NOT_CODE, sql)
    for match in _AFTER.finditer(sql):
        yield match[1].lower(), match.start(1)
        position = match.end()
        while match[0][0] in "fF" and (listed := _NEXT.match(sql, position)):
            yield listed[2].lower(), listed.start(2)
            position = listed.end()


def _read(text: str) -> Syntax:
    symbols = SymbolList(text)
    bindings: Bindings = {}
    last_line, position, is_comment = 0, 0, False
    for create in _CREATE.finditer(text):
        opened, closed = (text.rfind(mark, position, create.start()) for mark in ("/*", "*/"))
        position, is_comment = create.start(), is_comment if opened == closed else opened > closed
        line = symbols.line_at(position)
        if line > last_line and not is_comment:
            end = next(match for match in _END.finditer(text, create.end()) if match[1] is not None)
            last_line = symbols.line_at(end.start())
            index = symbols.add(create[1], "table", line, last_line)
            add_offer(bindings, _TABLES, create[1].lower(), (CLASS, symbols.symbols[index].id))
    return Syntax(symbols.symbols, bindings, [], {})


def table(evaluator: Evaluator, path: str, name: Chain) -> Linked:
    """Several scripts may create one table, each for another database."""
    found = offered(evaluator, _TABLES, name[1].lower(), near=path)
    return Linked(tuple(Meaning(CLASS, file, target[1]) for file, (target,) in found), len(found) == 1)


SQL = Language(_read, Offering())

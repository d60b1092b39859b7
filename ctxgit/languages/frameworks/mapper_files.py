"""MyBatis's XML mappers, whose statements are symbols. Other XML stays plain text."""

import re

from ctxgit.languages.base import Evaluator, Language, Linked, no_syntax
from ctxgit.languages.frameworks.plain_symbols import SymbolList
from ctxgit.languages.frameworks.tables import blanked, touched
from ctxgit.languages.offers import Offering, add_offer, link, offered, word
from ctxgit.model import FUNCTION, Bindings, Chain, Meaning, References, Syntax

_MAPPERS = "mybatis mappers"
_SHOWN_LINES = 12  # a statement's SQL is its signature, up to here
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_MAPPER = re.compile(r"""<mapper\s[^<>]*?\bnamespace\s*=\s*["']([\w.$-]+)""")
_ELEMENT = re.compile(
    r"""<(select|insert|update|delete|sql|resultMap)\s(?:[^<>]*?\s)?id\s*=\s*["']([\w.$-]+)[^<>]*>"""
)
_REFERENCE = re.compile(r"""\s(?:refid|resultMap|extends|select)\s*=\s*["']([\w.$-]+)["']""")
_MARKUP = re.compile(r"""</?[a-zA-Z](?:[^<>"']|"[^"]*"|'[^']*')*+>|<!\[CDATA\[|\]\]>""")


def _read(text: str) -> Syntax:
    code = blanked(_COMMENT, text) if "<mapper" in text else ""
    if not (mapper := _MAPPER.search(code)):
        return no_syntax()
    symbols, namespace, position = SymbolList(text), mapper[1].replace("$", "."), mapper.end()
    bindings: Bindings = {}
    references: References = {}
    add_offer(bindings, _MAPPERS, namespace)
    while element := _ELEMENT.search(code, position):
        tag, name, start = element[1], element[2], element.start()
        position = element.end() if element[0].endswith("/>") else code.find(f"</{tag}", start)
        position = len(code) if position < 0 else position
        line, is_statement = symbols.line_at(start), tag not in ("sql", "resultMap")
        kind, head_end = ("statement", line + _SHOWN_LINES) if is_statement else ("variable", line)
        body = code[start:position]
        index = symbols.add(name, kind, line, symbols.line_at(position), head_end=head_end, text=body)
        tables = [] if tag == "resultMap" else list(touched(blanked(_MARKUP, body)))
        row = (FUNCTION, symbols.symbols[index].id, *dict.fromkeys(table for table, _ in tables))
        key = _key(name, is_statement)
        bindings[key] = (*bindings.get(key, ()), row)
        uses = [(("table", link("tables.table", word(table))), offset) for table, offset in tables]
        uses += [
            (("use", link("mapper_files.part", word(namespace), word(named[1]))), named.start(1))
            for named in _REFERENCE.finditer(body)
        ]
        for reference, offset in uses:
            references.setdefault(reference, []).append((index, symbols.line_at(start + offset)))
    return Syntax(symbols.symbols, bindings, [], references)


def _key(name: str, is_statement: bool) -> str:
    return f"{'statement' if is_statement else 'part'} {name}"


def mappers(evaluator: Evaluator, namespace: str, path: str) -> tuple[str, ...]:
    return tuple(file for file, _ in offered(evaluator, _MAPPERS, namespace, near=path))


def statements(evaluator: Evaluator, path: str, namespace: str, name: str) -> list[tuple[Meaning, Chain]]:
    """Each with the tables that it names. There may be one for each kind of database."""
    return _bound(evaluator, path, namespace, _key(name, is_statement=True))


def _bound(evaluator: Evaluator, path: str, namespace: str, key: str) -> list[tuple[Meaning, Chain]]:
    return [
        (Meaning(FUNCTION, file, row[1]), row[2:])
        for file in evaluator.once(mappers, namespace, path)
        for row in evaluator.project.binding(file, key) or ()
    ]


def part(evaluator: Evaluator, path: str, namespace: Chain, reference: Chain) -> Linked:
    """A fragment of SQL, a result map or a nested query, of this mapper or another."""
    other, _, name = reference[1].rpartition(".")
    found = _bound(evaluator, path, other or namespace[1], _key(name, is_statement=False))
    found = found or statements(evaluator, path, other or namespace[1], name)
    return Linked(tuple(value for value, _ in found))


XML = Language(_read, Offering())

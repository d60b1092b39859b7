"""A type's fields and methods, by name. Fields are no symbols, so they are read from its text."""

import re
from collections.abc import Mapping, Sequence

from ctxgit.model import TYPE_KINDS, Symbol
from ctxgit.prompt.excerpts import doc_lines

_MOST_LINES = 600
_LONGEST_LINE = 200
_MODIFIERS = r"(?:(?:pub(?:\(\w+\))?|public|private|protected|readonly|declare|override|va[lr])\s+)*"
_NAME_FIRST = re.compile(rf"{_MODIFIERS}(\w+)(?:[?!]?:(?!:|$)|\s*=|,|\(.*\)[,;]$)")
_NAME_LAST = re.compile(r"(?!.*\bstatic\b)\w[\w\s<>\[\],.?*&:]*[\s*&$](\w+)\s*(?:;|=|\{ get)")
_BEFORE_ITS_TYPE = re.compile(r"(\w+)(?:\s+[\w*\[]|$)")
_ASSIGNED = re.compile(r"\s*(?:(?:self|this)\.|@)(\w+)\s*(?::|=(?!=))")
_ACCESSOR = re.compile(r"^(?:get|set|is)_?(?=\w)")


def field_names(lines: Sequence[str], symbols: Sequence[Symbol], index: int) -> list[str]:
    """Those that it declares, and then those that its constructor assigns."""
    owner = symbols[index]
    members = [symbol for symbol in symbols if symbol.parent == index]
    last = min(owner.end_line, owner.name_line + _MOST_LINES)
    first = owner.head_end + 1
    if owner.kind == "type":  # an alias has fields only if it spells out an object
        first = next((n + 1 for n in range(owner.name_line, last) if lines[n - 1].endswith("= {")), last + 1)
    own = set(range(first, last + 1)).difference(
        doc_lines(owner),
        *(range(member.first_line, member.end_line + 1) for member in members if member.line <= last),
    )
    rows = [
        row for number in sorted(own) if (row := lines[number - 1][:_LONGEST_LINE]).lstrip()[:1].isalpha()
    ]
    margin = min((len(row) - len(row.lstrip()) for row in rows if row[0].isspace()), default=0)
    patterns = [_NAME_FIRST, _NAME_LAST] + [_BEFORE_ITS_TYPE] * (owner.kind in ("struct", "enum"))
    found = [next(filter(None, (each.match(row, margin) for each in patterns)), None) for row in rows]
    for member in members:
        if member.kind == "constructor" or member.name.strip("_") == "init":
            found += map(_ASSIGNED.match, lines[member.head_end : member.end_line])
    names = [match[1] for match in found if match] + [each.name for each in members if _is_data(each)]
    return [name for name in dict.fromkeys(names) if name[0].isalpha()]


def by_use(
    fields: Sequence[str], symbols: Sequence[Symbol], index: int, users: Mapping[str, int]
) -> tuple[list[str], list[str]]:
    """The fields and the methods, the most used first. An accessor only counts towards its field."""
    prefix = f"{symbols[index].id}."
    spelled = {name.lower(): name for name in fields}
    field_uses = dict.fromkeys(fields, 0)
    method_uses: dict[str, int] = {}
    for symbol in symbols:
        is_member = symbol.parent == index or (symbol.parent < 0 and symbol.id.startswith(prefix))
        if is_member and symbol.kind not in ("constructor", *TYPE_KINDS) and symbol.name[:1].isalpha():
            field = spelled.get(_ACCESSOR.sub("", symbol.name).lower()) or spelled.get(symbol.name.lower())
            uses, name = (field_uses, field) if field else (method_uses, f"{symbol.name}()")
            uses[name] = uses.get(name, 0) + users.get(symbol.id, 0)
    return sorted(field_uses, key=lambda n: -field_uses[n]), sorted(
        method_uses, key=lambda n: -method_uses[n]
    )


def _is_data(symbol: Symbol) -> bool:
    return symbol.kind in ("field", "property", "variable", "constant")

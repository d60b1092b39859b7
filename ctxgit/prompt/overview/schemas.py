"""Tables and messages that the project defines, and the classes that map to tables."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from ctxgit.index.roles import DOC, SOURCE
from ctxgit.model import TYPE_KINDS
from ctxgit.prompt.overview.members import field_names
from ctxgit.prompt.overview.survey import Entry, Survey, group_of, listed, name_of
from ctxgit.text.secrets import mask_text
from ctxgit.text.terms import terms

_MOST_FILES = 200
_TABLE = re.compile(
    r"""(?im)^[ \t]*create\s+table\s+(?:if\s+not\s+exists\s+)?([\w.`"\[\]]+)\s*\(((?:[^;']+|'[^'\n]*'|')*)""",
)
_BLOCK = re.compile(r"(?m)^(?:model|message|type|input) +(\w+)[^{}\n]*\{([^{}]*)")
_NOT_COLUMNS = {"primary", "foreign", "unique", "key", "index", "constraint", "check", "fulltext", "like"}
_NUMBERED_FIELD = re.compile(r"(\w+) *= *\d")
_LEADING_FIELD = re.compile(r"(?m)^[ \t]*(\w+)")
_FIELDS = {
    ".prisma": _LEADING_FIELD,
    ".graphql": _LEADING_FIELD,
    ".gql": _LEADING_FIELD,
    ".proto": _NUMBERED_FIELD,
}
_CLUES = """Entity+persistence Entity+typeorm Document+springframework TableName ForeignKey CharField
    mapped_column SQLModel ApplicationRecord Eloquent DataAnnotations"""
_MAPPED = re.compile(
    r"@(?:Entity|Table|TableName|Document)\b|\[Table\(|\b(?:models|db)\.Model\b|\btable=True|__tablename__"
    r"|< ApplicationRecord|extends Model\b"
)
_OPENING_LINES = 2  # of a class's body, where it may name its table


def schemas(survey: Survey) -> Iterator[Entry]:
    return chain(_declared(survey), _mapped_classes(survey))


def _declared(survey: Survey) -> Iterator[Entry]:
    """Where a name is defined twice, as by migrations, the last path has it."""
    found: dict[str, tuple[str, list[str]]] = {}
    paths = [path for path in survey.view.sorted_paths if path.endswith((".sql", *_FIELDS))]
    paths = [path for path in paths if survey.view.rows[path].role in (SOURCE, DOC)]
    for path in paths[-_MOST_FILES:]:
        text = "\n".join(survey.view.lines(path))
        if fields := _FIELDS.get(path[path.rfind(".") :]):
            found |= {name: (path, fields.findall(body)) for name, body in _BLOCK.findall(text)}
        else:
            found |= {
                re.sub(r'[`"\[\]]', "", name): (path, _columns(body)) for name, body in _TABLE.findall(text)
            }
    wanted = {term for path in survey.near for term in terms(name_of(path).partition(".")[0])}
    # A table that others' columns are named after is central.
    references = Counter(
        column.removesuffix("_id")
        for _, columns in found.values()
        for column in columns
        if column.endswith("_id")
    )

    def rank(name: str) -> tuple[float, int, int]:
        words = name.split("_")
        forms = {"_".join(words[start:]).removesuffix(plural) for start in (0, 1) for plural in ("", "s")}
        own = set(terms(name))
        return (
            -len(wanted & own) / (len(own) + 1),
            -sum(references[form] for form in forms),
            -len(found[name][1]),
        )

    for name in sorted(found, key=rank):
        path, columns = found[name]
        yield Entry(mask_text(f"{name}({listed(columns, survey.detail + 2)})"), path)


def _columns(body: str) -> list[str]:
    body = re.sub(r"'[^'\n]*'|--.*", "", body)
    body = re.sub(r"\([^()]*\)", "", re.sub(r"\([^()]*\)", "", body)).partition(")")[0]
    firsts = (part.split(None, 1)[0] for part in body.split(",") if part.strip())
    return [word.strip('`"[]') for word in firsts if word.lower() not in _NOT_COLUMNS]


def _mapped_classes(survey: Survey) -> Iterator[Entry]:
    misses = 0
    for path in islice(survey.mentioning(_CLUES), _MOST_FILES):
        symbols = survey.view.symbols(path)
        misses += 1
        for index, symbol in enumerate(symbols):
            if symbol.kind in TYPE_KINDS:
                last = min(
                    max(symbol.head_end, symbol.doc[1] if symbol.doc else 0) + _OPENING_LINES, symbol.end_line
                )
                head = survey.view.lines(path)[symbol.line - 1 : last]
                if any(map(_MAPPED.search, head)):
                    misses = 0
                    fields = field_names(survey.view.lines(path), symbols, index)
                    yield Entry(
                        f"{name_of(path)}: {symbol.name}({listed(fields, survey.detail + 2)})",
                        group_of(path),
                    )
        if misses > survey.patience:
            return

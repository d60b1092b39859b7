"""A task's text as the terms, names and paths to look for."""

import re
from collections import Counter
from math import log
from typing import NamedTuple

from ctxgit.text.terms import terms

MAX_QUERY_LENGTH = 200_000
_FIRST_LINE_LENGTH = 300

_IDENTIFIER = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]{2,}")
_PATH_LIKE = re.compile(r"(?<![\w./-])[\w-]+(?:[./]+[\w-]+)+", re.ASCII)


class Query(NamedTuple):
    terms: dict[str, float]  # with a weight that grows slowly as the task repeats one
    first_line: frozenset[str]
    names: list[str]  # the first line's identifiers, in lower case
    paths: list[str]  # whatever could be a path or a dotted module name
    text: str


def parse_query(text: str) -> Query:
    text = text.strip()[:MAX_QUERY_LENGTH]
    first_line = text.partition("\n")[0][:_FIRST_LINE_LENGTH]
    return Query(
        {term: 1 + log(count) for term, count in Counter(terms(text)).items()},
        frozenset(terms(first_line)),
        sorted({name.lower() for name in _IDENTIFIER.findall(first_line)}),
        sorted(set(_PATH_LIKE.findall(text.replace("\\", "/")))),
        text,
    )

"""Finds the expression that is given to a secret-like name, and the secrets that it may evaluate to."""

from collections.abc import Iterator, Sequence

from ctxgit.text.secrets.expressions import OPENERS, Term, read_expression, split
from ctxgit.text.secrets.judging import is_secret
from ctxgit.text.secrets.outcomes import outcomes
from ctxgit.text.secrets.scanning import LOOK_BACK, Key, LineSpan, compiled

_TARGET = r"[*$@]?[\w.]++(?:\[[^\[\]]{0,40}\])?"
_TARGETS_BEFORE = rf"(?:^|[;{{]|\b(?:if|var|let|const|val|local|my) )\s*+[(\[]?((?:{_TARGET}, *+)*+)[$@]?$"
_TARGETS_AFTER = rf"((?:, *+{_TARGET}){{0,12}}+)[)\]]?(?: string)? *+:?=(?![=>])"


def parallel_value(key: Key, lines: Sequence[str], number: int) -> Sequence[Term] | None:
    """The name's own share of `user, password = a, b`, or None if this is no such statement."""
    if not (key.line.startswith(",", key.end) or key.before.rstrip(" $@").endswith(",")):
        return None
    after = compiled(_TARGETS_AFTER).match(key.line, key.end)
    before = after and len(key.before) < LOOK_BACK and compiled(_TARGETS_BEFORE).search(key.before)
    if not after or not before:
        return None
    terms = read_expression(lines, number, after.end(), commas=True)
    is_declaration = key.line.endswith(";") and not compiled(r"[(\[]").search(before[0])
    if is_declaration or (terms and terms[-1].text == "="):
        return None  # `let user, password = a, host;` and `user, password=a, host=b` give it `a`
    if len(terms) == 1 and terms[0].text in OPENERS:
        terms = list(terms[0].inner)
    values = split(terms, (",",))
    place = before[1].count(",")
    if len(values) == place + 1 + after[1].count(","):
        return values[place]
    return values[0] if values and not place else None  # `password, err := ...`


def secrets_in(key: Key, terms: Sequence[Term], lines: Sequence[str]) -> Iterator[LineSpan]:
    for value in split(terms, (",",)):
        for number, (start, end) in outcomes(value, lines):
            if is_secret(key, lines[number][start:end], "code"):
                yield number, (start, end)

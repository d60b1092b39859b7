"""Reads one expression into words, literals and brackets, by the rules that most languages share."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from ctxgit.text.secrets.scanning import VALUE_REACH, LineSpan, compiled


class Term(NamedTuple):
    text: str  # a word, a sign or an opening bracket; a quote for any literal
    literal: LineSpan | None = None
    inner: Sequence["Term"] = ()


QUOTE = '"'
OPENERS = ("(", "[", "{")
_TERM = (
    r"\s*+(?:(?:#|//)(?:\s.*|$)|/\*.{0,200}?\*/|$"
    r"|(?P<prefix>[bBrRuUfF@$]{0,2})(?P<quote>\"\"\"|'''|[\"'`])"
    r"(?P<value>(?:(?!(?P=quote))(?:\\.|.))*+)(?P<end>(?P=quote))?"
    r"|(?P<text>[\w$]++|\|\||&&|\?[?:]|\?(?=\.)\.|[=!]==?|[<>]=|[=-]>|::|.))"
)
_JOINERS = ("||", "??", "?:", "?", ":", "&&", ".", "?.", "+", "else")
# Names within the expression are read again, so these bounds keep a long line linear.
_MOST_TERMS = 400
_DEEPEST = 6


def read_expression(lines: Sequence[str], number: int, at: int, *, commas: bool) -> list[Term]:
    """The expression that starts at a column. With `commas`, it goes on past a comma.

    If it runs into another assignment, that `=` is its last term.
    """
    top: list[Term] = []
    stack = [top]
    last = min(len(lines) - 1, number + VALUE_REACH)
    pattern = compiled(_TERM)
    branches = 0
    for _ in range(_MOST_TERMS):
        line = lines[number]
        match = pattern.match(line, at)
        if not match or (match["quote"] and not match["end"]):
            break
        at, text = match.end(), match["text"]
        if match["quote"]:
            is_template = "{" in match["value"] and match["prefix"].strip("bBrRuU@")
            stack[-1].append(Term(QUOTE, None if is_template else (number, match.span("value"))))
        elif text in OPENERS:
            if len(stack) > _DEEPEST:
                break
            inner: list[Term] = []
            stack[-1].append(Term(text, None, inner))
            stack.append(inner)
        elif text in (")", "]", "}"):
            stack.pop()
            if not stack:
                break
        elif text and text != "\\":
            if len(stack) == 1:
                branches += (text == "?") - (text == ":")
                if branches < 0 or text == ";" or (text == "," and not commas):
                    break
            stack[-1].append(Term(text))
            if text == "=" and len(stack) == 1:
                break
        elif at == len(line):
            if number == last or not (text or len(stack) > 1 or _goes_on(top, lines[number + 1])):
                break
            number, at = number + 1, 0
    return top


def _goes_on(terms: Sequence[Term], below: str) -> bool:
    return not terms or terms[-1].text in _JOINERS or below.lstrip().startswith(_JOINERS[:-2])


def split(terms: Sequence[Term], signs: Container[str]) -> list[Sequence[Term]]:
    """The non-empty parts between signs."""
    cuts = [index for index, term in enumerate(terms) if term.text in signs]
    bounds = zip([-1, *cuts], [*cuts, len(terms)], strict=True)
    return [terms[start + 1 : end] for start, end in bounds if end > start + 1]

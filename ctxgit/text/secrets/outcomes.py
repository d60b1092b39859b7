"""The literals that an expression may evaluate to, as opposed to its look-up keys and conditions."""

from collections.abc import Iterator, Sequence

from ctxgit.text.secrets.expressions import OPENERS, QUOTE, Term, split
from ctxgit.text.secrets.judging import NAME_END
from ctxgit.text.secrets.scanning import LineSpan, compiled, word_set

# Calls, in lower case and without underscores, by which arguments can be their result.
_FIRST_ARGUMENT = """string str byte bytes bytearray from valueof secret secretstr secretbytes some ofnullable
encode decode b64decode atob btoa decodestring fromhex secretkeyspec getbytes freeze"""
_ANY_ARGUMENT = """of aslist listof setof arrayof mutablelistof list set tuple frozenset array or orelse
orelseget getorelse unwrapor unwraporelse default coalesce firstnonnull requirenonnullelse defaultifblank
defaultifempty defaultstring"""
_LOOK_UP = (
    r"get(?:property|string|str|value|setting|config|option|attr)?|pop|fetch|setdefault|config|optstring"
    r"|(?:get|read|lookup)?env(?:or|var|str|string)?|\w+(?:or|with)default"
)
# Methods that leave a value what it was.
_CONVERSIONS = """encode decode tochararray getbytes tobytearray tostring toowned into asbytes tovec strip
trim split freeze unwrap"""
_NO_VALUE = "== != === !== <= >= in is instanceof function"


def outcomes(terms: Sequence[Term], lines: Sequence[str]) -> Iterator[LineSpan]:
    if any(term.text in ("=>", "->", "lambda", "for") for term in terms):
        return
    for branch in _branches(terms):
        for choice in split(branch, ("or", "||", "??", "?:")):
            for operand in split(choice, ("and", "&&"))[-1:]:
                if word_set(_NO_VALUE).isdisjoint(term.text for term in operand):
                    yield from _operand(operand, lines)


def _branches(terms: Sequence[Term]) -> Iterator[Sequence[Term]]:
    """Leaves out the conditions of `c ? a : b`, `a if c else b`, `if (c) a else b` and `if c { a }`."""
    for part in split(terms, (":", "else")):
        texts = [term.text for term in part]
        if "?" in texts:
            yield part[len(texts) - texts[::-1].index("?") :]
        elif texts[0] == "if":
            yield part[-1:] if texts[-1] == "{" else part[2:]
        else:
            yield part[: texts.index("if")] if "if" in texts else part


def _operand(terms: Sequence[Term], lines: Sequence[str]) -> Iterator[LineSpan]:
    receiver, *links = split(terms, (".", "?.", "::", "as")) or [()]
    if receiver and all(_spelling(link[0]) in word_set(_CONVERSIONS) or len(link) == 1 for link in links):
        texts = [term.text for term in receiver]
        if set(texts) <= {QUOTE, "+"}:
            yield from (term.literal for term in receiver if term.literal)
        elif _is_collection(texts):
            for element in split(receiver[-1].inner, (",",)):
                if not _is_entry(element):
                    yield from outcomes(element, lines)
    owner = ""
    for link in (receiver, *links):
        for index in range(1, len(link)):
            if link[index].text == "(" and link[index].inner:
                callee = _spelling(link[index - 1])
                arguments = split(link[index].inner, (",",))
                for argument in _results(owner, callee, arguments, lines):
                    yield from outcomes(argument, lines)
        owner = link[-1].text if link else ""


def _spelling(term: Term) -> str:
    return term.text.lower().replace("_", "")


def _is_collection(texts: list[str]) -> bool:
    """Bare brackets, `[]string{}`, `new String[]{}` or `vec![]`, but no call or subscript."""
    if texts[-1] == "{":
        return len(texts) == 1 or "[" in texts
    return texts[-1] in OPENERS and texts[:-1] in ([], ["&"], ["vec", "!"])


def _is_entry(element: Sequence[Term]) -> bool:
    """A mapping's entry or a keyword argument, which has a name of its own."""
    return len(element) > 1 and element[1].text in (":", "=")


def _results(
    owner: str, callee: str, arguments: list[Sequence[Term]], lines: Sequence[str]
) -> Iterator[Sequence[Term]]:
    """The arguments that a call may hand back."""
    plain = []
    for argument in arguments:
        if not _is_entry(argument):
            plain.append(argument)
        elif _spelling(argument[0]) in ("default", "defaultvalue", "fallback"):
            yield argument[2:]
    if owner == "env" or compiled(_LOOK_UP).fullmatch(callee):
        takes_object = callee == "getattr" or owner == "_"
        if len(plain) > 1 + takes_object and not (callee == "get" and _is_section_and_option(plain, lines)):
            yield plain[-1]
    elif callee in word_set(_ANY_ARGUMENT):
        for argument in plain:
            yield from split(argument, ("->", "=>", "|", "||"))[-1:] if "else" in callee else [argument]
    elif callee in word_set(_FIRST_ARGUMENT):
        yield from (first for first in plain[:1] if not compiled(_ENCODING).fullmatch(_text(first, lines)))


_ENCODING = r"(?i)utf[-_]?\d+[\w-]*|(?:us-)?ascii|latin[-_]?1|iso[-_\d]+|cp\d+|gb[k\d]+|base64|hex|idna"


def _is_section_and_option(arguments: list[Sequence[Term]], lines: Sequence[str]) -> bool:
    """In `parser.get("db", "admin_password")` the second argument is a look-up key too."""
    section, option = _text(arguments[0], lines), _text(arguments[-1], lines)
    named = compiled(rf"(?:{NAME_END}|pw)$")
    return (
        not section.isupper()
        and not named.search(section.lower())
        and compiled(r"[A-Za-z_]+").fullmatch(option) is not None
        and named.search(option.lower()) is not None
    )


def _text(argument: Sequence[Term], lines: Sequence[str]) -> str:
    if not argument[0].literal:
        return argument[0].text
    number, (start, end) = argument[0].literal
    return lines[number][start : min(end, start + 100)]

"""Secrets known by the name that they are given to."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ctxgit.text.secrets.assignments import parallel_value, secrets_in
from ctxgit.text.secrets.expressions import Term, read_expression
from ctxgit.text.secrets.judging import (
    NAME_OR_PLURAL_END,
    SETTERS,
    is_no_word,
    is_secret,
    name_words,
    secret_spans,
    strength_of,
)
from ctxgit.text.secrets.scanning import (
    LOOK_BACK,
    VALUE_REACH,
    Key,
    LineSpan,
    Span,
    Syntax,
    compiled,
    lines_with,
    word_set,
)

_NAME_HINTS = ("pass", "pwd", "secret", "token", "key", "credential", "auth", "密", "钥", "口令", "令牌")
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_OPEN_ENDS = ("=", ":", "(", "\\", '"""', "'''", "`")
_OPERATOR = (
    r"(?P<close>\\?[\"'`]\]?|\[\d*\]|\*\*)?(?:"
    r"(?:\??: ?[\w&][\w&'\[\]<>|.? ]{0,40}?| string)(?P<typed> ?= *)(?=[a-z]?[\"'`(]|$)"
    r"|\s*(?P<sign>[=!]==?|=>|[:?]?=|[:：](?:\*\*)?|\|\||\?\?|[(,>]|是|为|(?:is|to|or) )\s*"
    r"|\s+)"
)
_QUOTED = (
    r"(?:(?:\[\]byte|Secret\w{0,6}|Buffer\.from|String::from|new String)?\( *)?(?:[bru]|@|(?P<format>f))?"
    r"(?P<quote>\"\"\"|'''|\\?[\"'`“])(?P<value>(?:(?!(?P=quote))(?:\\.|[^”]))*+)(?P<end>(?P=quote)|”)?"
)


def named_values(lines: Sequence[str], start: int, end: int, syntax: Syntax) -> Iterator[LineSpan]:
    for number in lines_with(_NAME_HINTS, lines, start - VALUE_REACH, end):
        line = lines[number]
        lower = line.lower()
        if len(lower) != len(line):
            lower = line.replace("İ", "I").lower()  # the one letter that grows, and would shift every span
        position = 0
        while word := compiled(NAME_OR_PLURAL_END).search(lower, position):
            position = word.end()
            name = _name_ending_at(line, word.end())
            plural = word["plural"]
            strength = strength_of(name[: -len(plural)], "code") if plural else strength_of(name, syntax)
            if strength is None or (plural and syntax == "translation"):
                continue
            start_of_name = word.end() - len(name)
            before = line[max(0, start_of_name - LOOK_BACK) : start_of_name]
            key = Key(line, name, word.end(), before, strength, syntax)
            if (share := parallel_value(key, lines, number)) is not None:
                yield from secrets_in(key, share, lines)
                continue
            if terms := _expression(key, lines, number, is_plural=bool(plural)):
                yield from secrets_in(key, terms, lines)
            if plural:
                continue  # `max_tokens: 4096` and `secrets: inherit` hold none
            spans, position = _value_on_line(key, lower)
            yield from ((number, span) for span in spans)
            if len(line) - word.end() < 60 and _may_continue(lower[word.end() :].strip()):
                yield from _value_below(key, lower, lines[number + 1 : number + 1 + VALUE_REACH], number + 1)


def _name_ending_at(line: str, end: int) -> str:
    head = line[max(0, end - 80) : end]
    if not head[-1].isascii():
        return head[-2:]
    name = head[len(head.rstrip(_NAME_CHARACTERS)) :]
    # Prose writes "API key" as two words.
    spaced = head[-len(name) - 7 :].lower().endswith(("api key", "access key", "secret key"))
    return head[len(head[:-4].rstrip(_NAME_CHARACTERS)) :] if spaced else name


_GIVES = (
    r"(?P<close>[\"'`]\]?|\[\d*\])?(?:"
    r"(?:\??: ?[\w&](?:[\w&<>|.? ]|\[[\w\[\], .|]{0,40}\]){0,40}?| (?:\[\])?(?:string|byte))?"
    r" *+(?:\|\||\?\?|:)?=(?![=>])|(?(close) *=>|(?!))| *(?P<sign>:(?!:)|[(,]))"
    r"(?! *+[\w.]*+(?:\(\))?[;)])"  # most values are plain variables
)
_BLOCK_HEAD = r"\b(?:if|elif|while|for|with|class|lambda) [^({]*$"


def _expression(key: Key, lines: Sequence[str], number: int, *, is_plural: bool) -> Sequence[Term]:
    """What is assigned or passed to the name, if anything."""
    gives = compiled(_GIVES).match(key.line, key.end)
    if not gives:
        return ()
    sign = gives["sign"]
    if sign and not _assigns(key, sign, bool(gives["close"])):
        return ()
    if sign == ":" and not gives["close"] and compiled(_BLOCK_HEAD).search(key.before):
        return ()
    if not gives["close"] and _in_string(key.before, "\"'`"):
        return ()
    if key.syntax != "code" and not compiled(r"\s*\S").match(key.line, gives.end()):
        return ()  # an empty setting, which the next line doesn't continue
    is_tuple = is_plural and not sign and _starts_line(key.before) and key.line.startswith(" =", key.end)
    return read_expression(lines, number, gives.end(), commas=is_tuple)


def _value_on_line(key: Key, lower: str) -> tuple[list[Span], int]:
    """The secret that follows a name, if any, and where the search for names goes on."""
    operator = compiled(_OPERATOR).match(lower, key.end)
    if not operator:
        return [], key.end
    line, at = key.line, operator.end()
    sign = "=" if operator["typed"] else (operator["sign"] or "").strip("* ")
    if operator["close"] or sign == ">":
        paired = compiled(_PAIRED_VALUE).match(line, key.end)
        if paired and compiled(_PAIRED_NAME).search(key.before[-20:]):
            return secret_spans(key, *paired.span(paired.lastindex or 0), "config"), paired.end()
    if sign == ">":
        element = compiled(r"(?:<!\[CDATA\[)?([^<>]*?)(?:\]\]>)?</").match(line, at)
        is_tag = element and key.before.endswith(("<", ":")) and key.syntax != "code"
        return (secret_spans(key, *element.span(1), "prose") if element and is_tag else []), at
    if not _assigns(key, sign, bool(operator["close"])):
        return [], key.end
    if quoted := compiled(_QUOTED).match(line, at):
        if (quoted["format"] and "{" in quoted["value"]) or _closes_string(key, quoted, operator):
            return [], at
        if sign in ("=", ":=", ":") and compiled(_STARTS_CONDITION).match(line, quoted.end()):
            return [], at
        spans = secret_spans(key, *quoted.span("value"), "config" if key.syntax == "config" else "code")
        return spans, quoted.end() if spans else at
    return _bare_value(key, sign, at)


_STARTS_CONDITION = r" *(?:[=!]==? |\.equals\w*\()"
# `name="password" value="x"`, `"name": "DB_PASSWORD", "value": "x"` and their XML forms.
_PAIRED_NAME = r"(?i)(?:name|key)[\"']?\s*[=:>]\s*[\"']?$"
_PAIRED_VALUE = (
    r"[\"'](?:,?\s*[\"']?[vV]alue[\"']?\s*[=:]\s*[\"']([^\"']*)"
    r"|>(?:<value>)?([^<>]+)</(?:prop|entry|value))"
)


def _assigns(key: Key, sign: str, quoted_name: bool) -> bool:
    """Whether what follows `sign` is the name's value."""
    if sign == "(":
        own = name_words(key.name.rpartition(".")[2])
        is_class = key.name[0].isupper()
        builders = "password apikey accesskey secretkey clientsecret accesstoken"
        return bool(own) and (
            own[0] in word_set(SETTERS) or ("".join(own) in word_set(builders) and not is_class)
        )
    if sign == ",":
        caller = r"(?i)(?:set|put|add|get|env|define|header|property|default|fetch)\w{0,12}\( ?[\"']$"
        return quoted_name and compiled(caller).search(key.before[-30:]) is not None
    if sign == ":":
        return not key.before.rstrip("\"'").endswith(("? ", "case "))
    if not sign:
        command = key.before.endswith(("ENV ", "define ")) or key.name.startswith("--")
        is_sql = key.name == "PASSWORD" and key.line.startswith("'", key.end + 1)
        is_directive = key.syntax == "config" and key.name in ("requirepass", "masterauth", "password")
        return not quoted_name and (command or is_sql or (is_directive and "#" not in key.before))
    return True


def _in_string(before: str, quotes: Iterable[str]) -> bool:
    if "'" in before:
        before = compiled(r"(?<=\w)'(?=[a-z]{1,2} )").sub("", before)  # the apostrophe of "it's"
    return any(before.count(quote) % 2 for quote in quotes)


def _closes_string(key: Key, quoted: re.Match[str], operator: re.Match[str]) -> bool:
    """In `"password: " + name + "!"` the quote after the name ends a string."""
    quote = quoted["quote"]
    return not quoted["end"] or (not operator["close"] and _in_string(key.before, [quote]))


def _bare_value(key: Key, sign: str, at: int) -> tuple[list[Span], int]:
    """An unquoted value, which needs more evidence: most are variables, types or the next word."""
    line, before = key.line, key.before
    if sign not in ("=", ":", "：", ":=", "?=", "is", "to", "是", "为", "") or before.endswith("$"):
        return [], at
    if before.endswith("${"):
        default = run(r"[-=]?([^{}\"'\s]*)", line, at)
        is_default = sign in (":", ":=") and not default[1].startswith(("?", "+"))
        return (secret_spans(key, *default.span(1), "config") if is_default else []), default.end()
    is_entry = sign in ("=", ":", "：", ":=", "?=") and _starts_line(before)
    if key.syntax == "config" and is_entry and "#" not in before:
        if compiled(r"[*!][A-Za-z][a-zA-Z_:-]*(?:\s|$)|&[\w-]+\s*$").match(line, at):
            return [], at  # a YAML alias, tag or anchor
        # In a shell, a space ends the value of `NAME=value`; elsewhere the line or a comment does.
        more = "" if sign == "=" and key.name.isupper() else r"(?: ++[^\s#;\\&|=]++(?!\S))*+"
        rest = run(rf"(?:&\w+ +|!!\w+ +)?(\S*+{more})", line, at)
        return secret_spans(key, *rest.span(1), "config"), at if "${" in rest[1] else rest.end()
    in_comment = any(mark in before for mark in ("# ", "// ", "-- ")) or before.lstrip().startswith("*")
    if key.syntax == "code" and not in_comment and not _in_string(before, "\"'`"):
        pin = compiled(r"\d{5,}(?=[;,)]|\s*$)").match(line, at) if line[at : at + 1].isdigit() else None
        return (secret_spans(key, *pin.span(), "code") if pin else []), at
    if compiled(r"[\w.]++[(\[]|[a-z_]++(?:\.[A-Za-z_]\w*+)++(?![^\s,;)])").match(line, at):
        return [], at  # a call or an attribute
    word = run(r"[!#-%(-+\--:=?-_a-~]*", line, at)  # printable ASCII but for quotes and & , ; < >
    value = word[0] if word[0].startswith(("$", "{", "[", "%")) else word[0].rstrip(".)]}\\")
    # `NAME=value` in a command, a query string or a connection string.
    is_setting = (sign, at) == ("=", key.end + 1) and (
        key.name.isupper()
        or key.name.startswith("-")
        or before.endswith((";", "?", "&"))
        or "host=" in before
    )
    if is_setting or (key.syntax == "config" and not in_comment and at == key.end + 1 and sign in ("=", "")):
        return secret_spans(key, at, at + len(value), "config"), word.end()
    fills_line = is_entry and key.syntax != "code" and line[word.end() : word.end() + 3].strip() in ("", "#")
    is_secret = (fills_line and value.isalpha() and value.islower()) or is_no_word(value)
    return (secret_spans(key, at, at + len(value), "prose") if is_secret else []), word.end()


def run(pattern: str, line: str, at: int) -> re.Match[str]:
    """Matches a pattern that accepts the empty string."""
    match = compiled(pattern).match(line, at)
    assert match
    return match


def _starts_line(before: str) -> bool:
    return len(before) < LOOK_BACK and before.strip(" \t-+#") in ("", "export", "ENV", "ARG", "set")


def _may_continue(tail: str) -> bool:
    return tail in _NAME_TAILS or tail.endswith(_OPEN_ENDS)


# What follows the name where a `name` line is paired with a `value` line.
_NAME_TAILS = ("", '"', "'", '",', '">', "</name>")


def _value_below(key: Key, lower: str, below: Sequence[str], first: int) -> Iterator[LineSpan]:
    tail = lower[key.end :].strip()
    if tail in _NAME_TAILS:
        if below and key.before.strip() and compiled(_PAIRED_NAME).search(key.before[-20:]):
            match = compiled(
                r"[\s+-]*+(?:\"?[vV]alue\"?[:=]\s*+|<value>)(?:\"([^\"]*)|'([^']*)|([^\s<]+))"
            ).match(below[0])
            if match and is_secret(key, match[match.lastindex or 0], "config"):
                yield first, match.span(match.lastindex or 0)
        return
    opener = compiled(r"[\"']?\]?(?:: ?[\w\[\]]+)? ?(?::?=|:|(\())\s*(?:[(\\]|(\"\"\"|'''|`)\\?)?").fullmatch(
        tail
    )
    if not opener or (opener[1] and not _assigns(key, "(", False)):
        return
    if tail == ":" and key.syntax == "code" and compiled(_BLOCK_HEAD).search(key.before):
        return
    for number, line in enumerate(below, first):
        if opener[2]:
            match = compiled(r"\s*+([^\s\"'`]++)(?:\s*$|[\"'`])").match(line)
        else:
            match = compiled(r"[\s+]*+[bru]?[\"']([^\"']*+)[\"'][\s+\\,;)]*+(?:$|#|//)").match(line)
        if not match or (number == first and not is_secret(key, match[1], "code")):
            return
        yield number, match.span(1)
        if line[match.end(1) :].strip(" +\\\r") not in (("",) if opener[2] else ('"', "'")):
            return

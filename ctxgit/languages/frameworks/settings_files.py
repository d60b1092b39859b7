"""Spring's YAML and properties files, whose keys are symbols. Other such files stay plain text."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ctxgit.languages.base import Evaluator, Language, no_syntax
from ctxgit.languages.frameworks.plain_symbols import SymbolList
from ctxgit.languages.offers import Offering, add_offer, offered, word
from ctxgit.model import VARIABLE, Bindings, Chain, Meaning, Meanings, Syntax

_SETTINGS = "spring settings"
_MAX_APPLICATIONS = 4
_MAX_LINES = 3000
_OF_SPRING = re.compile(r"^(?:spring|mybatis|mybatis-plus|management|eureka|feign)[.:]|^server\.port", re.M)
_YAML_KEY = re.compile(r"""( *)["']?([\w.\[\]-]+)["']? *:(?: +(.*)|$)""")
_PROPERTY = re.compile(r"\s*([\w.\[\]-]+)\s*[=:]\s*(.*)")
# Only these values are kept: links compare them, and others may be secrets.
_NAMING = re.compile(r"(?:name|queue|exchange|routingkey|path|prefix)$")


class _Key(NamedTuple):
    name: str  # dotted, from the top
    depth: int
    line: int
    end_line: int
    value: str


def _yaml_keys(lines: list[str]) -> Iterator[_Key]:
    """What a list or a block of text holds counts as its key's value."""
    keys: list[_Key] = []
    opened: list[tuple[int, int]] = []  # (indentation, index among the keys)
    inside = -1  # the indentation beyond which lines belong to a value
    for number, line in enumerate(lines, 1):
        code = line.strip()
        if not code or code[0] == "#":
            continue
        indent = len(line) - len(line.lstrip())
        key = _YAML_KEY.match(line.rstrip()) if inside < 0 or indent <= inside else None
        if code.startswith("---"):
            opened, inside = [], -1
        elif key:
            opened = [entry for entry in opened if entry[0] < indent]
            name = f"{keys[opened[-1][1]].name}.{key[2]}" if opened else key[2]
            value = re.sub(r"(?:^| )#.*", "", key[3] or "").strip()
            keys.append(_Key(name, len(opened), number, number, value))
            opened.append((indent, len(keys) - 1))
            inside = indent if value and value[0] != "&" else -1
        elif inside < 0:
            inside = indent
        for _, index in opened:
            keys[index] = keys[index]._replace(end_line=number)
    return iter(keys)


def _property_keys(lines: list[str]) -> Iterator[_Key]:
    number = 0
    while number < len(lines):
        key, first = _PROPERTY.match(lines[number]), number + 1
        number += 1
        while key and lines[number - 1].endswith("\\") and number < len(lines):
            number += 1
        if key:
            yield _Key(key[1], 0, first, number, key[2].strip())


def _read(find_keys: Callable[[list[str]], Iterator[_Key]], is_known: bool, text: str) -> Syntax:
    if not (is_known or _OF_SPRING.search(text)) or text.count("\n") > _MAX_LINES:
        return no_syntax()
    symbols, parents = SymbolList(text), [-1]
    bindings: Bindings = {}
    for key in find_keys(symbols.lines):
        del parents[key.depth + 1 :]
        index = symbols.add(key.name, "variable", key.line, key.end_line, parent=parents[-1])
        parents.append(index)
        name, target = _relaxed(key.name), (VARIABLE, symbols.symbols[index].id)
        value = word(key.value.strip("\"'")) if _NAMING.search(name) and key.value.isprintable() else ()
        add_offer(bindings, _SETTINGS, name, target, value)
        # `a.b.c=1` is also all that there is to show for `a.b`.
        above = _relaxed(symbols.symbols[parents[-2]].id.partition("#")[0]) if key.depth else ""
        while len(name := name.rpartition(".")[0]) > len(above):
            add_offer(bindings, _SETTINGS, name, target, ())
    return Syntax(symbols.symbols, bindings, [], {})


def _relaxed(key: str) -> str:
    """Spring binds `max-size`, `max_size` and `maxSize` alike."""
    return re.sub(r"[-_]|\[\d+\]", "", key).lower()


def _offered(evaluator: Evaluator, path: str, key: str) -> list[tuple[str, tuple[Chain, ...]]]:
    """The files of the nearest part of the build, in every profile."""
    return offered(evaluator, _SETTINGS, _relaxed(key), near=path)


def setting(evaluator: Evaluator, path: str, key: str) -> Meanings:
    """A library that many applications set up has no file that is its own."""
    found = _offered(evaluator, path, key)
    if len({file.rpartition("/")[0] for file, _ in found}) > _MAX_APPLICATIONS:
        return ()
    return tuple(Meaning(VARIABLE, file, target[1]) for file, (target, _) in found)


def setting_text(evaluator: Evaluator, path: str, key: str, within: str = "") -> str | None:
    found = _offered(evaluator, path, key)
    texts = {value[1] for file, (_, value) in found if value and file.startswith(within)}
    return texts.pop() if len(texts) == 1 else None


YAML = Language(partial(_read, _yaml_keys, False), Offering())
PROPERTIES = Language(partial(_read, _property_keys, False), Offering())
SPRING_YAML = Language(partial(_read, _yaml_keys, True), Offering())
SPRING_PROPERTIES = Language(partial(_read, _property_keys, True), Offering())

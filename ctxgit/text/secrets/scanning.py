"""What the searches for secrets share: their types, a quick filter of lines, and kinds of file."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

MASK = "[masked-secret]"

# An unquoted word is a variable in code, a value in config, and either one in prose.
Syntax = Literal["code", "config", "prose", "translation"]
# Any literal given to a strong name is a secret. A weak name needs a literal that looks random.
Strength = Literal["strong", "weak"]
Span = tuple[int, int]
LineSpan = tuple[int, Span]


class Key(NamedTuple):
    """A secret-like name, where a line mentions it."""

    line: str
    name: str
    end: int
    before: str  # the text that precedes the name, up to LOOK_BACK characters
    strength: Strength
    syntax: Syntax


LOOK_BACK = 200
# How many lines below itself a line can mark as secret. Bounded, so that cost follows the range.
BLOCK_REACH = 400
VALUE_REACH = 12


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


@cache
def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def lines_with(hints: Sequence[str], lines: Sequence[str], start: int, end: int) -> list[int]:
    """The numbers of the lines that hold one of the lower-case hints, in any case."""
    start = max(start, 0)
    text = "\n".join(lines[start:end]).lower()
    numbers = set()
    for hint in hints:
        if hint in text:
            number, position = start, 0
            while (hit := text.find(hint, position)) >= 0:
                number += text.count("\n", position, hit)
                numbers.add(number)
                if (position := text.find("\n", hit)) < 0:
                    break
    return sorted(numbers)


_CODE = """py pyi pyx js jsx mjs cjs ts tsx mts cts vue svelte astro java kt kts scala groovy gradle go rs c h
cc cpp cxx hpp hh m mm cs fs vb swift dart rb php pl pm lua r jl ex exs erl hs ml clj zig nim sql proto
graphql tf hcl nix css scss less html htm jsp json jsonc json5 ipynb toml ps1"""
_CONFIG = """yml yaml properties env envrc ini cfg conf cnf config sh bash zsh fish bat cmd mk service
dockerfile containerfile makefile npmrc yarnrc pypirc netrc credentials"""
_TRANSLATIONS = "i18n l10n locale locales lang langs translations messages po pot"


@lru_cache(maxsize=1024)
def syntax_of(path: str) -> Syntax:
    *folders, name = path.lower().split("/")
    parts = name.split(".")
    if parts[-1] in word_set("json yml yaml properties js ts po pot php") and not word_set(
        _TRANSLATIONS
    ).isdisjoint((*folders, parts[0].partition("_")[0], parts[-1])):
        return "translation"
    if len(parts) > 1 and parts[-1] in word_set(_CODE):
        return "code"
    if parts[-1] in word_set("md rst txt") or word_set(_CONFIG).isdisjoint(parts):
        return "prose"
    return "config"

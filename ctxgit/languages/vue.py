"""The script blocks of a Vue single-file component."""

import re

from ctxgit.languages import language_name, load_language
from ctxgit.languages.base import Language
from ctxgit.languages.javascript_modules import JavaScriptModules
from ctxgit.model import Syntax

# Comments are matched too, so that a block inside one is passed over.
_OPENING = re.compile(
    r"""<!--.*?(?:-->|\Z)|(?:^|(?<=>))[ \t]*<script(?=[\s>])((?:"[^"]*+"|'[^']*+'|[^'"<>])*+)>""",
    re.DOTALL | re.MULTILINE,
)
_LANG = re.compile(r"""\slang\s*=\s*["']?(\w+)""")
_CLOSING = "</script"
_DIALECTS = ("tsx", "ts", "jsx", "js")  # where blocks differ, the earlier reads the later too


def scripts(text: str) -> tuple[str, Language]:
    """The text with all but its scripts blanked, each character in its place, and their language."""
    parts: list[str] = []
    dialects, done, position = {"js"}, 0, 0
    while opening := _OPENING.search(text, position):
        position = opening.end()
        if opening[1] is None or opening[1].endswith("/"):
            continue
        end = text.find(_CLOSING, position)
        end = len(text) if end < 0 else end
        dialect = lang[1] if (lang := _LANG.search(opening[1])) else "js"
        if dialect in _DIALECTS:
            dialects.add(dialect)
            parts += (_blank(text[done:position]), text[position:end])
            done = end
        position = end
    dialect = next(dialect for dialect in _DIALECTS if dialect in dialects)
    return "".join(parts) + _blank(text[done:]), load_language(language_name(f".{dialect}"))


def _blank(text: str) -> str:
    return "\n".join([" " * len(line) for line in text.split("\n")])


def _extract(text: str) -> Syntax:
    code, language = scripts(text)
    return language.extract(code)


VUE = Language(_extract, JavaScriptModules())

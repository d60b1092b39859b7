"""The names that a revert took away, and whether the project still has them."""

import re
from collections.abc import Collection, Iterator

from ctxgit.index.postings import COUNT_BITS
from ctxgit.index.roles import DOC
from ctxgit.index.view import View
from ctxgit.text.secrets import mask_lines
from ctxgit.text.terms import term_id, terms

_COMMENT = ("#", "//", "/*", "*", "<!--", '"""')
_DEFINITION = r"\b(?:def|class|function|func|interface|type|enum|struct)\s+(?:\([^)]*\)\s*)?(\w+)\s*[(:<{=[]"
_LOCAL = r"(?m)^[ \t]+(?:(?:const|let|var|for)\s+)?([a-z_]\w*)(?:: [^=\n]+)? (?::?=|in) "
_COMPOUND = r"[^\W_]_+[^\W_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]"
_NAME_LENGTHS = range(4, 61)
_MOST_FILES_READ = 4  # a name whose words are in more files than this is taken to be in use


def removed_names(path: str, old: list[str], new: list[str], removed: Collection[str]) -> Iterator[str]:
    """The telling names in the `removed` lines that `new` lacks: definitions first, then as they come."""
    places = [index for index, line in enumerate(old) if line.strip() in removed and _is_code(line)]
    text = "\n".join(old[index] for index in places)
    words = dict.fromkeys(re.findall(r"\b[^\W\d]\w+", text))
    variables = set(re.findall(_LOCAL, text))  # a local's name says nothing about what was tried
    compounds = (word for word in words if word not in variables and re.search(_COMPOUND, word))
    remaining = "\n".join(new)
    for name in dict.fromkeys([*re.findall(_DEFINITION, text), *compounds]):
        if len(name) in _NAME_LENGTHS and not _uses(remaining, name):
            first = next(index for index in places if name in old[index])
            if name in mask_lines(path, old, first, first + 1)[0]:  # else it is part of a secret
                yield name


def is_gone(view: View, name: str) -> bool:
    """Comments and documents, a changelog above all, may still speak of a name that is gone."""
    whole_name = terms(name)[-1:]
    if not whole_name:
        return False
    paths = [view.path_of[posting >> COUNT_BITS] for posting in view.postings(term_id(whole_name[0]))]
    code = sorted(path for path in paths if view.rows[path].role != DOC)
    return len(code) <= _MOST_FILES_READ and not any(
        _uses("\n".join(view.lines(path)), name) for path in code
    )


def _is_code(line: str) -> bool:
    return not line.lstrip().startswith(_COMMENT)


def _uses(text: str, name: str) -> bool:
    start = text.find(name)
    while start >= 0:
        end = start + len(name)
        beside = text[max(start - 1, 0) : start] + text[end : end + 1]
        is_word = not any(character.isalnum() or character == "_" for character in beside)
        if is_word and _is_code(text[text.rfind("\n", 0, start) + 1 : end]):
            return True
        start = text.find(name, end)
    return False

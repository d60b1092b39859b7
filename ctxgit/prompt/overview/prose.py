"""What a project and its folders say of themselves."""

import re
from collections.abc import Iterator

from ctxgit.index.view import View
from ctxgit.languages.markdown import fenced_lines, front_matter_end
from ctxgit.prompt.overview.survey import Entry, Survey, clipped
from ctxgit.text.secrets import mask_lines

_READMES = [
    stem + extension
    for stem in ("README", "Readme", "readme")
    for extension in (".md", ".rst", ".txt", "", ".markdown", ".adoc")
]
_OPENING_LINES = 120
_LONGEST_LINE = 2000
_FEWEST_LETTERS = 16
_LONGEST_SUMMARY = 110
_MOST_SENTENCES = 6
_LONGEST_SENTENCE = 300

_PICTURE = re.compile(r"!\[[^][]*\](?:\([^()]*\)|\[[^][]*\])|\|[\w -]+\|")
_LINK = re.compile(r"\[([^][]*)\](?:\([^()]*\)|\[[^][]*\])|`([^`<]*?) ?<[^<>]*>`_+|<a\b[^<>]*>([^<>]*)</a>")
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|\*\*|`+_?|&nbsp;")
_NOT_PROSE = re.compile(r"#|\.\. |\||\[[^]]*\]: |[-*+] |\d+[.)] |:\w+:|=+ |<h\d|<img|>\s*\[!|\$ ")
_RULE = re.compile(r"([-=~^*])\1{2,}")
_HEADING = re.compile(r"#|<h\d")
# Sections that say how to get or support a project, and not what it is.
_ASIDE = re.compile(
    r"sponsor|backer|licen[cs]e|contribut|install|download|question|issue|donat|support|stay in touch"
    r"|getting started|usage|documentation|contents|提示|赞助|安装|许可|公众号",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)][.!?])(?<!e\.g\.)(?<!i\.e\.) +(?=[^a-z])|(?<=[。！？])")
_DESCRIBING_STEMS = ("__init__", "doc", "package-info", "lib", "mod", "package")
_DESCRIPTION = re.compile(
    r'''\A(?:\#.*\n|\n)*r?"""\s*(\w(?:[^"\n]|\n(?=\w))*)|^//(?:!| Package \w+) ((?:.|\n//[! ](?=.))*)'''
    r'''|^ {2}"description": "(.*)"''',
    re.MULTILINE,
)


def about(survey: Survey) -> Iterator[Entry]:
    view = survey.view
    found = (_readme(view, folder) for folder in ("", ".github/", "docs/"))
    if path := next(filter(None, found), None):
        for _, sentence in zip(range(_MOST_SENTENCES), _sentences(view, path), strict=False):
            yield Entry(clipped(sentence, min(_LONGEST_SENTENCE, 80 * (survey.detail + 1))))


def folder_summary(view: View, folder: str, names: list[str]) -> str:
    """One sentence, from the comment that opens its main file, its manifest or its README."""
    for name in names:
        if name.rpartition(".")[0] in _DESCRIBING_STEMS:
            found = _DESCRIPTION.search("\n".join(_opening(view, folder + name, 12)))
            text = " ".join(re.sub("\n//!?", " ", found[found.lastindex or 0]).split()) if found else ""
            if text.count(" ") > 1:
                return clipped(first_sentence(text), _LONGEST_SUMMARY)
    path = _readme(view, folder)
    return clipped(next(_sentences(view, path), ""), _LONGEST_SUMMARY) if path else ""


def first_sentence(text: str) -> str:
    return _SENTENCE_END.split(text, 1)[0]


def _readme(view: View, folder: str) -> str | None:
    return next((folder + name for name in _READMES if view.exists(folder + name)), None)


def _opening(view: View, path: str, count: int) -> list[str]:
    return [line[:_LONGEST_LINE] for line in mask_lines(path, view.lines(path), 0, count)]


def _sentences(view: View, path: str) -> Iterator[str]:
    """Those of the first section that has any."""
    has_begun = is_aside = False
    for is_heading, text in _blocks(_opening(view, path, _OPENING_LINES)):
        if is_heading:
            if has_begun:
                return
            is_aside = bool(_ASIDE.search(text)) and not text.startswith("# ")
        elif not is_aside:
            text = _PICTURE.sub("", text)
            if sum(map(str.isalpha, _MARKUP.sub("", _LINK.sub("", text)))) < _FEWEST_LETTERS:
                continue  # badges, or a row of links
            text = _MARKUP.sub("", _LINK.sub(lambda link: link[link.lastindex or 0], text))
            for sentence in _SENTENCE_END.split(" ".join(text.split())):
                if sentence and not sentence.endswith((":", "：")):  # which leads to what isn't shown
                    has_begun = True
                    yield sentence.strip()


def _blocks(lines: list[str]) -> Iterator[tuple[bool, str]]:
    """Headings and paragraphs, in Markdown or reStructuredText: (whether it is a heading, its text)."""
    hidden = fenced_lines(lines) | set(range(front_matter_end(lines) + 1))
    text = "\n".join("" if number in hidden else line for number, line in enumerate(lines, 1))
    text = re.sub(r"<!--.*?(?:-->|\Z)", "", text, flags=re.DOTALL)
    paragraph: list[str] = []
    is_prose = True
    for line in [*text.split("\n"), ""]:
        stripped = line.strip()
        if _RULE.fullmatch(stripped):
            if paragraph:
                yield True, paragraph[-1]
            paragraph = []
        elif (
            not stripped or _NOT_PROSE.match(stripped) or (line.startswith(("    ", "\t")) and not paragraph)
        ):
            if paragraph:
                yield False, " ".join(paragraph)
            paragraph, is_prose = [], not stripped or bool(_HEADING.match(stripped) or stripped[0] == "<")
            if _HEADING.match(stripped):
                yield True, stripped
        elif is_prose:
            paragraph.append(stripped.lstrip("> "))

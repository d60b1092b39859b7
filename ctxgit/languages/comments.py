"""Where a file's comments are. Docstrings count as comments."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ctxgit.languages.markdown import fenced_lines
from ctxgit.languages.parsing import grammar_of, parse
from ctxgit.languages.styles import MARKDOWN, PAGE, UNKNOWN, comment_style

if TYPE_CHECKING:
    import tree_sitter

Span = tuple[int, int]  # offsets in the text

_QUOTED = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
_LONG_QUOTED = r'"""(?s:.*?)(?:"""|\Z)|' + r"'''(?s:.*?)(?:'''|\Z)"
_STARRED = r"/\*(?s:.*?)(?:\*/|\Z)"
_ANGLED = r"<!--(?s:.*?)(?:-->|\Z)"
_HASH = r"(?<!\S)#.*"
_HERE_DOCUMENT = r"""<<-?\s*["']?(?P<end>[A-Za-z_]\w*)["']?.*\n(?s:.*?)(?:^\s*(?P=end)$|\Z)"""
_BLOCK_SCALAR = (
    r"^(?P<indent> *+)(?P<item>- ++(?![|>]))?+[^#\n]*?(?<!\S)[|>][-+\d]* *(?:\n+(?P=indent)(?(item)  ) +.*)+"
)

# style -> (what hides comment marks, comments)
_LEXICON = {
    "slash": (rf"{_LONG_QUOTED}|{_QUOTED}|`(?:[^`\\]|\\(?s:.))*+`", rf"(?<!:)//.*|{_STARRED}"),
    "hash": (f"{_LONG_QUOTED}|{_QUOTED}", _HASH),
    "shell": (f"{_HERE_DOCUMENT}|{_QUOTED}", _HASH),
    "yaml": (rf"{_BLOCK_SCALAR}|(?<!\w){_QUOTED}", _HASH),
    "ini": (r"^[ \t]*[^#;!\s].*", r"[#;!].*"),
    "sql": (r"""'(?:[^'\\]|\\(?s:.))*+'|"[^"\n]*+\"""", rf"--.*|{_STARRED}|(?<!\S)#(?!\S).*"),
    "dash": (_QUOTED, r"--\[\[(?s:.*?)(?:\]\]|\Z)|--.*|\{-(?s:.*?)(?:-\}|\Z)"),
    "xml": (r"<!\[CDATA\[(?s:.*?)(?:\]\]>|\Z)", _ANGLED),
    PAGE: (r"(?P<script>(?i:<(?:script|style)\b[^<>]*>(?s:.*?)(?=</(?:script|style)|\Z)))", _ANGLED),
    MARKDOWN: (r"(?P<ticks>`++).*?(?P=ticks)|^(?: {4}|\t).*", _ANGLED),
}
_OPENER = re.compile(r"""/\*+!?|//[/!]*|<!--+|--\[\[|\{-|--+|[#;!]+|[rRuU]?(?:"{3}|'{3})|=begin|""")
_CLOSERS = {"/*": r"\*+/", "<!": "-+->", "--[": r"\]\]", "{-": r"-\}", "=b": "=end"}
_DOCSTRING = re.compile(rb"""[rRuU]?(?:"{3}|'{3})""")
_MARGIN = re.compile(r"\s*\*+(?=\s|$|@)")
_TAB = 4


class CommentLine(NamedTuple):
    line: int
    indent: int  # the column at which its words begin
    text: str  # without the comment's marks
    alone: bool  # no code comes before it on the line


def find_comments(path: str, text: str) -> list[Span]:
    """In order, and not overlapping."""
    root, grammar = parse(path, text), grammar_of(path)
    if root is None or grammar is None:
        return rough_comments(path, text)
    import tree_sitter

    captures = tree_sitter.QueryCursor(_query(grammar)).captures(root)
    nodes = captures.get("comment", []) + list(filter(_is_docstring, captures.get("string", ())))
    source = text.encode()
    spans: list[Span] = []
    byte = offset = 0
    for start, end in sorted((node.start_byte, -node.end_byte) for node in nodes):
        if start >= byte:
            first = offset + len(source[byte:start].decode())
            comment = source[start:-end].decode()
            byte, offset = -end, first + len(comment)
            spans.append((first, first + len(comment.rstrip("\n"))))
    return spans


@cache
def _query(grammar: "tree_sitter.Language") -> "tree_sitter.Query":
    import tree_sitter

    kinds = {
        grammar.node_kind_for_id(kind) or ""
        for kind in range(grammar.node_kind_count)
        if grammar.node_kind_is_named(kind) and grammar.node_kind_is_visible(kind)
    }
    patterns = [f"({kind}) @comment" for kind in sorted(kinds) if kind.endswith("comment")]
    return tree_sitter.Query(grammar, " ".join(patterns + ["(string) @string"] * ("string" in kinds)))


def _is_docstring(node: "tree_sitter.Node") -> bool:
    if not _DOCSTRING.match(node.text or b""):
        return False
    parent = node.parent
    return parent is not None and parent.type == "expression_statement" and parent.named_child_count == 1


def rough_comments(path: str, text: str) -> list[Span]:
    """By quotes and comment marks alone. It is quicker than a grammar, and all that some files have."""
    style = comment_style(path)
    if style == UNKNOWN and text.startswith("#!"):
        style = "shell"
    if style == MARKDOWN:
        lines = text.split("\n")
        fenced = fenced_lines(lines)
        text = "\n".join(" " * len(line) if n in fenced else line for n, line in enumerate(lines, 1))
    return list(_scan(style, text, 0, len(text))) if style in _LEXICON else []


def _scan(style: str, text: str, start: int, end: int) -> Iterator[Span]:
    hiding, comment = _LEXICON[style]
    for found in re.compile(f"{hiding}|(?P<comment>{comment})", re.MULTILINE).finditer(text, start, end):
        if found.lastgroup == "comment":
            yield found.span()
        elif found.lastgroup == "script":
            yield from _scan("slash", text, *found.span())


def without(text: str, spans: Sequence[Span]) -> str:
    """With spaces in place of the spans, so that all else keeps its line and column."""
    parts: list[str] = []
    done = 0
    for start, end in spans:
        parts += text[done:start], "\n".join([" " * len(line) for line in text[start:end].split("\n")])
        done = end
    return "".join(parts) + text[done:]


def comment_lines(text: str, spans: Sequence[Span]) -> Iterator[CommentLine]:
    number, done = 1, 0
    for start, end in spans:
        number += text.count("\n", done, start)
        done = start
        before = text[text.rfind("\n", 0, start) + 1 : start]
        for index, row in enumerate(_unmarked(text[start:end])):
            row = row if index else " " * len(before.expandtabs(_TAB)) + row
            words = row.lstrip()
            indent = len(row[: len(row) - len(words)].expandtabs(_TAB))
            yield CommentLine(number + index, indent, words.rstrip(), bool(index) or not before.strip(" \t{"))


def _unmarked(comment: str) -> list[str]:
    opener = "".join(_OPENER.findall(comment)[:1])
    body = comment[len(opener) :]
    if opener.endswith(('"', "'")):
        # Its words line up with the quotes, and its backslashes are the language's unless it is raw.
        body = body.removesuffix(opener[-3:])
        return (body if opener[0] in "rR" else body.replace("\\\\", "\\")).split("\n")
    for start, closer in _CLOSERS.items():
        if opener.startswith(start):
            body = re.sub(rf"(?<![*-]){closer}\s*\Z", "", body)
    first, *rest = body.split("\n")
    if opener.startswith("/*"):
        rest = [_MARGIN.sub(_spaces, row, 1) if _MARGIN.match(row) else row for row in rest]
    elif opener == "///":  # C#'s grammar makes one node of a run of these
        rest = [row.replace("///", "   ", 1) for row in rest]
    return [" " * len(opener) + first, *rest]


def _spaces(margin: re.Match[str]) -> str:
    return margin[0].replace("*", " ")

"""The little of Markdown that ctxgit reads: code blocks and headings."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_OPENING = re.compile(r"(\s*)((?:[-*+]|\d+[.)])\s+)?(`{3,}(?=[^`]*$)|~{3,})(.*)")
_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]+|(?=[^\x00-\x7f]))(\S.*)")
_UNDERLINE = re.compile(r"(={3,}|-{3,})\s*")
_CODE_INDENT = 4


class Fence(NamedTuple):
    info: str
    line: int  # of the opening fence
    end_line: int
    body: list[str]
    closed: bool


class Section(NamedTuple):
    """From a heading to the next. The text before the first has level 0."""

    heading: str
    level: int
    line: int
    end_line: int


def fences(lines: Sequence[str]) -> list[Fence]:
    found = []
    index, in_list = 0, False
    while index < len(lines):
        line = lines[index]
        index += 1
        if line[:1].strip() or _LIST_ITEM.match(line):
            in_list = bool(_LIST_ITEM.match(line))
        opening = _OPENING.match(line)
        if not opening or (len(opening[1].expandtabs(_CODE_INDENT)) >= _CODE_INDENT and not in_list):
            continue
        indent, start = opening.start(3), index
        # In a diff of a Markdown file, a fence with a space before it is a line of context.
        reach = indent + (0 if opening[4].strip().startswith(("diff", "patch")) else _CODE_INDENT - 1)
        closing = re.compile(rf"\s{{0,{reach}}}{opening[3]}{opening[3][0]}*\s*")
        while index < len(lines) and not closing.fullmatch(lines[index]):
            index += 1
        body = [row[:indent].lstrip() + row[indent:] for row in lines[start:index]]
        found.append(Fence(opening[4].strip(), start, min(index + 1, len(lines)), body, index < len(lines)))
        index += 1
    return found


def fenced_lines(lines: Sequence[str]) -> set[int]:
    return {number for fence in fences(lines) for number in range(fence.line, fence.end_line + 1)}


def front_matter_end(lines: Sequence[str]) -> int:
    """Its last line, or 0."""
    if not lines or lines[0].rstrip() != "---":
        return 0
    return next((number for number, line in enumerate(lines[1:], 2) if line.rstrip() == "---"), 0)


def sections(lines: Sequence[str]) -> list[Section]:
    fenced, start = fenced_lines(lines), front_matter_end(lines) + 1
    heads = [("", 0, start)]
    for number, line in enumerate(lines[start - 1 :], start):
        if number in fenced:
            continue
        if heading := _HEADING.match(line):
            heads.append((heading[2].partition("<!--")[0].rstrip("# \t"), len(heading[1]), number))
        elif number > start and _UNDERLINE.fullmatch(line) and lines[number - 2][:1].isalnum():
            heads.append((lines[number - 2].strip(), 1 if line[0] == "=" else 2, number - 1))
    ends = [line - 1 for _, _, line in heads[1:]] + [len(lines)]
    return [Section(*head, end) for head, end in zip(heads, ends, strict=True) if end >= head[2]]

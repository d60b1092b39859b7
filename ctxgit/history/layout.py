"""Telling a formatter's edits from a person's, without parsing old versions of a file."""

import re
from collections.abc import Sequence

from ctxgit.text.diff import Edit


def is_reformatting(old: Sequence[str], new: Sequence[str], edits: Sequence[Edit]) -> bool:
    """Whether neighbouring edits change only spacing, line breaks, quotes and optional punctuation."""
    before = range(edits[0].old.start, edits[-1].old.stop)
    after = range(edits[0].new.start, edits[-1].new.stop)
    if _squeezed(old, before) != _squeezed(new, after):
        return False
    were, are = (
        [index for index in span if lines[index].strip()] for lines, span in ((old, before), (new, after))
    )
    if [old[index].strip() for index in were] != [new[index].strip() for index in are]:
        return True
    # Only indentation differs, which is meaning where a colon opens a block.
    return all(_block_of(old, i) == _block_of(new, j) for i, j in zip(were, are, strict=True))


def _squeezed(lines: Sequence[str], span: range) -> str:
    # With the next line, since the bracket after a trailing comma may be on it.
    text = "".join("".join(line.rstrip().rstrip(";\\").split()) for line in lines[span.start : span.stop + 1])
    return re.sub(r",(?=[)\]}])", "", text.replace("'", '"'))


def _block_of(lines: Sequence[str], index: int) -> str:
    """The line that opens a line's block, if it does so with a colon."""
    depth = _indent(lines[index])
    above = (lines[i] for i in range(index - 1, -1, -1))
    opener = next((line.strip() for line in above if line.strip() and _indent(line) < depth), "")
    return "".join(opener.split()) if opener.endswith(":") else ""


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())

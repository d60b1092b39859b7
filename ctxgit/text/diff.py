"""Line diffs of decoded text. Git's own diffs show UTF-16 as binary, and GBK as noise."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from ctxgit.text.secrets import mask_lines

CONTEXT_LINES = 2


class Edit(NamedTuple):
    """Old lines replaced by new ones, as ranges of indexes."""

    old: range
    new: range


def find_edits(old: Sequence[str], new: Sequence[str]) -> list[Edit]:
    # Most edits are local, and the matcher is slow on the thousands of lines around them.
    shorter = min(len(old), len(new))
    head = next((i for i in range(shorter) if old[i] != new[i]), shorter)
    tail = next((i for i in range(shorter - head) if old[-1 - i] != new[-1 - i]), shorter - head)
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    return [
        Edit(range(head + old_start, head + old_end), range(head + new_start, head + new_end))
        for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes()
        if tag != "equal"
    ]


def group_hunks(edits: Sequence[Edit]) -> list[list[Edit]]:
    hunks: list[list[Edit]] = []
    for edit in edits:
        if hunks and edit.old.start - hunks[-1][-1].old.stop <= 2 * CONTEXT_LINES:
            hunks[-1].append(edit)
        else:
            hunks.append([edit])
    return hunks


def hunk_rows(path: str, old: Sequence[str], new: Sequence[str], hunk: Sequence[Edit]) -> list[str]:
    """The hunk in unified form, with secrets masked."""

    def rows(sign: str, lines: Sequence[str], start: int, stop: int) -> list[str]:
        return [sign + line for line in mask_lines(path, lines, start, stop)]

    before = min(CONTEXT_LINES, hunk[0].new.start)
    after = min(CONTEXT_LINES, len(new) - hunk[-1].new.stop)
    old_span = _span(hunk[0].old.start - before, hunk[-1].old.stop + after)
    new_span = _span(hunk[0].new.start - before, hunk[-1].new.stop + after)
    result = [f"@@ -{old_span} +{new_span} @@"]
    position = hunk[0].new.start - before
    for edit in hunk:
        result += rows(" ", new, position, edit.new.start)
        result += rows("-", old, edit.old.start, edit.old.stop) + rows(
            "+", new, edit.new.start, edit.new.stop
        )
        position = edit.new.stop
    return result + rows(" ", new, position, position + after)


def _span(start: int, stop: int) -> str:
    return f"{start + (stop > start)},{stop - start}"

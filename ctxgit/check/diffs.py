"""Reading diffs as models write them: counts are often wrong, and headers and spaces missing."""

import codecs
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_RANGES = re.compile(r"@@+ *-(\d{1,9})(?:,(\d{1,9}))? +\+\d+(?:,(\d{1,9}))?")
_GIT_HEADER = re.compile(r'diff --git ("?\w/.*?"?) ("?\w/.*)')
_ENVELOPE = re.compile(r"\*\*\* (Add File|Update File|Delete File|Move to): (.+)")


class Hunk(NamedTuple):
    start: int | None  # how many lines it says come before it
    rows: list[str]  # each begins with a space, + or -


class FilePatch(NamedTuple):
    old_path: str | None  # None for a new file; empty if the answer doesn't say
    path: str | None  # None for a deleted one
    hunks: list[Hunk]


def begins_diff(lines: Sequence[str]) -> bool:
    return any(_begins_file(lines, index) for index in range(len(lines)))


def _begins_file(lines: Sequence[str], index: int) -> bool:
    line = lines[index]
    is_pair = line.startswith("--- ") and "".join(lines[index + 1 : index + 2]).startswith("+++ ")
    return is_pair or line.startswith("diff --git ") or bool(_ENVELOPE.match(line))


def read_diff(lines: Sequence[str], path: str | None, *, fenced: bool = False) -> Iterator[FilePatch]:
    """`path` is for hunks that have no header. Unless it is `fenced`, prose may surround the diff."""
    patch = FilePatch(path or "", path or "", [])
    index, is_git = 0, False
    while index < len(lines):
        line = lines[index]
        envelope = _ENVELOPE.match(line)
        if envelope and envelope[1] == "Move to":
            patch = patch._replace(path=envelope[2].strip())
        elif _begins_file(lines, index):
            if not (is_git and line.startswith("--- ") and not patch.hunks):
                yield from _if_any(patch)
            is_git = line.startswith("diff ")
            patch = _header(lines, index)
            index += line.startswith("--- ")
            fenced |= bool(envelope)
        elif is_git and not patch.hunks and (noted := _with_note(patch, line)):
            patch = noted
        elif line.startswith("@@") or (fenced and line.startswith((" ", "+", "-"))):
            index = _read_hunks(lines, index, patch.hunks, fenced)
            continue
        index += 1
    yield from _if_any(patch)


def _if_any(patch: FilePatch) -> list[FilePatch]:
    return [patch] if patch.hunks or patch.old_path != patch.path else []


def _header(lines: Sequence[str], index: int) -> FilePatch:
    line = lines[index]
    if envelope := _ENVELOPE.match(line):
        action, name = envelope[1], envelope[2].strip()
        return FilePatch(
            None if action == "Add File" else name, None if action == "Delete File" else name, []
        )
    if line.startswith("--- "):
        old, new = _unquoted(line[4:]), _unquoted(lines[index + 1][4:])
    else:
        names = _GIT_HEADER.match(line)
        old, new = (_unquoted(names[1]), _unquoted(names[2])) if names else ("", "")
    # Git's own prefixes, and those of diff.mnemonicPrefix. A real folder has one name on both sides.
    sides = [name for name in (old, new) if name]
    if all(re.match(r"[abciwo]/", name) for name in sides) and (old or "")[:2] != (new or "")[:2]:
        old, new = old and old[2:], new and new[2:]
    return FilePatch(old, new, [])


def _with_note(patch: FilePatch, line: str) -> FilePatch | None:
    if line.startswith(("new file", "copy from")):
        return patch._replace(old_path=None)
    return patch._replace(path=None) if line.startswith("deleted file") else None


def _unquoted(field: str) -> str | None:
    name = field.partition("\t")[0].strip()
    if name.startswith('"') and name.endswith('"'):
        escapes = re.sub(r'\\(?![0-3][0-7]{2}|[abtnvfr"\\])', r"\\\\", name[1:-1].replace("\\\\", "\\134"))
        name = os.fsdecode(codecs.escape_decode(os.fsencode(escapes))[0])
    return None if name in ("/dev/null", "dev/null", "NUL") else name


def _read_hunks(lines: Sequence[str], index: int, hunks: list[Hunk], fenced: bool) -> int:
    """Reads up to the next header, and returns where it stopped."""
    ranges = _RANGES.match(lines[index])
    old_left, new_left = (int(ranges[2] or 1), int(ranges[3] or 1)) if ranges else (0, 0)
    hunks.append(Hunk(int(ranges[1]) - bool(old_left) if ranges else None, []))
    index += lines[index].startswith("@@")
    while index < len(lines):
        line = lines[index]
        expects_more = old_left > 0 and new_left > 0
        # Within its count, `--- x` above `+++ y` may be a removed line and an added one.
        is_header = _begins_file(lines, index) and not (
            expects_more
            and line.startswith("-")
            and not "".join(lines[index + 2 : index + 3]).startswith("@@")
        )
        if is_header or line.startswith(("@@", "*** End", "Index: ")):
            break
        if not fenced and max(old_left, new_left) <= 0 and _begins_prose(lines, index):
            break
        index += 1
        if line.strip() in ("...", "…") and not line.startswith(" "):
            hunks.append(Hunk(None, []))
        elif not line.startswith("\\"):
            if line and line[0] not in " +-" and not fenced:
                break
            row = line if line.startswith((" ", "+", "-")) else f" {line}"
            hunks[-1].rows.append(row)
            old_left -= row[0] != "+"
            new_left -= row[0] != "-"
    return index


def _begins_prose(lines: Sequence[str], index: int) -> bool:
    following = next((line for line in lines[index : index + 4] if line), "")
    return lines[index] == "-- " or (not lines[index] and not following.startswith((" ", "+")))

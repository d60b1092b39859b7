"""The recent diffs that bear on the code in focus."""

from collections.abc import Mapping, Sequence

from ctxgit.git.objects import Commit, read_blobs
from ctxgit.git.repo import Repo
from ctxgit.history.patches import Patch, blob_lines
from ctxgit.text.diff import Edit, find_edits, group_hunks, hunk_rows

RECENT_COMMITS = 200
_CHANGES_READ = 8
_PATCHES_KEPT = 3
_TELLING_LINE = 12  # characters: `else:` or a brace ties a hunk to no place


def recent_patches(repo: Repo, commits: Sequence[Commit], focus: Mapping[str, set[str]]) -> list[Patch]:
    """`focus` has the stripped lines in focus of each file, the most relevant file first."""
    changes = [
        (commit, change.path, change.old, change.new)
        for path in focus
        for commit in commits
        for change in commit.changes
        if change.path == path and change.old and change.new and change.old != change.new
    ][:_CHANGES_READ]
    blobs = read_blobs(repo, [blob for change in changes for blob in change[2:]])
    patches: list[Patch] = []
    for commit, path, old_blob, new_blob in changes:
        if old_blob in blobs and new_blob in blobs and len(patches) < _PATCHES_KEPT:
            old, new = blob_lines(blobs[old_blob]), blob_lines(blobs[new_blob])
            hunks = [
                hunk_rows(path, old, new, hunk)
                for hunk in group_hunks(find_edits(old, new))
                if _changes_more_than_spacing(old, new, hunk) and _touches(new, hunk, focus[path])
            ]
            if hunks:
                patches.append(Patch(path, commit, hunks))
    return patches


def _changes_more_than_spacing(old: list[str], new: list[str], hunk: list[Edit]) -> bool:
    def squeezed(lines: list[str], start: int, stop: int) -> str:
        return "".join("".join(lines[start:stop]).split())

    first, last = hunk[0], hunk[-1]
    return squeezed(old, first.old.start, last.old.stop) != squeezed(new, first.new.start, last.new.stop)


def _touches(new: list[str], hunk: list[Edit], focus: set[str]) -> bool:
    around = [line.strip() for line in new[max(0, hunk[0].new.start - 1) : hunk[-1].new.stop + 1]]
    telling = [line for line in around if len(line) >= _TELLING_LINE] or list(filter(None, around))
    return not focus.isdisjoint(telling)

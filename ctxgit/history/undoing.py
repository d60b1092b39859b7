"""Which earlier changes to a file a change undoes: by blob ids where they show it, else by lines."""

from collections.abc import Iterator, Sequence
from itertools import compress, count

from ctxgit.git.objects import Commit
from ctxgit.history.contents import Change, Contents
from ctxgit.history.inverse import REACH, Undo, Undoing, undoing_by_lines
from ctxgit.history.timeline import Timeline
from ctxgit.history.wording import Claim, read_claim


def find_undoing(
    timeline: Timeline, contents: Contents, change: Change, earlier: Sequence[Change]
) -> Undoing | None:
    """`earlier` are the file's changes before this one, newest first."""
    if change.old == change.new and change.old_path == change.path:  # a mode, a link or a submodule
        return None
    claim = read_claim(change.commit)
    named, merges = _named_changes(timeline, claim, change, earlier) if claim else ([], {})
    found = _by_blobs(timeline, change, claim, named, earlier)
    if not found and (named or (earlier and change.new)):
        found = undoing_by_lines(contents, change, claim, named, earlier)
    if not found:
        return None
    undos = {undo.target.commit.id: undo for each in found.undos for undo in _copies(contents, each, earlier)}
    return Undoing([undo._replace(merge=merges.get(commit)) for commit, undo in undos.items()], found.lines)


def _copies(contents: Contents, undo: Undo, earlier: Sequence[Change]) -> Iterator[Undo]:
    """A commit that was cherry-picked, and then merged as well, is in the history twice."""
    yield undo
    target = undo.target
    alike = [each.commit.subject == target.commit.subject and each != target for each in earlier[:REACH]]
    for index in compress(count(), alike):
        delta = contents.delta(target)
        if delta.size and contents.delta(earlier[index]) == delta:
            if any(contents.delta(between) == delta.inverse() for between in earlier[:index]):
                return  # it was reverted, and the target is its reland
            yield undo._replace(target=earlier[index])


def _named_changes(
    timeline: Timeline, claim: Claim, change: Change, earlier: Sequence[Change]
) -> tuple[list[Change], dict[str, Commit]]:
    """The file's changes in the commits that a message names, and by commit the merge that stood for it."""
    commits: dict[str, Commit] = {}
    merges = {}
    for commit in timeline.named_by(claim, change.commit):
        commits[commit.id] = commit
        for merged in timeline.merged_by(commit.id) if len(commit.parents) > 1 else ():
            commits[merged.id], merges[merged.id] = merged, commit
    named = [target for target in earlier if target.commit.id in commits]
    seen = {target.commit.id for target in named}
    beyond = [
        timeline.change(commit, file)
        for commit in commits.values()
        if commit.id not in seen and commit.id not in timeline.recent and commit.id != change.commit.id
        for file in commit.changes
        if file.path == change.old_path
    ]
    return named + beyond, merges


def _by_blobs(
    timeline: Timeline, change: Change, claim: Claim | None, named: list[Change], earlier: Sequence[Change]
) -> Undoing | None:
    chain = _back_to_an_earlier_blob(change, earlier[:REACH]) or _back_to_an_earlier_blob(change, named)
    if chain and (
        change.new or named or (claim and claim.announced) or _deletion_undoes(timeline, change, chain)
    ):
        return Undoing([Undo(target, None) for target in chain], None)
    return None


def _back_to_an_earlier_blob(change: Change, earlier: Sequence[Change]) -> list[Change]:
    """The unbroken chain of changes between this one and the last time that the file had its new bytes."""
    chain = []
    state = (change.old_path, change.old)
    for target in earlier:
        if (target.path, target.new) == state:
            chain.append(target)
            state = (target.old_path, target.old)
            # A file that was renamed to this path was absent from it before.
            if (target.old if target.old_path == change.path else None) == change.new:
                return chain
    return []


def _deletion_undoes(timeline: Timeline, change: Change, restored: list[Change]) -> bool:
    """Most deleted files, such as a release's changelog entries, have served their purpose."""
    if len(restored) > 1:
        return False
    own, target = (timeline.whole(each.commit).changes for each in (change, restored[0]))
    swapped = {(file.path, file.new, file.old) for file in own}
    paths = {file.path for file in own}
    if not all(file.path in paths for file in target):
        return False
    return len(own) == len(target) or any(file.old and file in swapped for file in target)

"""Which earlier changes to a file a change undoes. The less its message says, the more its diff must."""

from collections.abc import Iterator, Sequence
from itertools import compress, count
from typing import NamedTuple

from ctxgit.git.objects import Commit
from ctxgit.history.contents import Change, Contents, Delta, is_telling, net
from ctxgit.history.timeline import Timeline
from ctxgit.history.wording import Claim, read_claim

REACH = 20  # earlier changes to the file that are candidates
_SILENT_REACH = 4  # those whose lines are compared when the message gives no cause
_MUCH, _MOST, _NEARLY_ALL = 0.3, 0.5, 0.8  # shares of a change's lines


class Undo(NamedTuple):
    """`lines` are the target's that are taken back; None when all of it is."""

    target: Change
    lines: Delta | None
    merge: Commit | None = None  # that brought the target in, if the message names it


class Undoing(NamedTuple):
    """`lines` are the undoing change's own that serve to undo; None when all of it does."""

    undos: list[Undo]
    lines: Delta | None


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
        found = _by_lines(contents, change, claim, named, earlier)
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


def _by_lines(
    contents: Contents, change: Change, claim: Claim | None, named: list[Change], earlier: Sequence[Change]
) -> Undoing | None:
    whole = left = contents.delta(change)
    if not whole.size and claim and claim.declared:  # lines were only moved or indented, and then put back
        moved = [Undo(target, None) for target in named if not contents.delta(target).size]
        return Undoing(moved, None) if moved else None
    undos: list[Undo] = []
    candidates = list(_candidates(claim, named, earlier))
    while left.size:
        taken = {undo.target.commit.id for undo in undos}
        best: tuple[int, Sequence[Change], Delta, Delta] | None = None
        for group, is_named in candidates:
            if any(target.commit.id in taken for target in group):
                continue
            theirs = net(map(contents.delta, group)) if len(group) > 1 else contents.delta(group[0])
            shared = left.inverse().common(theirs)
            # Of two groups that explain as much, the one with less left over is the likelier.
            fit = 4 * shared.size * whole.size - min(theirs.size - shared.size, whole.size)
            if not shared.size or (best and fit <= best[0]):
                continue
            same_place = any(contents.surroundings(change) & contents.surroundings(each) for each in group)
            if _convinces(claim, is_named, same_place, shared, whole, theirs):
                best = (fit, group, shared, theirs)
        if not best:
            break
        _, group, shared, theirs = best
        undos += _share_out(contents, group, shared, is_all=shared.size == theirs.size)
        left = left.without(shared.inverse())
    if not undos:
        return None
    return Undoing(undos, whole.without(left) if left.size else None)


def _candidates(
    claim: Claim | None, named: list[Change], earlier: Sequence[Change]
) -> Iterator[tuple[Sequence[Change], bool]]:
    """Groups of changes that may be undone together, and whether the message names them."""
    if len(named) > 1:
        yield named, True
    yield from (([target], True) for target in named)
    yield from (([target], False) for target in earlier[: REACH if claim else _SILENT_REACH])
    if claim and claim.announced and not named:
        yield from ((earlier[:length], False) for length in range(2, min(len(earlier), _SILENT_REACH) + 1))


def _convinces(
    claim: Claim | None, is_named: bool, same_place: bool, shared: Delta, own: Delta, theirs: Delta
) -> bool:
    of_own, of_theirs = shared.size / own.size, shared.size / theirs.size
    telling = [any(map(is_telling, lines)) for lines in shared]
    # Any rewrite removes an earlier change's lines. Only an undo also brings back what that change removed.
    both_ways = all(telling)
    if of_own == 1 and (of_theirs == 1 or both_ways) and (same_place or is_named):
        return True
    if not claim or not any(telling):
        return False
    if is_named and claim.declared:
        return max(of_own, of_theirs) > _MOST or both_ways
    if not (same_place or is_named):
        return False
    if of_own >= _NEARLY_ALL and (claim.announced or is_named or of_theirs >= _NEARLY_ALL):
        return True
    return of_theirs >= _NEARLY_ALL and (is_named or (both_ways and (claim.announced or of_own >= _MUCH)))


def _share_out(contents: Contents, group: Sequence[Change], shared: Delta, *, is_all: bool) -> Iterator[Undo]:
    for target in group:
        delta = contents.delta(target)
        lines = shared.common(delta)
        if is_all or (lines.size and lines.size == delta.size):
            yield Undo(target, None)
        elif any(map(is_telling, (*lines.added, *lines.removed))):
            yield Undo(target, lines)

"""Telling an undo from its inverse lines. The less its message says, the more its diff must."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ctxgit.git.objects import Commit
from ctxgit.history.contents import Change, Contents, Delta, is_telling, net
from ctxgit.history.wording import Claim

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


class _Match(NamedTuple):
    group: Sequence[Change]
    theirs: Delta  # the group's lines, taken together
    shared: Delta  # those of them that are inverted


def undoing_by_lines(
    contents: Contents, change: Change, claim: Claim | None, named: list[Change], earlier: Sequence[Change]
) -> Undoing | None:
    whole = left = contents.delta(change)
    if not whole.size and claim and claim.declared:  # lines were only moved or indented, and then put back
        moved = [Undo(target, None) for target in named if not contents.delta(target).size]
        return Undoing(moved, None) if moved else None
    undos: list[Undo] = []
    for candidates, is_named in (
        (_named_groups(named), True),
        (_unnamed_groups(claim, named, earlier), False),
    ):
        while left.size:
            taken = {undo.target.commit.id for undo in undos}
            free = (group for group in candidates if all(each.commit.id not in taken for each in group))
            matches = (
                match
                for match in _overlaps(contents, free, left)
                if _convinces(claim, is_named, _is_same_place(contents, change, match.group), match, whole)
            )
            if not (best := _best(matches, left)):
                break
            undos += _share_out(contents, best)
            left = left.without(best.shared.inverse())
    if not undos:
        return None
    return Undoing(undos, whole.without(left) if left.size else None)


def _named_groups(named: list[Change]) -> Sequence[Sequence[Change]]:
    """Changes that may be undone together."""
    return [named] * (len(named) > 1) + [[target] for target in named]


def _unnamed_groups(
    claim: Claim | None, named: list[Change], earlier: Sequence[Change]
) -> list[Sequence[Change]]:
    is_unexplained = bool(claim and claim.declared and not named)
    singles = earlier[: REACH if is_unexplained else _SILENT_REACH]
    runs = range(2, min(len(earlier), _SILENT_REACH) + 1) if is_unexplained else ()
    return [*([target] for target in singles), *(earlier[:length] for length in runs)]


def _overlaps(contents: Contents, groups: Iterable[Sequence[Change]], own: Delta) -> Iterator[_Match]:
    for group in groups:
        theirs = net(map(contents.delta, group)) if len(group) > 1 else contents.delta(group[0])
        if (shared := own.inverse().common(theirs)).size:
            yield _Match(group, theirs, shared)


def _best(matches: Iterable[_Match], own: Delta) -> _Match | None:
    """The one that explains the most, and of those the one with the least left over."""
    found = []
    for match in matches:
        if match.shared.size == match.theirs.size == own.size:  # none can be better, so read no more blobs
            return match
        found.append(match)
    return max(found, key=lambda match: (match.shared.size, -match.theirs.size), default=None)


def _is_same_place(contents: Contents, change: Change, group: Sequence[Change]) -> bool:
    return any(contents.surroundings(change) & contents.surroundings(target) for target in group)


def _convinces(claim: Claim | None, is_named: bool, same_place: bool, match: _Match, own: Delta) -> bool:
    _, theirs, shared = match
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


def _share_out(contents: Contents, match: _Match) -> Iterator[Undo]:
    group, theirs, shared = match
    for target in group:
        delta = contents.delta(target)
        lines = shared.common(delta)
        if shared.size == theirs.size or (lines.size and lines.size == delta.size):
            yield Undo(target, None)
        elif any(map(is_telling, (*lines.added, *lines.removed))):
            yield Undo(target, lines)

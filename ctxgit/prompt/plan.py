"""Deciding what gets the budget, and in which order.

Each kind of material first gets a share, so that none crowds out the rest. What remains goes round again.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from ctxgit.config import Settings
from ctxgit.git.objects import Commit
from ctxgit.history.patches import Patch
from ctxgit.history.recent import recent_patches
from ctxgit.history.working import WorkingChanges, working_changes
from ctxgit.index.roles import SOURCE, VENDORED, role_of
from ctxgit.index.view import View
from ctxgit.prompt import focus, related
from ctxgit.prompt.packer import Packer
from ctxgit.prompt.pieces import CALLER, FOCUS, Piece, patch_piece
from ctxgit.prompt.request import Request
from ctxgit.retrieval.query import parse_query
from ctxgit.retrieval.rank import LEADING_FILES, FileMatch, Ranking, UnitMatch, rank
from ctxgit.text.diff import group_hunks, hunk_rows

_WEAKEST_MATCH = 0.25  # of the best one's strength; anything fainter would be padding
_TOKENS_PER_FILE = 200  # a larger budget looks into more files
_LEADING_MATCHES = 3  # these get their neighbours and history too
_CALLERS_OF_MATCH, _CALLERS_OF_BODY, _CALLERS_AT_CURSOR = 3, 5, 20
_FILE_OPENING = 40  # lines
_OMITTED_AHEAD = 10


class Plan:
    def __init__(self, view: View, settings: Settings, request: Request) -> None:
        self._view = view
        self._request = request
        leading = max(LEADING_FILES, request.budget // _TOKENS_PER_FILE)
        self._ranking = rank(view, parse_query(request.task), leading) if request.task else None
        self._changes = working_changes(view, settings, request.since) if request.diff else None
        self.no_match = self._ranking is not None and not self._ranking.files
        self.no_changes = self._changes is not None and not self._changes.files
        self.wanted: list[Piece] = []  # all that was considered, the most wanted first

    def pack(self, packer: Packer, commits: Callable[[], Sequence[Commit]]) -> None:
        view, request = self._view, self._request
        pointed = [focus.at_cursor(view, path, line) for path, line in request.cursors]
        files = [focus.whole_file(view, path, "named file", self._ranking) for path in request.files]
        edited, patches, call_sites = (
            _from_changes(view, self._changes) if self._changes else ([], [], iter(()))
        )
        anchors = pointed + files + edited

        packer.fill(pointed + files, extent="least")
        packer.fill(patches, 0.3)
        packer.fill(edited, 0.15, extent="least")
        for piece in pointed + files:
            packer.fill([piece], (0.3 if edited else 0.7) / len(pointed + files))
        sites = packer.fill(call_sites, 0.3)
        packer.fill(edited, 0.25)
        neighbours = self._neighbours(packer, anchors, _CALLERS_AT_CURSOR, 0.2 if request.task else 0.3)

        matches = _matches(view, self._ranking) if self._ranking else iter(())
        first_matches = packer.fill(matches, 0.2 if anchors else 0.72)
        leaders = anchors or [piece for piece in first_matches if packer.shown(piece)][:_LEADING_MATCHES]
        nearby = [] if anchors else self._neighbours(packer, leaders, _CALLERS_OF_MATCH, 0.12)
        history = packer.fill(self._history(packer, leaders, commits()), 0.1)

        sites += packer.fill(call_sites)
        packer.fill(chain(anchors, patches, sites, neighbours), extent="all")
        packer.fill(first_matches[:1], 0.15, extent="all")
        packer.fill(first_matches)
        later_matches = packer.fill(matches)
        packer.fill(chain(first_matches, later_matches, nearby), extent="all")
        self.wanted = [
            *anchors,
            *patches,
            *sites,
            *islice(call_sites, _OMITTED_AHEAD),
            *neighbours,
            *first_matches,
            *later_matches,
            *islice(matches, _OMITTED_AHEAD // 2),
            *nearby,
            *history,
        ]

    def _neighbours(self, packer: Packer, pieces: Sequence[Piece], callers: int, share: float) -> list[Piece]:
        view, depth = self._view, self._request.depth
        found: list[Piece] = []
        seen = {(piece.path, piece.symbol) for piece in pieces}
        for _ in range(depth):
            supplies = []
            for piece in pieces:
                symbol = view.symbol(piece.path, piece.symbol)
                if piece.role != CALLER:
                    whole = range(symbol.line, symbol.end_line + 1) if symbol else ()
                    lines = packer.shown(piece) if piece.role == FOCUS else whole
                    supplies.append(related.used_by(view, piece.path, lines))
                if symbol and (piece.role == CALLER or (piece.role == FOCUS and not self._is_edited(piece))):
                    supplies.append(related.users(view, (piece.path, piece.symbol), callers))
            ring = packer.fill(_in_turn(supplies), share / depth)
            found += ring
            pieces = [
                piece for piece in ring if (piece.path, piece.symbol) not in seen and packer.shown(piece)
            ]
            seen.update((piece.path, piece.symbol) for piece in ring)
            if not pieces:
                break
        return found

    def _is_edited(self, piece: Piece) -> bool:
        return any(
            changed.symbol.id == piece.symbol
            for file in (self._changes.files if self._changes else ())
            if file.path == piece.path
            for changed in file.symbols
        )

    def _history(self, packer: Packer, leaders: Sequence[Piece], commits: Sequence[Commit]) -> list[Piece]:
        if self._request.since is not None:  # the patches already hold those commits' changes
            return []
        lines: dict[str, set[str]] = {}
        for piece in leaders:
            source = self._view.lines(piece.path)
            lines.setdefault(piece.path, set()).update(source[n - 1].strip() for n in packer.shown(piece))
        patches = recent_patches(self._view.repo, commits, lines)
        return [patch_piece(patch, "recent change to the code in focus") for patch in patches]


def _in_turn(supplies: Iterable[Iterator[Piece]]) -> Iterator[Piece]:
    return (piece for turn in zip_longest(*supplies) for piece in turn if piece)


def _matches(view: View, ranking: Ranking) -> Iterator[Piece]:
    # A file that only its path brought in has no matching unit to stand for it.
    with_units = {match.file.path for match in ranking.units}
    by_path = [file for file in ranking.files[:_LEADING_MATCHES] if file.path not in with_units]
    strong = [match for match in ranking.units if match.strength >= _WEAKEST_MATCH]
    matches: list[FileMatch | UnitMatch] = [*by_path, *strong]
    for place, match in enumerate(sorted(matches, key=lambda match: -match.score)):
        leading = place < _LEADING_MATCHES
        if isinstance(match, FileMatch):
            piece = focus.whole_file(view, match.path, focus.explain(match), None)
            yield piece._replace(score=match.score, enough=_FILE_OPENING, linked=leading)
        else:
            yield focus.matching(view, match, ranking.term_weights, leading=leading)


def _from_changes(view: View, changes: WorkingChanges) -> tuple[list[Piece], list[Piece], Iterator[Piece]]:
    """The changed code, its patches and its call sites."""
    files = sorted(
        changes.files, key=lambda file: (role_of(file.path) == VENDORED, role_of(file.path) != SOURCE)
    )
    edited = [piece for file in files if file.new for piece in focus.changed(view, file)]
    patches = [
        patch_piece(
            Patch(path, None, [hunk_rows(path, old, new, hunk) for hunk in group_hunks(edits)]), "changed"
        )
        for path, old, new, edits, _ in files
        if old
    ]
    must_follow, may_notice = [], []
    for file in files:
        for symbol, change, _ in file.symbols:
            node = (file.path, symbol.id)
            if change in ("removed", "signature"):
                must_follow.append(
                    related.users(view, node, None, changes.before if change == "removed" else None)
                )
            elif change != "layout":
                may_notice.append(related.users(view, node, _CALLERS_OF_BODY))
    return edited, patches, chain(_in_turn(must_follow), _in_turn(may_notice))

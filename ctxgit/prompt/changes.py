"""The pieces for `--diff` and `--since`."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ctxgit.config import Settings
from ctxgit.history.patches import Patch
from ctxgit.index.roles import SOURCE, VENDORED, role_of
from ctxgit.index.view import View
from ctxgit.prompt import focus, related
from ctxgit.prompt.pieces import Piece, in_turn, patch_piece
from ctxgit.text.diff import group_hunks, hunk_rows

_CALLERS_OF_BODY = 5


class Changes(NamedTuple):
    edited: list[Piece]
    patches: list[Piece]
    call_sites: Iterator[Piece]


NO_CHANGES = Changes([], [], iter(()))


def changed_pieces(view: View, settings: Settings, since: str | None) -> Changes:
    from ctxgit.history.working import working_changes

    changes = working_changes(view, settings, since)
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
    return Changes(edited, patches, chain(in_turn(must_follow), in_turn(may_notice)))

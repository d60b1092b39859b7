"""From a request to a prompt that is known to fit its budget."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from hashlib import sha256

from ctxgit.config import Settings
from ctxgit.errors import CtxError
from ctxgit.git.objects import Commit
from ctxgit.index.view import View
from ctxgit.model import full_id
from ctxgit.prompt.packer import Packer
from ctxgit.prompt.pieces import DIFF, FOCUS, Piece, ranges
from ctxgit.prompt.plan import Plan
from ctxgit.prompt.render import describe_block, render
from ctxgit.prompt.request import Item, Omitted, Prompt, Request
from ctxgit.text.escape import visible
from ctxgit.text.secrets import mask_text
from ctxgit.text.tokens import count_tokens

_SHORTEST_TASK = 60  # tokens that a task keeps, whatever the budget
_TASK_SHARE = 0.35
_TOKENS_PER_OMITTED_NAME = 1000  # of budget
_MOST_OMITTED_NAMES = 8
_OMITTED_NAME_TOKENS = 16


def assemble(
    view: View, settings: Settings, request: Request, commits: Callable[[], Sequence[Commit]]
) -> Prompt:
    plan = Plan(view, settings, request)
    budget = request.budget

    def text_of(task: str, packer: Packer, omitted: Sequence[Omitted], names: int) -> str:
        return render(
            request.markup,
            task=task,
            keep=[visible(mask_text(text)) for text in request.keep],
            avoid=[visible(mask_text(text)) for text in request.avoid],
            cursors=[visible(f"{path}:{line}") for path, line in request.cursors],
            blocks=[describe_block(*block) for block in packer.blocks()],
            no_match=plan.no_match,
            no_changes=plan.no_changes,
            omitted=[visible(left.symbol or left.path) for left in omitted[:names]],
            more_omitted=len(omitted) > names,
            explain=request.explain,
        )

    frame = count_tokens(text_of("", Packer(view, 0), [], 0))
    task = _shorten(
        visible(mask_text(request.task)), max(_SHORTEST_TASK, int((budget - frame) * _TASK_SHARE))
    )
    names = min(_MOST_OMITTED_NAMES, 1 + budget // _TOKENS_PER_OMITTED_NAME)
    packer = Packer(view, max(0, budget - frame - count_tokens(task) - (names + 2) * _OMITTED_NAME_TOKENS))
    plan.pack(packer, commits)

    while True:
        omitted = _omitted(packer, plan.wanted)
        text = text_of(task, packer, omitted, names)
        tokens = count_tokens(text)
        if tokens <= budget:
            break
        if packer.taken:
            packer.give_back((tokens - budget + 1) // 2)  # by halves, as escaping can make rows dearer
        elif names:
            names -= 1
        else:
            raise CtxError(
                f"the task doesn't fit in {budget} tokens; the smallest budget that works is {tokens}"
            )

    notes = ["nothing in the repository matches the task"] * plan.no_match + [
        "there are no changes"
    ] * plan.no_changes
    fingerprint = sha256(text.encode()).hexdigest()
    return Prompt(text, tokens, budget, fingerprint, _items(packer), omitted, _health(packer), notes)


def _shorten(task: str, tokens: int) -> str:
    """Keeps both ends: a report opens with its point, and a log ends with its error."""

    def cut(length: int) -> str:
        head, tail = length - length // 3, length // 3
        return f"{task[:head]}\n[... {len(task) - length} characters cut ...]\n{task[len(task) - tail :]}"

    if count_tokens(task) <= tokens:
        return task
    lengths = range(min(len(task), 16 * tokens))
    return cut(max(0, bisect_right(lengths, tokens, key=lambda length: count_tokens(cut(length))) - 1))


def _symbol(piece: Piece) -> str | None:
    return full_id(piece.path, piece.symbol) if piece.symbol else None


def _items(packer: Packer) -> list[Item]:
    return [
        Item(
            piece.path,
            _symbol(piece),
            piece.role,
            [] if piece.patch else ranges(packer.shown(piece)),
            round(piece.score, 3),
            piece.why,
        )
        for _, _, pieces in packer.blocks()
        for piece in pieces
    ]


def _omitted(packer: Packer, wanted: Sequence[Piece]) -> list[Omitted]:
    found: dict[tuple[str, str], Omitted] = {}
    for piece in wanted:
        shown = len(packer.shown(piece))
        needed = len(piece.rows) - piece.optional if piece.role in (FOCUS, DIFF) else piece.least
        is_history = piece.patch and piece.patch.commit
        if shown < needed and not is_history:
            found.setdefault(
                (piece.path, piece.symbol), Omitted(piece.path, _symbol(piece), piece.role, shown > 0)
            )
    return list(found.values())


def _health(packer: Packer) -> dict[str, float]:
    """Density: the share of the code's tokens spent on the leading focus and on what is linked to it."""
    costs = [taken.cost for taken in packer.taken if taken.piece.linked]
    return {"density": round(sum(costs) / (sum(taken.cost for taken in packer.taken) or 1), 3)}

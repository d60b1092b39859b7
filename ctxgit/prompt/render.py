"""Packed rows to text, through the templates."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from minijinja import Environment

from ctxgit.prompt.pieces import ALWAYS, DIFF, FOCUS, PASSAGE, Block, Piece, ranges
from ctxgit.resources import read_resource
from ctxgit.text import escape
from ctxgit.text.secrets import mask_text

GAP = "..."
_LONGEST_SUBJECT = 200


@cache
def _environment() -> Environment:
    return Environment(
        loader=lambda name: read_resource("templates", name),
        filters={
            "attribute": escape.xml_attribute,
            "text": escape.xml_text,
            "block": escape.markdown_block,
            "span": escape.markdown_span,
        },
        auto_escape_callback=lambda name: False,
        undefined_behavior="strict",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def render(markup: str, **context: Any) -> str:
    return _environment().render_template(f"prompt.{markup}.j2", **context)


def describe_block(block: Block, rows: dict[int, str], pieces: Sequence[Piece]) -> dict[str, Any]:
    """A block as the templates see it."""
    roles = {piece.role for piece in pieces}
    kind = next((role for role in (FOCUS, DIFF, ALWAYS, PASSAGE) if role in roles), "related")
    text = f"\n{GAP}\n".join(
        "\n".join(rows[n] for n in range(first, last + 1)) for first, last in ranges(rows)
    )
    if max(rows) < block.size and kind in (FOCUS, DIFF):
        text += f"\n{GAP}"
    commit = block.patch.commit if block.patch else None
    return {
        "kind": kind,
        "path": escape.visible(block.path),
        "text": text,
        "roles": sorted(roles),
        "why": escape.visible("; ".join(dict.fromkeys(piece.why for piece in pieces))),
        "commit": commit
        and {
            "id": commit.id[:8],
            "date": commit.date,
            "subject": escape.visible(mask_text(commit.subject)[:_LONGEST_SUBJECT]),
        },
    }

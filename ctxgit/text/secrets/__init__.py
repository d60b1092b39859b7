"""Replaces secret values in text that is about to be shown, and leaves the code around them whole.

Three kinds of evidence find a secret: its own format, the name it is given, or a line above it that
opens a private key or a block. This runs on every line of a prompt, so substring tests come before any
pattern, a pattern is compiled on first use, and no pattern rescans a long line from each position.
"""

from collections.abc import Sequence

from ctxgit.text.secrets.blocks import private_keys, yaml_blocks
from ctxgit.text.secrets.formats import known_formats
from ctxgit.text.secrets.names import named_values
from ctxgit.text.secrets.scanning import MASK, Span, syntax_of

__all__ = ["MASK", "mask_lines", "mask_text"]


def mask_lines(path: str, lines: Sequence[str], start: int, end: int) -> list[str]:
    """`lines[start:end]` with secret values masked. A line's result is the same in any range."""
    start, end, _ = slice(start, end).indices(len(lines))
    shown = list(lines[start:end])
    syntax = syntax_of(path)
    found: dict[int, list[Span]] = {}
    for number, span in (
        *known_formats(lines, start, end),
        *named_values(lines, start, end, syntax),
        *private_keys(lines, start, end),
        *(yaml_blocks(lines, start, end) if path.endswith((".yml", ".yaml")) else ()),
    ):
        if start <= number < end and span[0] < span[1]:
            found.setdefault(number - start, []).append(span)
    for index, spans in found.items():
        shown[index] = _replace(shown[index], spans)
    return shown


def mask_text(text: str) -> str:
    """Masks free text: a task, a commit subject, an error message."""
    lines = text.split("\n")
    return "\n".join(mask_lines("", lines, 0, len(lines)))


def _replace(line: str, spans: list[Span]) -> str:
    parts: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start > done or not parts:
            parts += line[done:start], MASK
        done = max(done, end)
    return "".join(parts) + line[done:]

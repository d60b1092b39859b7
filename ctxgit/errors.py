"""How ctxgit tells its user about a problem."""

import sys
from collections.abc import Iterable


class CtxError(Exception):
    """Bad usage or input. The message is one line that names the cause and the fix."""


def notice(message: str) -> None:
    from ctxgit.text.escape import one_line
    from ctxgit.text.secrets import mask_text

    print(f"git ctx: {one_line(mask_text(message))}", file=sys.stderr)


def nearest(word: str, choices: Iterable[str], count: int = 1) -> list[str]:
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in sorted(choices)}
    return [by_lower[match] for match in get_close_matches(word.lower(), by_lower, count)]


def did_you_mean(word: str, choices: Iterable[str], count: int = 1) -> str:
    """The end of an error message; empty when nothing is near."""
    matches = nearest(word, choices, count)
    return f"; did you mean {' or '.join(matches)}?" if matches else ""

"""How ctxgit tells its user about a problem."""

import sys


class CtxError(Exception):
    """Bad usage or input. The message is one line that names the cause and the fix."""


def notice(message: str) -> None:
    print(f"git ctx: {message}", file=sys.stderr)

"""The entry point, and the one place where errors become exit codes."""

import gc
import io
import os
import sys
from typing import NoReturn

from ctxgit.cli.dispatch import dispatch
from ctxgit.errors import CtxError, notice


def main(argv: list[str]) -> int:
    try:
        status = dispatch(argv)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        return 0
    except KeyboardInterrupt:
        return 130
    except Exception as error:  # noqa: BLE001
        if os.environ.get("CTX_DEBUG") == "1":
            import traceback

            traceback.print_exc()
        if isinstance(error, CtxError | OSError):
            notice(str(error))
            return 2
        notice(f"internal error: {error!r}; please report it with the output under CTX_DEBUG=1")
        return 3


def run() -> NoReturn:
    # The process is brief, so neither collecting garbage nor tearing it down is worth the time.
    gc.disable()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    if sys.argv[1:2] == ["prompt"]:
        from ctxgit.text.tokens import load_on_another_core

        load_on_another_core()
    status = main(sys.argv[1:])
    sys.stderr.flush()
    os._exit(status)

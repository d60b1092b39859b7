"""The command line's grammar."""

import argparse
import re
from collections.abc import Sequence
from typing import NoReturn

from ctxgit import __version__
from ctxgit.errors import CtxError, did_you_mean


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CtxError(f"{message}; see {self.prog} -h")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _place(text: str) -> tuple[str, int]:
    found = re.fullmatch(r"(.+?):(\d+)(?::\d+)?", text, re.DOTALL)  # editors add a column
    if not found:
        raise argparse.ArgumentTypeError(f"{text!r} is not FILE:LINE, such as src/app.py:42")
    return found[1], int(found[2])


def _json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def _output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="PATH", help="write to this file")


def _index(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rebuild", action="store_true", help="start from nothing")
    _json(parser)


def _prompt(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("task", nargs="*", metavar="TASK", help="what you want to do; - reads it from stdin")
    add(
        "--at", type=_place, action="append", default=[], metavar="FILE:LINE", help="the definition at a line"
    )
    add("--file", action="append", default=[], metavar="PATH", help="a whole file")
    add("--diff", action="store_true", help="the uncommitted changes")
    add("--since", metavar="REV", help="all changes since the merge base with REV")
    add("--budget", type=_positive, metavar="N", help="the most tokens to print (default 8000)")
    add("--depth", type=_positive, default=1, metavar="N", help="how many calls away to look (default 1)")
    add("--keep", action="append", default=[], metavar="TEXT", help="something that must not change")
    add("--avoid", action="append", default=[], metavar="TEXT", help="something for the model to avoid")
    add("--format", choices=("xml", "markdown", "json"), default="xml")
    add("--explain", action="store_true", help="say why each part is there")
    _output(parser)


def _search(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="- reads it from stdin")
    parser.add_argument("-k", type=_positive, default=10, metavar="N", help="how many results (default 10)")
    _json(parser)


def _show(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="SYMBOL|PATH")


def _neighbours(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("symbol", metavar="SYMBOL", help="name, Outer.name or path::Outer.name")
    parser.add_argument("--depth", type=_positive, default=1, metavar="N", help="how many calls away")
    _json(parser)


def _graph(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("json",), default="json")
    parser.add_argument("--around", metavar="SYMBOL|PATH", help="only what touches this")
    _output(parser)


_COMMANDS = {
    "init": ("install the hooks and build the index", None),
    "uninstall": ("take out the hooks and the index", None),
    "index": ("bring the index up to date", _index),
    "status": ("say how fresh the index is, and whether the hooks fire", _json),
    "prompt": ("assemble a task's context within a token budget", _prompt),
    "search": ("rank files and symbols for a query", _search),
    "show": ("print a symbol's source, or a file's outline", _show),
    "callers": ("list what calls a symbol", _neighbours),
    "callees": ("list what a symbol calls", _neighbours),
    "graph": ("export the symbols and edges", _graph),
}


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    """Builds the parser of the one command that is run."""
    command = argv[0] if argv else "help"
    if command in ("help", "-h", "--help", "--version"):
        listing = "\n".join(f"  {name:<11}{summary}" for name, (summary, _) in _COMMANDS.items())
        overview = f"usage: git ctx COMMAND [-h]\n\n{listing}"
        return argparse.Namespace(
            command="say", text=f"ctxgit {__version__}" if command == "--version" else overview
        )
    if command not in _COMMANDS:
        raise CtxError(
            f"{command!r} is not a command{did_you_mean(command, _COMMANDS) or '; see git ctx -h'}"
        )
    summary, add_arguments = _COMMANDS[command]
    parser = _Parser(prog=f"git ctx {command}", description=summary, allow_abbrev=False)
    if add_arguments:
        add_arguments(parser)
    return parser.parse_args(argv[1:], argparse.Namespace(command=command))

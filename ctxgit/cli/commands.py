"""One function for each command: call the facade, print its result."""

import sys
from argparse import Namespace
from collections import Counter

from ctxgit.api import Workspace
from ctxgit.cli.output import print_json, print_lines, write
from ctxgit.errors import CtxError, notice
from ctxgit.results import IndexResult, Neighbours, Skipped
from ctxgit.text.decode import decode

_SKIPPED_LISTED = 20


def say(arguments: Namespace) -> None:
    print(arguments.text)


def init(arguments: Namespace) -> None:
    workspace = Workspace()
    result = workspace.index()
    print_lines([*workspace.install_hooks(), _index_summary(result)])


def uninstall(arguments: Namespace) -> None:
    print_lines(Workspace().uninstall())


def index(arguments: Namespace) -> None:
    result = Workspace().index(rebuild=arguments.rebuild)
    if arguments.json:
        print_json(result)
    else:
        print_lines([_index_summary(result)])


def _index_summary(result: IndexResult) -> str:
    summary = f"Indexed {result.files} files: parsed {result.parsed}, relinked {result.relinked}"
    return (
        f"{summary}, skipped {len(result.skipped)} (see git ctx status)." if result.skipped else f"{summary}."
    )


def status(arguments: Namespace) -> None:
    result = Workspace().status()
    if arguments.json:
        print_json(result)
        return
    if not result.built:
        state = "not built; any command builds it"
    else:
        freshness = f"{result.behind} behind; any command catches up" if result.behind else "fresh"
        state = f"{result.files} files, {result.bytes / 1e6:.1f} MB, {freshness}"
    lines = [f"Index: {state}", f"Hooks: {'on' if result.hooks else f'off: {result.hooks_problem}'}"]
    if result.hook_error:
        lines.append(f"Last hook error: {result.hook_error}")
    print_lines(lines + _skipped_lines(result.skipped))


def _skipped_lines(skipped: list[Skipped]) -> list[str]:
    common = Counter(reason for _, reason in skipped)
    rarest_first = sorted(skipped, key=lambda file: common[file.reason])
    lines = [f"  {path}: {reason}" for path, reason in rarest_first[:_SKIPPED_LISTED]]
    if len(skipped) > _SKIPPED_LISTED:
        lines.append(f"  and {len(skipped) - _SKIPPED_LISTED} more; --json lists them all")
    return ["Skipped:", *lines] if lines else []


def _text_argument(words: list[str]) -> str:
    if words != ["-"]:
        return " ".join(words)
    text = decode(sys.stdin.buffer.read())
    if not text or not text.strip():
        raise CtxError("stdin holds no text; pipe in the words to look for")
    return text


def prompt(arguments: Namespace) -> None:
    result = Workspace().prompt(
        _text_argument(arguments.task),
        at=arguments.at,
        files=arguments.file,
        diff=arguments.diff,
        since=arguments.since,
        budget=arguments.budget,
        depth=arguments.depth,
        keep=arguments.keep,
        avoid=arguments.avoid,
        markup="markdown" if arguments.format == "markdown" else "xml",
        explain=arguments.explain,
    )
    for note in result.notes:
        notice(note)
    if arguments.format == "json":
        print_json(result, arguments.output)
    else:
        write(result.text, arguments.output)


def search(arguments: Namespace) -> None:
    result = Workspace().search(_text_argument(arguments.query), arguments.k)
    if not result.files:
        notice("nothing in the repository matches the query; try other words")
    if arguments.json:
        print_json(result)
    elif result.files:
        files = [f"{hit.score:6.2f}  {hit.path}" for hit in result.files]
        symbols = [
            f"{hit.score:6.2f}  {hit.id}  {hit.kind}, lines {hit.line}-{hit.end_line}"
            for hit in result.symbols
        ]
        print_lines(["Files", *files, *(["Symbols", *symbols] if symbols else [])])


def show(arguments: Namespace) -> None:
    excerpt = Workspace().show(arguments.target)
    if not excerpt.lines:
        notice(f"{excerpt.id} is empty")
    print_lines([excerpt.id, *(f"{number}\t{line}" for number, line in excerpt.lines)])


def callers(arguments: Namespace) -> None:
    result = Workspace().callers(arguments.symbol, arguments.depth)
    _print_neighbours(arguments, result, f"no call in the repository resolves to {result.symbol}")


def callees(arguments: Namespace) -> None:
    result = Workspace().callees(arguments.symbol, arguments.depth)
    _print_neighbours(arguments, result, f"{result.symbol} calls nothing that resolves to this repository")


def _print_neighbours(arguments: Namespace, result: Neighbours, why_empty: str) -> None:
    if not result.edges:
        notice(why_empty)
    if arguments.json:
        print_json(result)
        return
    lines = []
    for edge in result.edges:
        source = edge.from_.removeprefix(edge.path).removeprefix("::") or "(top level)"
        marks = [edge.kind] * (edge.kind != "call") + ["uncertain"] * (not edge.certain)
        lines.append(
            f"{edge.path}:{edge.line}  {source} -> {edge.to}" + "".join(f" [{mark}]" for mark in marks)
        )
    print_lines(lines)


def graph(arguments: Namespace) -> None:
    print_json(Workspace().graph(arguments.around), arguments.output)

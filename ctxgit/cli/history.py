"""The `history` command."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from ctxgit.api import Workspace
from ctxgit.cli.options import add_json, positive
from ctxgit.cli.output import print_json, print_lines
from ctxgit.errors import notice
from ctxgit.history.standing import Hidden, History

_PATHS_LISTED = 10


def history_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="a file, a deleted file or a folder")
    parser.add_argument("-n", type=positive, default=10, metavar="N", help="how many commits (default 10)")
    parser.add_argument("--include-reverts", action="store_true", help="list reverted changes with the rest")
    add_json(parser)


def history(arguments: Namespace) -> None:
    result = Workspace().history(arguments.path, arguments.n, arguments.include_reverts)
    if result.searched_back_to:
        found = "no other change" if result.commits or result.hidden else "no change"
        notice(f"{found} since {result.searched_back_to}; a larger -n looks further back")
    elif not result.commits and not result.hidden:
        notice(f"no commit in this clone changes {arguments.path or 'a file'}, excluded files aside")
    if result.hidden and not result.commits:
        notice("all that these commits changed is reverted; --include-reverts lists it")
    if arguments.json:
        print_json(result)
    else:
        print_lines(_standing_lines(result))
        if result.hidden and not arguments.include_reverts:
            print_lines([*[""] * bool(result.commits), "Hidden as reverted", *_hidden_lines(result.hidden)])


def _standing_lines(result: History) -> Iterator[str]:
    hidden = {(entry.commit, entry.path): entry for entry in result.hidden}
    for commit in result.commits:
        relands = f"  [relands what {_short(commit.relands)} reverted]" if commit.relands else ""
        yield f"{commit.commit[:7]}  {commit.date}  {commit.subject}  ({commit.author}){relands}"
        yield from _path_lines([(path, hidden.get((commit.commit, path))) for path in commit.paths])


def _hidden_lines(hidden: list[Hidden]) -> Iterator[str]:
    by_commit: dict[str, list[Hidden]] = {}
    for entry in hidden:
        by_commit.setdefault(entry.commit, []).append(entry)
    for commit, entries in by_commit.items():
        yield f"{commit[:7]}  {entries[0].date}  {entries[0].subject}"
        yield from _path_lines([(entry.path, entry) for entry in entries])


def _path_lines(paths: list[tuple[str, Hidden | None]]) -> Iterator[str]:
    for path, entry in paths[:_PATHS_LISTED]:
        yield f"    {path}  [{_pairing(entry)}]" if entry else f"    {path}"
    if len(paths) > _PATHS_LISTED:
        yield f"    and {len(paths) - _PATHS_LISTED} more"


def _pairing(entry: Hidden) -> str:
    pairs = (("undoes", entry.undoes), ("undone by", entry.undone_by))
    return "in part " * entry.partly + "; ".join(f"{verb} {_short(ids)}" for verb, ids in pairs if ids)


def _short(commits: list[str]) -> str:
    return ", ".join(commit[:7] for commit in commits)

"""`git ctx snapshot` and its subcommands."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from itertools import groupby

from ctxgit.api import Workspace
from ctxgit.cli.options import add_json, positive
from ctxgit.cli.output import print_json, print_lines
from ctxgit.errors import CtxError, did_you_mean, notice
from ctxgit.snapshots.digest import fault, outermost, plural, totals
from ctxgit.snapshots.records import Change, FileChange, Site
from ctxgit.snapshots.results import Difference, Listing, Restored, Summary

_SAVING = ("message", "goal", "todo", "done", "issue", "keep", "avoid", "drop")
# An action -> its usage, the fewest and most ids that it takes, and its options
_ACTIONS = {
    "": ("[-m NOTE] [--goal TEXT] [OPTION...]", 0, 0, _SAVING),
    "show": ("show [ID]", 0, 1, ()),
    "list": ("list [--all]", 0, 0, ("all",)),
    "diff": ("diff A [B]", 1, 2, ()),
    "restore": ("restore ID [--files]", 1, 1, ("files",)),
    "finish": ("finish", 0, 0, ()),
}


def snapshot_arguments(parser: ArgumentParser) -> None:
    parser.usage = "\n       ".join(f"%(prog)s {usage}" for usage, *_ in _ACTIONS.values())
    parser.add_argument("action", nargs="?", default="", help="with none, a snapshot is saved")
    parser.add_argument("ids", nargs="*", metavar="ID", help="a snapshot's number")
    parser.add_argument("-m", "--message", metavar="NOTE", help="add a note")
    parser.add_argument("--goal", metavar="TEXT", help="open a refactor on this branch, or restate its goal")
    for flag, summary in {
        "--todo": "add a to-do",
        "--issue": "add a known issue",
        "--keep": "what must not change: a sentence, a path or a symbol",
        "--avoid": "what the model must not do",
        "--drop": "take back the note, to-do, issue, keep or avoid that holds this text",
    }.items():
        parser.add_argument(flag, action="append", default=[], metavar="TEXT", help=summary)
    parser.add_argument(
        "--done", action="append", default=[], type=positive, metavar="N", help="tick a to-do"
    )
    parser.add_argument("--all", action="store_true", help="list finished refactors and other branches' too")
    parser.add_argument("--files", action="store_true", help="restore the refactor's files too")
    add_json(parser)


def _check_usage(arguments: Namespace) -> None:
    action = arguments.action
    if action not in _ACTIONS:
        hint = did_you_mean(action, _ACTIONS) or "; give a note with -m, or see git ctx snapshot -h"
        raise CtxError(f"{action!r} is not a snapshot command{hint}")
    usage, fewest, most, options = _ACTIONS[action]
    strays = [name for name in (*_SAVING, "all", "files") if getattr(arguments, name) and name not in options]
    if strays or not fewest <= len(arguments.ids) <= most:
        cause = f"--{strays[0]} doesn't apply here" if strays else "wrong number of snapshot ids"
        raise CtxError(f"{cause}; use git ctx snapshot {usage}")


def snapshot(arguments: Namespace) -> None:
    _check_usage(arguments)
    snapshots, ids = Workspace().snapshots, arguments.ids
    result: Summary | Listing | Difference | Restored
    match arguments.action:
        case "show":
            lines = _summary(result := snapshots.show(*ids))
        case "list":
            lines = _listing(result := snapshots.list(everything=arguments.all))
            if not lines:
                scope = (
                    "the repository has no snapshots" if arguments.all else "this branch has no open refactor"
                )
                notice(f"{scope}; {'' if arguments.all else 'add --all for others, or '}open one with --goal")
        case "diff":
            if not (lines := _difference(result := snapshots.diff(*ids))):
                notice("nothing differs")
        case "restore":
            lines = _restored(result := snapshots.restore(ids[0], files=arguments.files), arguments.files)
        case "finish":
            lines = _saved("Finished, as", result := snapshots.finish())
        case _:
            result = snapshots.save(
                arguments.message,
                goal=arguments.goal,
                todo=arguments.todo,
                done=arguments.done,
                issues=arguments.issue,
                keep=arguments.keep,
                avoid=arguments.avoid,
                drop=arguments.drop,
            )
            lines = _saved("Saved", result)
    if arguments.json:
        print_json(result)
    else:
        print_lines(lines)


def _section(heading: str, entries: Iterable[str]) -> list[str]:
    lines = [f"  {line}" for entry in entries for line in entry.split("\n")]
    return [heading, *lines] if lines else []


def _saved(verb: str, summary: Summary) -> list[str]:
    stale = plural(len(summary.unmigrated), "unmigrated site")
    return [
        f"{verb} snapshot {summary.id} on {summary.branch}: {totals(summary)}",
        *_broken(summary),
        *_checklist("To do", summary, done=False),
        *([f"{stale}; see git ctx snapshot show {summary.id}"] if summary.unmigrated else []),
    ]


def _summary(summary: Summary) -> list[str]:
    return [
        f"Snapshot {summary.id} on {summary.branch}: {totals(summary)}",
        *_section("Goal", [summary.goal]),
        *_section("Must not change", summary.keep),
        *_broken(summary),
        *_section("Avoid", summary.avoid),
        *_checklist("To do", summary, done=False),
        *_checklist("Done", summary, done=True),
        *_section("Known issues", summary.issues),
        *_section("Notes", summary.notes),
        *_sites("Unmigrated", summary.unmigrated),
        *_changes(summary.files, summary.changed),
    ]


def _broken(summary: Summary) -> list[str]:
    return _section("Changed, but must not", [f"{what}: {change}" for _, what, change in summary.keep_broken])


def _checklist(heading: str, summary: Summary, *, done: bool) -> list[str]:
    return _section(
        heading, [f"{todo.number}. {todo.text}" for todo in summary.checklist if todo.done == done]
    )


def _sites(heading: str, sites: Sequence[Site]) -> list[str]:
    return _section(heading, [f"{site.path}:{site.line}  {fault(site)}" for site in sites])


def _changes(files: Sequence[FileChange], changes: Sequence[Change]) -> list[str]:
    rows: dict[str, list[str]] = {}
    for change in outermost(changes):
        path, _, name = change.symbol.partition("::")
        was = f", was {change.was.removeprefix(f'{path}::')}" if change.was else ""
        rows.setdefault(path, []).append(f"    {change.change:<10}{name}{was}")
        if change.old_signature:
            rows[path] += [f"{'':14}- {change.old_signature}", f"{'':14}+ {change.new_signature}"]
    lines = [
        line
        for path, change in files
        for line in (f"  {path}{f' ({change})' * (change != 'edited')}", *rows.get(path, ()))
    ]
    return ["Changed", *lines] if lines else []


def _listing(listing: Listing) -> list[str]:
    lines = []
    for (_, state, branch, goal), snapshots in groupby(listing.snapshots, lambda listed: listed[1:5]):
        lines.append(f"{branch} ({'branch deleted' if state == 'orphaned' else state}): {goal}")
        for listed in snapshots:
            when, commit = listed.time[:16].replace("T", " "), (listed.commit or "")[:7]
            lines.append(f"{listed.id:>4}  {when}  {commit:7}  {listed.kind:8} {listed.message}".rstrip())
    return lines


def _difference(difference: Difference) -> list[str]:
    notes = [
        f"{'+' if change == 'added' else '-'} {field}: {text}" for field, change, text in difference.notes
    ]
    return [
        *_section("Summary", notes),
        *_sites("Mended", difference.mended),
        *_sites("Newly unmigrated", difference.unmigrated),
        *_changes(difference.files, difference.changed),
        *difference.patch,
    ]


def _restored(restored: Restored, with_files: bool) -> list[str]:
    verbs = {"added": "created", "removed": "deleted", "edited": "rewrote"}
    what = f"the summary and {plural(len(restored.files), 'file')}" if with_files else "the summary"
    undo = f"To undo: git ctx snapshot restore {restored.undo}{' --files' * with_files}"
    return [
        f"Restored {what} from snapshot {restored.restored}",
        *(f"  {verbs[change]}  {path}" for path, change in restored.files),
        *(f"  left alone, being ignored or too large to save: {path}" for path in restored.left_alone),
        *([undo] if restored.undo else []),
    ]

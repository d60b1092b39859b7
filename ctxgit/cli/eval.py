"""The eval command."""

from argparse import ArgumentParser, Namespace

from ctxgit.api import Workspace
from ctxgit.cli.options import add_json, positive
from ctxgit.cli.output import print_json, print_lines

_COLUMNS = {
    "Acc@1": "acc_1",
    "Acc@5": "acc_5",
    "Acc@10": "acc_10",
    "function@10": "function_acc_10",
    "sites shown": "sites_shown",
    "tokens": "tokens",
    "seconds": "seconds",
    "judge": "judge_passed",
}


def eval_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--tasks", metavar="FILE", help="JSON lines with base, task and files (default: past commits)")
    add("-n", type=positive, metavar="N", help="how many tasks (default 50 commits, or the whole file)")
    add("--budget", type=positive, metavar="N", help="of each prompt")
    add("--compare", action="append", default=[], metavar="FILE", help="other settings, in .ctx.toml's form")
    add("--judge", metavar="COMMAND", help="run at each base with the prompt on stdin; exit 0 is a pass")
    add("--no-baseline", action="store_true", help="leave out rank-bm25, which is slow")
    add_json(parser)


def eval(arguments: Namespace) -> None:
    evaluation = Workspace().evaluate(
        arguments.tasks,
        count=arguments.n,
        budget=arguments.budget,
        compare=arguments.compare,
        judge=arguments.judge,
        with_baseline=not arguments.no_baseline,
    )
    if arguments.json:
        print_json(evaluation)
        return
    results = evaluation.results
    columns = {title: key for title, key in _COLUMNS.items() if getattr(results[0], key) is not None}
    rows = [[f"{evaluation.tasks} tasks", *columns]]
    for result in results:
        values = (getattr(result, key) for key in columns.values())
        rows.append([result.name, *("-" if value is None else f"{value:g}" for value in values)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print_lines("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows)

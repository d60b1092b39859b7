"""Times ctxgit beside codegraph, as whole processes, on temporary clones of the given repositories.

Each figure is a median. The tools take turns after one warm-up, and each has a clone of its own.
"""

import argparse
import json
import os
import platform
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from processes import BenchmarkError, Clone, peak_memory, pinned_environment, run, wait_for_background
from report import Pair, Result, as_json, as_markdown
from workload import Workload, choose_workload, edit

# A commit takes milliseconds and varies by as many, so it needs more samples than anything else.
_COMMITS_PER_RUN = 5


def main() -> int:
    arguments = _parse_arguments()
    try:
        codegraph = _find_codegraph(arguments.codegraph)
        with tempfile.TemporaryDirectory(prefix="ctxgit-speed-") as folder:
            scratch = Clone(Path(folder), pinned_environment(Path(folder)))
            sources = [_top_level(scratch, path) for path in arguments.repositories]
            setup = _setup(scratch, codegraph, arguments.runs)
            results = [_measure(scratch, source, codegraph, arguments.runs) for source in sources]
    except BenchmarkError as error:
        print(f"speed.py: {error}", file=sys.stderr)
        return 1
    print(as_json(setup, results) if arguments.json else as_markdown(setup, results))
    return 0


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPO", help="only read, never changed")
    parser.add_argument("--codegraph", default="codegraph", metavar="PATH", help="default: the one on PATH")
    parser.add_argument("--runs", type=int, default=5, metavar="N", help="timed runs of each (default 5)")
    parser.add_argument("--json", action="store_true", help="print JSON instead of Markdown")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    return arguments


def _find_codegraph(name: str) -> str:
    if found := shutil.which(name):
        return os.path.abspath(found)
    raise BenchmarkError(
        f"{name} not found; run `npm install @colbymchenry/codegraph` "
        "and pass --codegraph node_modules/.bin/codegraph"
    )


def _top_level(scratch: Clone, path: Path) -> Path:
    return Path(run(scratch, "git", "-C", str(path.absolute()), "rev-parse", "--show-toplevel").output[:-1])


def _setup(scratch: Clone, codegraph: str, runs: int) -> dict[str, str]:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return {
        "ctxgit": run(scratch, "git", "ctx", "--version").output.split()[-1],
        "codegraph": run(scratch, codegraph, "--version").output.strip(),
        "git": run(scratch, "git", "--version").output.split()[2],
        "Python": platform.python_version(),
        "machine": f"{platform.system()} {platform.machine()}, {cores} cores",
        "runs": str(runs),
    }


def _measure(scratch: Clone, source: Path, codegraph: str, runs: int) -> Result:
    def announce(step: str) -> None:
        print(f"{source.name}: {step}", file=sys.stderr)

    announce("cloning")
    clones = ours, theirs, plain = _clones(scratch, source)
    commit = run(plain, "git", "rev-parse", "HEAD").output.strip()
    workload = choose_workload(plain)
    announce("cold index")
    compared = _cold(ours, theirs, codegraph, runs)
    announce("prompts")
    compared["prompt_seconds"] = _prompts(ours, theirs, codegraph, workload, runs)
    announce("updates")
    compared["update_seconds"] = _updates(ours, theirs, codegraph, workload, runs)
    announce("other reads")
    seconds = _reads(ours, workload, runs)
    announce("hooks")
    seconds |= _commits(ours, plain, workload, runs)
    for clone in clones:
        shutil.rmtree(clone.root)
    milliseconds = {label: value * 1e3 for label, value in seconds.items()}
    return Result(source.name, commit, workload.path, workload.tasks, compared, milliseconds)


def _clones(scratch: Clone, source: Path) -> list[Clone]:
    clones = [Clone(scratch.root / name, scratch.environment) for name in ("ours", "theirs", "plain")]
    for clone in clones:
        run(scratch, "git", "clone", "--quiet", "--shared", str(source), str(clone.root))
    # Git reads again every file that is as new as its index. A checkout that people work in is past that.
    time.sleep(1.1)
    for clone in clones:
        run(clone, "git", "status", "--porcelain")
    return clones


def _in_turns(first: Callable[[], float], second: Callable[[], float], runs: int) -> tuple[float, float]:
    """The medians of two timings. They alternate, and swap order, so that drift hits both alike."""
    steps = (first, second)
    samples: tuple[list[float], list[float]] = ([], [])
    for turn in range(runs + 1):
        for side in (1, 0) if turn % 2 else (0, 1):
            samples[side].append(steps[side]())
    return median(samples[0][1:]), median(samples[1][1:])  # the first turn only warms up


def _seconds(clone: Clone, *command: str) -> float:
    return run(clone, *command).seconds


def _cold(ours: Clone, theirs: Clone, codegraph: str, runs: int) -> dict[str, Pair]:
    our_index, their_index = ours.root / ".git" / "ctx", theirs.root / ".codegraph"

    def our_build(measure: Callable[..., float]) -> float:
        _remove(our_index)
        return measure(ours, "git", "ctx", "index")

    def their_build(measure: Callable[..., float]) -> float:
        _remove(their_index)
        return measure(theirs, codegraph, "init")

    return {
        "cold_seconds": Pair(*_in_turns(partial(our_build, _seconds), partial(their_build, _seconds), runs)),
        "memory_bytes": Pair(our_build(peak_memory), their_build(peak_memory)),
        "disk_bytes": Pair(_size(our_index), _size(their_index)),
    }


def _remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)


def _size(folder: Path) -> int:
    if size := sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()):
        return size
    raise BenchmarkError(f"no index was written to {folder}")


def _prompts(ours: Clone, theirs: Clone, codegraph: str, workload: Workload, runs: int) -> Pair:
    by_task = [
        _in_turns(
            partial(_seconds, ours, "git", "ctx", "prompt", task),
            partial(_seconds, theirs, codegraph, "explore", task),
            runs,
        )
        for task in workload.tasks
    ]
    return Pair(median(pair[0] for pair in by_task), median(pair[1] for pair in by_task))


def _commit_an_edit(clone: Clone, workload: Workload) -> float:
    edit(clone, workload)
    run(clone, "git", "--literal-pathspecs", "add", "--", workload.path)
    return _seconds(clone, "git", "commit", "--quiet", "--message", "Add a statement")


def _updates(ours: Clone, theirs: Clone, codegraph: str, workload: Workload, runs: int) -> Pair:
    def our_update() -> float:
        _commit_an_edit(ours, workload)
        done = run(ours, "git", "ctx", "index", "--json")
        if (parsed := json.loads(done.output)["parsed"]) != 1:
            raise BenchmarkError(f"`git ctx index` parsed {parsed} files after an edit to {workload.path}")
        return done.seconds

    def their_update() -> float:
        _commit_an_edit(theirs, workload)
        done = run(theirs, codegraph, "sync")
        if "Synced 1 changed" not in done.output:
            raise BenchmarkError(f"`codegraph sync` didn't report one changed file:\n{done.output}")
        return done.seconds

    return Pair(*_in_turns(our_update, their_update, runs))


def _reads(ours: Clone, workload: Workload, runs: int) -> dict[str, float]:
    def timed(*arguments: str) -> float:
        return median([_seconds(ours, "git", "ctx", *arguments) for _ in range(runs + 1)][1:])

    task, symbol = _task_and_its_symbol(ours, workload)
    seconds = {
        "`status`": timed("status"),
        "`search`": timed("search", task),
        "`show`": timed("show", symbol),
        "`callers`": timed("callers", symbol),
        "`prompt --at`": timed("prompt", "--at", f"{workload.path}:{workload.line}"),
    }
    edit(ours, workload)
    return seconds | {"`prompt --diff`": timed("prompt", "--diff")}


def _task_and_its_symbol(ours: Clone, workload: Workload) -> tuple[str, str]:
    for task in (*workload.tasks, Path(workload.path).stem):
        for symbol in json.loads(run(ours, "git", "ctx", "search", task, "--json").output)["symbols"]:
            if "::" in symbol["id"]:  # code outside any definition has the bare path as its id
                return task, symbol["id"]
    raise BenchmarkError("`git ctx search` found no symbol for any task")


def _commits(ours: Clone, plain: Clone, workload: Workload, runs: int) -> dict[str, float]:
    def commit(clone: Clone) -> float:
        wait_for_background(clone)
        return _commit_an_edit(clone, workload)

    run(ours, "git", "ctx", "init")
    try:
        hooked, bare = _in_turns(partial(commit, ours), partial(commit, plain), runs * _COMMITS_PER_RUN)
    finally:
        wait_for_background(ours)
    # Hooks that do nothing would look fast.
    status = json.loads(run(ours, "git", "ctx", "status", "--json").output)
    if not (status["hooks"] and status["fresh"]):
        raise BenchmarkError(f"the hooks didn't keep the index fresh: {status}")
    return {"`git commit` without hooks": bare, "Added to it by the hooks": hooked - bare}


if __name__ == "__main__":
    sys.exit(main())

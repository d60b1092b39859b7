"""How often `git ctx check` calls a real name unknown, and how often it notices a made-up one.

Each commit's diff is checked against its parent, once as it is and once with one call renamed. A commit
counts if it adds a call to a function or method of the project. That is judged by name alone, so that the
resolver doesn't choose its own test: the name has several words, and the project defines it.
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ctxgit.api import Workspace
from ctxgit.git.repo import find_repo
from ctxgit.index.postings import COUNT_BITS
from ctxgit.index.sync import Synced, read_fresh
from ctxgit.languages.parsing import parse
from ctxgit.text.terms import DEFINES, term_id

_CALLS = ("call", "call_expression", "method_invocation")
_SEVERAL_WORDS = re.compile(r"[a-z\d]_[a-z]|[a-z\d][A-Z]")
_MOST_FILES = 20

Call = tuple[str, int, int, str]  # a path, a line, the byte column at which the name ends, and the name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPO", help="only read, never changed")
    parser.add_argument("--commits", type=int, default=70, metavar="N", help="of each (default 70)")
    parser.add_argument("--skip", type=int, default=0, metavar="N", help="start this many commits back")
    arguments = parser.parse_args()
    for source in arguments.repositories:
        with tempfile.TemporaryDirectory(prefix="ctxgit-calls-") as folder:
            git(folder, "clone", "-q", "--shared", "--no-checkout", str(source.resolve()), ".")
            print(source.name, dict(measure(folder, arguments.commits, arguments.skip)), flush=True)


def git(folder: str, *arguments: str) -> str:
    return subprocess.check_output(["git", "-C", folder, *arguments]).decode(errors="replace")


def measure(folder: str, count: int, skip: int) -> Counter[str]:
    tally: Counter[str] = Counter()
    for commit in git(folder, "rev-list", "--no-merges", "--min-parents=1", f"--skip={skip}", "HEAD").split():
        added = added_lines(git(folder, "show", "--format=", "-U0", commit))
        if not 0 < len(added) <= _MOST_FILES or not any(parse(path, "") for path in added):
            continue
        git(folder, "checkout", "-qf", "--detach", commit)
        calls = read_fresh(find_repo(folder), lambda synced, added=added: dict(project_calls(synced, added)))
        if not calls:
            continue
        call = random.Random(commit).choice(sorted(calls))
        made_up = rename(Path(folder), call)
        real, changed = git(folder, "diff", f"{commit}^", commit), git(folder, "diff", f"{commit}^")
        git(folder, "checkout", "-qf", "--detach", f"{commit}^")

        constraints = Workspace(folder).constraints
        result = constraints.check(real)
        caught = any(each.name == made_up for each in constraints.check(changed).unknown)
        tally.update({"commits": 1, "false unknown": bool(result.unknown), "caught": caught})
        tally.update({"other findings": bool(result.violations)})
        tally.update({"resolved": calls[call], "caught of resolved": caught and calls[call]})
        for finding in (*result.unknown, *result.violations):
            print(f"  false  {commit[:8]} {finding.path}:{finding.line} {finding.message}")
        if not caught:
            line = git(folder, "show", f"{commit}:{call[0]}").split("\n")[call[1] - 1].strip()
            print(f"  missed {commit[:8]} {call[0]}:{call[1]} {call[3]} resolved={calls[call]}: {line}")
        if tally["commits"] == count:
            break
    return tally


def added_lines(diff: str) -> dict[str, set[int]]:
    added: dict[str, set[int]] = {}
    path = ""
    for line in diff.split("\n"):
        if line.startswith("+++ b/"):
            path = line[6:].rstrip("\t")
        elif (span := re.match(r"@@ \S+ \+(\d+)(?:,(\d+))?", line)) and span[2] != "0":
            added.setdefault(path, set()).update(range(int(span[1]), int(span[1]) + int(span[2] or 1)))
    return added


def project_calls(synced: Synced, added: dict[str, set[int]]) -> Iterator[tuple[Call, bool]]:
    """Each with whether the index resolves it."""
    view = synced.view
    for path in filter(view.exists, added):
        root = parse(path, "\n".join(view.lines(path)))
        edges = [edge for edge in view.edges_from(path) if edge.kind == "call"]
        resolved = {(edge.line, re.sub(r"[(#].*", "", edge.target).rpartition(".")[2]) for edge in edges}
        pending = [root] if root else []
        while pending:
            node = pending.pop()
            pending += node.named_children
            if node.type not in _CALLS:
                continue
            callee = node.child_by_field_name("name") or node.child_by_field_name("function")
            name = re.split(r"[.\s]", callee.text.decode())[-1]
            row, column = callee.end_point
            if row + 1 in added[path] and _SEVERAL_WORDS.search(name) and is_defined(synced, name):
                yield (path, row + 1, column, name), (row + 1, name) in resolved


def is_defined(synced: Synced, name: str) -> bool:
    view = synced.view
    paths = [view.path_of[posting >> COUNT_BITS] for posting in view.postings(term_id(name.lower(), DEFINES))]
    return any(
        s.name == name and s.kind in ("function", "method") for path in paths for s in view.symbols(path)
    )


def rename(root: Path, call: Call) -> str:
    path, line, column, name = call
    suffix = "_v2" if "_" in name.strip("_") else "V2"
    lines = (root / path).read_bytes().split(b"\n")
    lines[line - 1] = lines[line - 1][:column] + suffix.encode() + lines[line - 1][column:]
    (root / path).write_bytes(b"\n".join(lines))
    return name + suffix


if __name__ == "__main__":
    main()

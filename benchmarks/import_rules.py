"""Compares `forbid_import` with import-linter or dependency-cruiser, given the same rules.

There is one rule for each ordered pair of the folders named, so every import between them is a violation.
What is compared is the set of (importing file, imported file), and for import-linter the line too.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from itertools import permutations
from pathlib import Path
from statistics import median

Pairs = list[tuple[str, str]]
Found = set[tuple[object, ...]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="only read, never changed")
    parser.add_argument("peer", type=Path, help="the path of lint-imports or depcruise")
    parser.add_argument("folders", nargs="+", help="folders or files, from the repository's root")
    parser.add_argument("--source-root", default="", help="the folder that holds the Python package")
    parser.add_argument("--allow-types", action="store_true")
    parser.add_argument("--runs", type=int, default=1, help="timed runs of each tool")
    arguments = parser.parse_args()
    pairs = list(permutations(arguments.folders, 2))
    is_python = arguments.peer.name == "lint-imports"
    with tempfile.TemporaryDirectory(prefix="ctxgit-imports-") as folder:
        subprocess.run(
            [
                "git",
                "-c",
                "advice.detachedHead=false",
                "clone",
                "-q",
                "--shared",
                arguments.repository.resolve(),
                folder,
            ],
            check=True,
        )
        arguments.peer = arguments.peer.absolute()
        os.chdir(folder)
        theirs, their_time = (import_linter if is_python else dependency_cruiser)(pairs, arguments)
        violations, our_time = lint(pairs, arguments)
    direct = {
        (each["path"], each["chain"][0]["imports"], *[each["line"]] * is_python)
        for each in violations
        if len(each["chain"]) == 1
    }
    print(f"{len(pairs)} rules; both {len(direct & theirs)}; CPU s {our_time:.2f} against {their_time:.2f}")
    print(f"through re-exports, which only ctxgit follows: {sum(len(v['chain']) > 1 for v in violations)}")
    for label, only in (("only ctxgit", direct - theirs), ("only the peer", theirs - direct)):
        print(f"{label}: {len(only)}", *sorted(only), sep="\n  ")


def timed(command: list[object], runs: int, **environment: str) -> tuple[str, float]:
    """The output, and the median CPU time."""
    times = []
    for _ in range(runs):
        start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment)
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start)
    return done.stdout, median(times)


def lint(pairs: Pairs, arguments: argparse.Namespace) -> tuple[list[dict], float]:
    Path(".ctx.toml").write_text(
        "".join(
            f'[constraints."architecture:r{number}"]\nforbid_import = "{source} -> {target}"\n'
            f"allow_types = {json.dumps(arguments.allow_types)}\n"
            for number, (source, target) in enumerate(pairs)
        )
    )
    timed([sys.executable, "-P", "-m", "ctxgit", "index"], 1)
    output, seconds = timed([sys.executable, "-P", "-m", "ctxgit", "lint", "--json"], arguments.runs)
    return json.loads(output)["violations"], seconds


def import_linter(pairs: Pairs, arguments: argparse.Namespace) -> tuple[Found, float]:
    root = Path(arguments.source_root)

    def module(path: str) -> str:
        return ".".join(Path(path).relative_to(root).with_suffix("").parts)

    def file(name: str) -> str:
        path = root / name.replace(".", "/")
        return (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).as_posix()

    Path(".importlinter").write_text(
        f"[importlinter]\nroot_package = {module(pairs[0][0]).partition('.')[0]}\n"
        f"exclude_type_checking_imports = {arguments.allow_types}\n"
        + "".join(
            f"[importlinter:contract:{number}]\nname = {number}\ntype = forbidden\n"
            "allow_indirect_imports = True\n"
            f"source_modules = {module(source)}\nforbidden_modules = {module(target)}\n"
            for number, (source, target) in enumerate(pairs)
        )
    )
    output, seconds = timed(
        [arguments.peer, "--no-cache"], arguments.runs, PYTHONPATH=str(root), COLUMNS="500"
    )
    imports = re.findall(r"(\S+) -> (\S+) \((l\..*?)\)", output)
    return {(file(a), file(b), int(n)) for a, b, lines in imports for n in re.findall(r"\d+", lines)}, seconds


def dependency_cruiser(pairs: Pairs, arguments: argparse.Namespace) -> tuple[Found, float]:
    kinds = {"dependencyTypesNot": ["type-only", "type-import"]} if arguments.allow_types else {}
    rules = [
        {"name": f"r{number}", "from": {"path": f"^{source}"}, "to": {"path": f"^{target}", **kinds}}
        for number, (source, target) in enumerate(pairs)
    ]
    options = {"tsPreCompilationDeps": True, "tsConfig": {"fileName": "tsconfig.json"}}
    Path("cruise.json").write_text(json.dumps({"forbidden": rules, "options": options}))
    command = [arguments.peer, "--config", "cruise.json", "--output-type", "json", *arguments.folders]
    output, seconds = timed(command, arguments.runs)
    return {(each["from"], each["to"]) for each in json.loads(output)["summary"]["violations"]}, seconds


if __name__ == "__main__":
    main()

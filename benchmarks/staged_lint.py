"""Times `lint --staged` beside `prompt`, on a commit that edits the files named.

The first run after an edit also updates the index, so each command gets an edit of its own.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from import_rules import timed

_CLOCK_TICK = 0.1  # seconds, after which a file's stamp is trusted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="only read, never changed")
    parser.add_argument("files", nargs="+", help="from the repository's root")
    parser.add_argument("--settings", type=Path, required=True, help="a .ctx.toml that holds the rules")
    parser.add_argument("--task", required=True)
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    ctx = [sys.executable, "-P", "-m", "ctxgit"]
    commands = {"lint --staged": [*ctx, "lint", "--staged"], "prompt": [*ctx, "prompt", arguments.task]}
    settings = arguments.settings.read_bytes()
    with tempfile.TemporaryDirectory(prefix="ctxgit-staged-") as folder:
        git("clone", "-q", "--shared", str(arguments.repository.resolve()), folder)
        os.chdir(folder)
        Path(".ctx.toml").write_bytes(settings)
        subprocess.run([*ctx, "lint", "--update-baseline"], check=True)
        times: dict[str, list[float]] = {}
        for _ in range(arguments.runs):
            for name, command in commands.items():
                git("add", "-A")
                git("-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-qm", "Edit")
                timed([*ctx, "index"], 1)
                for path in map(Path, arguments.files):
                    path.write_bytes(path.read_bytes() + b"\n")
                git("add", "-A")
                time.sleep(_CLOCK_TICK)
                for state in ("after the edit", "index warm"):
                    times.setdefault(f"{name}, {state}", []).append(timed(command, 1)[1])
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    for name, seconds in times.items():
        print(f"{name}: {median(seconds):.3f} CPU s")


def git(*arguments: str) -> None:
    subprocess.run(["git", "-c", "advice.detachedHead=false", *arguments], check=True)


if __name__ == "__main__":
    main()

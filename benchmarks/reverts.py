"""Scores `git ctx history` on labelled reverts and on false friends.

    python benchmarks/reverts.py LABELS REPO_FOLDER...

LABELS has a JSON object a line: `commit`, `path`, `form`, and `undoes`, which is empty for a false friend.
The folders are full clones, and are only read: each commit becomes the HEAD of a temporary clone.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from ctxgit.api import Workspace
from ctxgit.history.standing import History

LEAST_FOUND = 0.95


class Label(NamedTuple):
    commit: str
    path: str
    form: str
    undoes: list[str]


def git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["git", "-C", folder, *arguments], capture_output=True, text=True)


def is_found(clone: Path, label: Label) -> bool:
    """Each labelled target that changed the path must be paired with the commit there."""
    history = Workspace(str(clone)).history(label.path, 1)
    targets = {
        t for t in label.undoes if git(clone, "diff", "--quiet", f"{t}^", t, "--", label.path).returncode
    }
    return bool(targets) and targets <= undone(history, label.commit)


def undone(history: History, commit: str) -> set[str]:
    """A reland is not hidden: it stands, and names the revert that it undoes."""
    reverted = {target for entry in history.hidden if entry.commit == commit for target in entry.undoes}
    return reverted | {
        target for shown in history.commits if shown.commit == commit for target in shown.relands
    }


def is_left_alone(clone: Path, label: Label) -> bool:
    """Nothing of a false friend may be hidden, at its path or at any other."""
    histories = [Workspace(str(clone)).history(path, 1) for path in (label.path, None)]
    return all(not history.hidden and history.commits[0].commit == label.commit for history in histories)


def score(label: Label, folders: list[Path]) -> bool:
    source = next((f for f in folders if not git(f, "cat-file", "-e", label.commit).returncode), None)
    if source is None:
        sys.exit(f"none of the folders has commit {label.commit}")
    with tempfile.TemporaryDirectory() as temporary:
        clone = Path(temporary)
        git(clone, "clone", "--shared", "--no-checkout", str(source), ".").check_returncode()
        git(clone, "update-ref", "--no-deref", "HEAD", label.commit).check_returncode()
        return is_found(clone, label) if label.undoes else is_left_alone(clone, label)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("labels", type=Path, metavar="LABELS")
    parser.add_argument("folders", type=Path, nargs="+", metavar="REPO_FOLDER")
    arguments = parser.parse_args()
    rows = map(json.loads, arguments.labels.read_text(encoding="utf-8").splitlines())
    folders = [folder.resolve() for folder in arguments.folders]
    undos, friends = [], []
    for label in (Label(*(row[key] for key in Label._fields)) for row in rows):
        right = score(label, folders)
        (undos if label.undoes else friends).append(right)
        print(f"{'ok' if right else 'WRONG':<6}{label.commit[:10]}  {label.form:<32}{label.path}")
    print(f"undos found: {sum(undos)} of {len(undos)}")
    print(f"false friends hidden: {friends.count(False)} of {len(friends)}")
    return int(sum(undos) < LEAST_FOUND * len(undos) or not all(friends))


if __name__ == "__main__":
    sys.exit(main())

"""The index is a cache: whatever happens to it, there is an answer or one clear line."""

import os
import random
import resource
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.helpers import modules


@pytest.fixture
def index(project):
    project.commit(modules(30))
    project.ctx("index")
    return project.root / ".git/ctx/index.db"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:50],
        lambda data: b"not a database" * 1000,
        lambda data: data[:8192] + random.Random(0).randbytes(len(data) - 8192),
    ],
    ids=["half", "header only", "overwritten", "scrambled"],
)
def test_a_damaged_index_is_rebuilt_with_a_notice(project, index, damage):
    expected = project.ctx("graph").stdout
    index.write_bytes(damage(index.read_bytes()))
    assert project.json("status")["fresh"] is False
    answer = project.ctx("graph")
    assert answer.stdout == expected
    assert answer.stderr == "git ctx: the index was damaged; rebuilding it\n"


def test_another_versions_index_is_rebuilt_with_a_notice(project, index):
    with closing(sqlite3.connect(index)) as db:
        db.executescript("PRAGMA user_version = 7; DROP TABLE links; CREATE TABLE extra (x)")
    assert "another version" in project.ctx("index").stderr
    assert project.json("index")["files"] == 30


def test_rebuild_parses_everything(project, index):
    assert project.json("index", "--rebuild")["parsed"] == 30


def test_an_index_that_cannot_be_written_still_gives_fresh_answers(project, index):
    project.write({"new.py": "def novelty(): pass\n"})
    index.chmod(0o444)
    index.parent.chmod(0o555)
    # Root writes anywhere, until it gives that power up.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    answer = project.run(*unprivileged, "git", "ctx", "show", "novelty")
    assert "1\tdef novelty" in answer.stdout
    assert "in memory" in answer.stderr
    refusal = project.run(*unprivileged, "git", "ctx", "index", status=2).stderr
    assert refusal.count("\n") == 1 and "permissions" in refusal
    index.parent.chmod(0o755)


def test_a_full_disk_gives_one_line_and_loses_nothing(project, index):
    project.write(modules(200, word="more"))
    full = subprocess.run(
        ["git", "ctx", "index"],
        cwd=project.root,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert (full.returncode, full.stderr.count("\n")) == (2, 1)
    assert "space" in full.stderr
    project.assert_fresh("more")


def test_eight_prompts_during_a_build_agree(project):
    project.commit(modules(150))
    command = ["git", "ctx", "prompt", "step_7_3"]
    running = [subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE) for _ in range(8)]
    outputs = {process.communicate()[0] for process in running}
    assert [process.returncode for process in running] == [0] * 8
    assert len(outputs) == 1 and b"def step_7_3" in outputs.pop()


def test_fifty_deleted_branches_leave_it_near_the_size_of_one(project, index):
    one = index.stat().st_size
    for number in range(50):
        project.git("checkout", "-qb", f"topic{number}", "main")
        project.commit(modules(10, word=f"topic{number}"))
        project.ctx("index")
    project.git("checkout", "-q", "main")
    project.git("branch", "-D", *(f"topic{number}" for number in range(50)))
    assert project.json("index")["parsed"] == 0
    assert index.stat().st_size < 1.5 * one


def test_a_removed_worktrees_view_is_dropped(project, index):
    project.git("worktree", "add", "-q", "../other")
    project.ctx("index", cwd="../other")
    both = index.stat().st_size
    project.git("worktree", "remove", "../other")
    project.ctx("index")
    assert index.stat().st_size < both
    project.assert_fresh("step")

"""Snapshots are users' data: nothing loses them, and nothing publishes them."""

import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from ctxgit.api import Workspace
from tests.helpers import Project
from tests.snapshots.support import SHOP, append, edit, listed, save, show, work_tree

STORE = ".git/ctx-snapshots/snapshots.db"


def killed_at(step, action):
    """Runs the action in a child that dies just before its Nth write. False if it has fewer writes."""
    child = os.fork()
    if child:
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, 9)
        return status == 9
    steps, connect = count(), sqlite3.connect

    def about_to_write():
        if next(steps) == step:
            os._exit(9)

    def traced(path, **options):
        db = connect(path, **options)
        if "ctx-snapshots" in path:
            db.execute("PRAGMA cache_size = 1")  # so that half a transaction does reach the file
            db.set_trace_callback(lambda sql: sql.startswith(("SELECT", "PRAGMA")) or about_to_write())
        return db

    def audit(event, arguments):
        if event in ("os.rename", "os.remove") and ".git" not in os.fsdecode(arguments[0]):
            about_to_write()

    status = 1
    try:
        sqlite3.connect = traced
        sys.addaudithook(audit)
        action()
        status = 0
    finally:
        os._exit(status)


forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


@forks
def test_a_kill_at_each_write_of_the_first_snapshot(project):
    project.commit(SHOP)
    project.write({"draft.bin": os.urandom(50_000)})
    snapshots, then = Workspace(project.root).snapshots, work_tree(project)
    for step in count():
        if not killed_at(step, lambda: snapshots.save(goal="Survive")):
            break
        assert snapshots.list(everything=True).snapshots == []
    assert step > 8
    (project.root / "draft.bin").unlink()
    snapshots.restore("1", files=True)
    assert work_tree(project) == then


@forks
def test_a_kill_at_each_write_of_a_restore(shop):
    snapshots, opening = Workspace(shop.root).snapshots, work_tree(shop)
    for step in count():
        append(shop, "shop/tax.py", f"STEP = {step}\n")
        append(shop, "README.md", f"Step {step}.\n")
        shop.write({"draft.py": f"DRAFT = {step}\n"})
        unsaved, last = work_tree(shop), snapshots.list().snapshots[-1]
        if not killed_at(step, lambda: snapshots.restore("1", files=True)):
            break
        if (backup := snapshots.list().snapshots[-1]) != last:
            assert backup.kind == "backup"
            snapshots.restore(backup.id, files=True)
        assert work_tree(shop) == unsaved
    assert step > 8
    assert work_tree(shop) == opening


def test_writers_at_once_lose_nothing(project):
    project.commit(SHOP)
    commands = [["git", "ctx", "snapshot", "--goal", "Race", "--todo", f"task {n}"] for n in range(4)]
    writers = [subprocess.Popen(command, cwd=project.root, stdout=subprocess.DEVNULL) for command in commands]
    assert [writer.wait() for writer in writers] == [0] * 4
    checklist = show(project)["checklist"]
    assert [todo["number"] for todo in checklist] == [1, 2, 3, 4]
    assert {todo["text"] for todo in checklist} == {f"task {n}" for n in range(4)}

    project.commit({"new.py": "NEW = 1\n"})
    command = ["git", "ctx", "snapshot", "list"]
    readers = [subprocess.Popen(command, cwd=project.root, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [reader.wait() for reader in readers] == [0] * 3
    assert [each["kind"] for each in listed(project, "--all")] == ["manual"] * 4 + ["commit"]


def test_whole_after_everything_else_is_gone(project, tmp_path):
    project.commit(SHOP)
    project.git("worktree", "add", "-q", "-b", "side", tmp_path / "side")
    side = Project(tmp_path / "side")
    side.ctx("snapshot", "--goal", "In a worktree")
    edit(side, "shop/tax.py", "def gross(", "def with_tax(")
    side.commit()
    side.write({"draft.py": "DRAFT = 1\n"})
    last, then = save(side), work_tree(side)
    summary = show(side, last)
    assert summary["unmigrated"]

    project.git("worktree", "remove", "--force", side.root)
    project.git("branch", "-D", "side")
    project.ctx("uninstall")
    shutil.rmtree(project.root / ".git/ctx", ignore_errors=True)
    project.git("reflog", "expire", "--expire=now", "--all")
    project.git("gc", "-q", "--prune=now")
    assert show(project, last) == summary
    assert show(project, "2")["unmigrated"] == summary["unmigrated"]
    project.ctx("snapshot", "restore", last, "--files")
    assert work_tree(project) == then


def test_private_and_out_of_every_push(shop):
    def objects_and_refs():
        return shop.git("cat-file", "--batch-all-objects", "--batch-check"), shop.git("for-each-ref")

    before = objects_and_refs()
    shop.write({"draft.py": "UNPUBLISHED = 1\n"})
    shop.ctx("snapshot")
    shop.ctx("snapshot", "restore", "1", "--files")
    assert objects_and_refs() == before
    assert stat.S_IMODE((shop.root / STORE).parent.stat().st_mode) == 0o700


def test_a_newer_format_and_damage_are_reported_and_left_alone(shop):
    store = shop.root / STORE
    with closing(sqlite3.connect(store)) as db:
        db.execute("PRAGMA user_version = 2")
    for data, message in ((store.read_bytes(), "upgrade ctxgit"), (b"not a database" * 99, "is damaged")):
        store.write_bytes(data)
        assert message in shop.ctx("snapshot", "-m", "note", status=2).stderr
        assert message in shop.ctx("prompt", "the cart's total").stderr
        assert store.read_bytes() == data


def test_format_1_is_still_read(project):
    project.commit(SHOP, "start")
    (project.root / STORE).parent.mkdir()
    with closing(sqlite3.connect(project.root / STORE)) as db:
        db.executescript(Path(__file__).with_name("format-1.sql").read_text())
    assert [each["kind"] for each in listed(project, "--all")] == ["manual", "commit", "manual"]
    summary = show(project, "3")
    assert (summary["goal"], summary["todo"], summary["keep"]) == (
        "Rename gross",
        ["mend the cart"],
        ["rate"],
    )
    assert [(site["path"], site["line"]) for site in summary["unmigrated"]] == [("shop/cart.py", 5)]
    assert show(project, "2")["changed"][0]["was"] == "shop/tax.py::gross"
    project.ctx("snapshot", "restore", "3", "--files")
    assert "def with_tax(" in (project.root / "shop/tax.py").read_text()
    assert (project.root / "draft.txt").read_text() == "Not committed.\n"

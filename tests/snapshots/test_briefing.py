"""What prompts and hooks do with an open refactor."""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing

from ctxgit.git.repo import find_repo
from ctxgit.git.worktree import UNSETTLED
from ctxgit.index.sync import read_fresh
from ctxgit.snapshots import store_path
from ctxgit.snapshots.briefing import briefing
from ctxgit.text.tokens import count_tokens
from tests.helpers import modules, shown_lines
from tests.snapshots.support import SHOP, append, edit, listed


def brief(project):
    return read_fresh(find_repo(project.root), lambda synced: briefing(synced.view, synced.settings))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_bare_prompt_tells_the_goal_what_is_done_and_what_is_left(shop):
    shop.ctx("snapshot", "--todo", "Mend the cart", "--keep", "Prices stay gross", "--avoid", "Floats")
    edit(shop, "shop/tax.py", "def gross(", "def with_tax(")
    shop.commit()
    prompt = shop.json("prompt")
    expected = (
        "Rework the taxes",
        "Mend the cart",
        "Prices stay gross",
        "Floats",
        "with_tax",
        "shop/cart.py:5",
    )
    assert [text for text in expected if text not in prompt["text"]] == []
    assert 5 in shown_lines(prompt, "shop/cart.py")
    shop.ctx("snapshot", "finish")
    assert "Rework the taxes" not in shop.ctx("prompt", "the cart's total").stdout


def test_fifty_files_are_grouped_within_600_tokens(project):
    project.commit(modules(60, functions=4))
    todos = [f"--todo=Move the helpers of module {n} behind the new facade" for n in range(20)]
    project.ctx(
        "snapshot", "--goal", "Rename each first step", *todos, "--keep=pkg", "-m", "很长的说明" * 200
    )
    for n in range(1, 51):
        edit(project, f"pkg/mod{n}.py", f"def step_{n}_0(", f"def stage_{n}(")
        edit(project, f"pkg/mod{n}.py", f"def step_{n}_1(value", f"def step_{n}_1(value, context")
    found = brief(project)
    sections = dict(found.sections)
    assert list(sections) == ["keep_broken", "todo", "unmigrated", "changed", "notes"]
    assert sections["changed"][0] == "50 files; symbols: 50 renamed, 50 new signature"
    assert sections["unmigrated"][0] == f"{len(found.sites)} sites in 50 files"
    lines = [found.goal, *found.keep, *(line for lines in sections.values() for line in lines)]
    assert 300 < count_tokens("\n".join(lines)) < 600


def test_remembered_findings_are_never_stale(shop):
    def settled_sites():
        repo = find_repo(shop.root)
        wait_until(
            lambda: read_fresh(
                repo, lambda synced: all(r.stamp != UNSETTLED for r in synced.view.rows.values())
            )
        )
        return brief(shop).sites

    edit(shop, "shop/tax.py", "def gross(", "def with_tax(")
    assert settled_sites() == settled_sites() == [("shop/cart.py", 5)]
    (memo,) = (shop.root / ".git/ctx").glob("*.findings")
    memo.write_bytes(memo.read_bytes()[:-3])
    assert settled_sites() == [("shop/cart.py", 5)]
    edit(shop, "shop/cart.py", "def total", "\ndef total")
    assert settled_sites() == [("shop/cart.py", 6)]
    shop.git("commit", "-q", "-a", "-m", "theirs after all", "--author", "Other <other@example.com>")
    assert settled_sites() == []


def test_it_answers_when_the_snapshots_cannot_be_written(shop, monkeypatch):
    shop.commit({"new.py": "def new():\n    pass\n"})
    connect = sqlite3.connect

    def read_only(path, **options):
        return (
            connect(f"file:{path}?mode=ro", uri=True, **options)
            if "ctx-snap" in path
            else connect(path, **options)
        )

    monkeypatch.setattr(sqlite3, "connect", read_only)  # permissions don't bind root
    assert brief(shop).sections == [("changed", ["added new in new.py"])]


def test_without_snapshots_next_to_nothing_is_imported(project):
    project.commit(SHOP)
    script = "import sys; from ctxgit.api import Workspace; Workspace().prompt('cart'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=project.root, text=True).split()
    assert [name for name in loaded if name.startswith("ctxgit.snapshots.")] == ["ctxgit.snapshots.briefing"]


def test_the_hook_takes_a_snapshot_of_each_commit(shop):
    def finished_by_the_worker():
        with closing(sqlite3.connect(store_path(find_repo(shop.root)))) as db:
            return db.execute("SELECT count(findings) FROM snapshots").fetchone()[0]

    shop.ctx("init")
    for number in (1, 2):
        append(shop, "shop/tax.py", f"STEP_{number} = {number}\n")
        shop.commit(message=f"step {number}")
    wait_until(lambda: finished_by_the_worker() == 3)
    shop.ctx("uninstall")  # waits for the worker
    assert [each["message"] for each in listed(shop)[1:]] == ["step 1", "step 2"]

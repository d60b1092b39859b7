"""Whose work counts, and which refactor is this branch's, as git rewrites and merges history."""

import pytest

from tests.snapshots.support import SHOP, append, changed, commit_as_other, edit, listed, show

OURS = {"shop/tax.py::rate": "body"}


def do_our_work(project):
    edit(project, "shop/tax.py", "else 0", "else 20")
    project.commit(message="ours")


def others_work_on_main(project, old="/ 100", new="/ 100.0"):
    project.git("switch", "-q", "main")
    edit(project, "shop/tax.py", old, new)
    project.write({"shop/theirs.py": "def theirs():\n    pass\n"})
    commit_as_other(project)
    project.git("switch", "-q", "work")


def prune(project):
    project.git("reflog", "expire", "--expire=now", "--all")
    project.git("gc", "-q", "--prune=now")


def test_a_read_catches_up_from_commits_alone(shop):
    do_our_work(shop)
    shop.commit({"shop/new.py": "def new():\n    pass\n"}, "second")
    append(shop, "shop/cart.py", "UNSAVED = 1\n")
    assert [(each["kind"], each["message"]) for each in listed(shop)] == [
        ("manual", "Rework the taxes"),
        ("commit", "ours"),
        ("commit", "second"),
    ]
    assert changed(shop, "2") == OURS
    assert changed(shop, "3") == OURS | {"shop/new.py::new": "added"}
    assert "shop/cart.py::UNSAVED" in changed(shop)


@pytest.mark.parametrize("command", [("rebase", "main"), ("merge", "--no-edit", "main")])
def test_what_others_did_to_the_same_file_does_not_count(shop, command):
    do_our_work(shop)
    others_work_on_main(shop)
    shop.git(*command)
    prune(shop)
    assert changed(shop) == OURS
    edit(shop, "shop/tax.py", "RATE = 19", "RATE = 21")
    shop.commit()
    assert changed(shop) == OURS | {"shop/tax.py::RATE": "body"}


@pytest.mark.parametrize("operation", ["rebase", "merge"])
def test_midway_through_a_conflict(shop, operation):
    do_our_work(shop)
    others_work_on_main(shop, "else 0", "else 5")
    shop.git(operation, "main", status=1)
    assert changed(shop) == OURS
    refusal = shop.ctx("snapshot", "restore", "1", "--files", status=2).stderr
    assert f"a git {operation} is in progress; nothing was written" in refusal
    assert "<<<<<<<" in (shop.root / "shop/tax.py").read_text()


def test_a_stale_call_that_a_merge_brings_in(shop):
    edit(shop, "shop/tax.py", "rate(", "percent(")
    shop.commit()
    shop.git("switch", "-q", "main")
    shop.write({"shop/theirs.py": "from shop import tax\n\ntax.rate('fr')\n"})
    commit_as_other(shop)
    shop.git("switch", "-q", "work")
    shop.git("merge", "--no-edit", "main")
    assert [(site["path"], site["line"]) for site in show(shop)["unmigrated"]] == [("shop/theirs.py", 3)]


def test_a_rebase_of_older_own_commits_adds_nothing_and_takes_one_snapshot(project):
    project.commit(SHOP, "start")
    project.git("switch", "-q", "-c", "work")
    edit(project, "shop/tax.py", "RATE = 19", "RATE = 7")
    project.commit({"shop/older.py": "def older():\n    pass\n"}, "older")
    project.ctx("snapshot", "--goal", "Later work")
    do_our_work(project)
    project.commit(message="also ours")
    assert len(listed(project)) == 3
    others_work_on_main(project)
    project.git("rebase", "main")
    prune(project)
    assert changed(project) == OURS
    assert len(listed(project)) == 4


def test_amending_even_the_commit_that_it_opened_on(project):
    project.commit(SHOP, "start")
    project.ctx("snapshot", "--goal", "Amend")
    edit(project, "shop/tax.py", "else 0", "else 20")
    project.git("commit", "-q", "-a", "--amend", "-m", "start again")
    prune(project)
    assert changed(project) == changed(project, "2") == OURS


def test_own_commits_from_before_the_opening_do_not_count(project):
    project.commit(SHOP, "start")
    project.git("branch", "work")
    project.commit({"shop/older.py": "def older():\n    pass\n"}, "older")
    project.git("switch", "-q", "work")
    project.ctx("snapshot", "--goal", "Later work")
    do_our_work(project)
    project.git("merge", "--no-edit", "main")
    assert changed(project) == OURS


def test_a_refactor_belongs_to_its_branch(shop):
    shop.git("branch", "-m", "taxes/v2.0")
    assert (show(shop)["branch"], show(shop)["goal"]) == ("taxes/v2.0", "Rework the taxes")
    shop.ctx("snapshot")
    shop.git("branch", "-c", "a-copy")
    shop.git("switch", "-q", "a-copy")
    assert "no refactor is open on a-copy" in shop.ctx("snapshot", "show", status=2).stderr
    shop.ctx("snapshot", "--goal", "Another")
    shop.git("branch", "-D", "taxes/v2.0")
    assert [each["goal"] for each in listed(shop)] == ["Another"]
    assert {(each["branch"], each["state"]) for each in listed(shop, "--all")} == {
        ("taxes/v2.0", "orphaned"),
        ("a-copy", "open"),
    }
    shop.git("switch", "-q", "--detach")
    assert "HEAD is detached" in shop.ctx("snapshot", "--goal", "Nowhere", status=2).stderr

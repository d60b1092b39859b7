import os

import pytest

from tests.snapshots.support import SHOP, append, commit_as_other, edit, listed, save, show, work_tree


def restore(project, snapshot_id):
    return project.json("snapshot", "restore", snapshot_id, "--files")


def refused(project, snapshot_id):
    before = work_tree(project)
    message = project.ctx("snapshot", "restore", snapshot_id, "--files", status=2).stderr
    assert work_tree(project) == before
    assert "nothing was written" in message
    return message


def test_without_files_only_the_summary_goes_back(shop):
    early = save(shop, "--todo", "first")
    shop.ctx("snapshot", "--goal", "Another goal", "--todo", "second", "--done", "1")
    append(shop, "shop/tax.py", "MORE = 1\n")
    files = work_tree(shop)
    shop.ctx("snapshot", "restore", early)
    assert work_tree(shop) == files
    summary = shop.json("snapshot", "--todo", "third")
    assert summary["goal"] == "Rework the taxes"
    assert [(todo["number"], todo["text"]) for todo in summary["checklist"]] == [(1, "first"), (3, "third")]


def test_files_go_back_and_the_restore_can_be_undone(shop):
    shop.write({".gitignore": "*.log\n", "draft.bin": b"\0\xff\r\n", "run.sh": "true\n", "swap": "a file\n"})
    (shop.root / "run.sh").chmod(0o700)
    (shop.root / "README.md").unlink()
    (shop.root / "link").symlink_to("shop/tax.py")
    shop.write({"debug.log": "ignored\n"})
    early, then = save(shop), work_tree(shop)

    for name in ("draft.bin", "link", "swap", "run.sh"):
        (shop.root / name).unlink()
    shop.commit({"README.md": "Back.\n", "swap/inner.txt": "now a folder\n", "deep/er/new.py": "NEW = 1\n"})
    append(shop, "shop/tax.py", "STAGED = 1\n")
    shop.git("add", "shop/tax.py")
    shop.write({":odd name\n.txt": "untracked\n"})
    later = work_tree(shop)
    head, staged = shop.git("rev-parse", "HEAD"), (shop.root / ".git/index").read_bytes()

    restored = restore(shop, early)
    assert work_tree(shop) == then
    assert not (shop.root / "deep").exists()
    assert {file["path"] for file in restored["files"]} == {
        p for p in then | later if then.get(p) != later.get(p)
    }
    assert (shop.git("rev-parse", "HEAD"), (shop.root / ".git/index").read_bytes()) == (head, staged)
    restore(shop, restored["undo"])
    assert work_tree(shop) == later


@pytest.mark.parametrize("command", [("rebase", "main"), ("merge", "--no-edit", "main")])
def test_what_others_changed_since_is_merged_in(shop, command):
    edit(shop, "shop/tax.py", "RATE = 19", "RATE = 20")
    shop.commit()
    edit(shop, "shop/tax.py", "RATE = 20", "RATE = 21")
    early = save(shop)
    edit(shop, "shop/tax.py", "RATE = 21", "RATE = 22")
    shop.commit()
    shop.git("switch", "-q", "main")
    edit(shop, "shop/tax.py", "/ 100", "/ 100.0")
    shop.write({"theirs.txt": "theirs\n"})
    commit_as_other(shop)
    shop.git("switch", "-q", "work")
    shop.git(*command)
    assert restore(shop, early)["files"] == [{"path": "shop/tax.py", "change": "edited"}]
    text = (shop.root / "shop/tax.py").read_text()
    assert "RATE = 21" in text and "/ 100.0" in text


def test_a_conflict_writes_nothing(shop):
    edit(shop, "shop/tax.py", "RATE = 19", "RATE = 20")
    append(shop, "README.md", "More.\n")
    early = save(shop)
    shop.git("checkout", ".")
    edit(shop, "shop/tax.py", "RATE = 19", "RATE = 7")
    commit_as_other(shop)
    assert "shop/tax.py" in refused(shop, early)
    assert listed(shop)[-1]["id"] == early


def test_a_file_of_ours_that_another_has_edited_is_not_deleted(shop):
    shop.commit({"new.py": "OURS = 1\n"})
    append(shop, "new.py", "THEIRS = 1\n")
    commit_as_other(shop)
    assert "new.py" in refused(shop, "1")


def test_it_never_writes_through_a_link(shop, tmp_path):
    shop.write({"docs/page.md": "ours\n", "single.txt": "ours\n", "hard.txt": "ours\n"})
    early, then = save(shop), work_tree(shop)
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "page.md").write_text("outside\n")
    shop.git("clean", "-qfd")
    (shop.root / "docs").symlink_to(outside)
    (shop.root / "single.txt").symlink_to(outside / "page.md")
    os.link(outside / "page.md", shop.root / "hard.txt")
    shop.write({".git/info/exclude": "docs\n"})
    assert "docs is in the way of docs/page.md" in refused(shop, early)
    shop.write({".git/info/exclude": ""})
    restore(shop, early)
    assert work_tree(shop) == then
    assert [(path.name, path.read_text()) for path in outside.iterdir()] == [("page.md", "outside\n")]


def test_ignored_and_oversized_files_are_left_alone(shop):
    shop.write({"local.cfg": "old\n", "cache": "a file\n"})
    early = save(shop)
    (shop.root / "cache").unlink()
    shop.write({".git/info/exclude": "local.cfg\n*.tmp\n", "local.cfg": "precious\n", "cache/a.tmp": "x\n"})
    assert "cache/a.tmp is in the way of cache" in refused(shop, early)
    (shop.root / "cache/a.tmp").unlink()
    shop.write({"dump.bin": bytes(17 << 20)})
    assert restore(shop, early)["left_alone"] == ["dump.bin", "local.cfg"]
    assert (shop.root / "local.cfg").read_text() == "precious\n"
    assert (shop.root / "dump.bin").exists()


def test_files_that_a_restore_stops_ignoring_survive_its_undo(shop):
    shop.write({".gitignore": "build/\n", "build/out.bin": "precious\n"})
    later = work_tree(shop)
    undone = restore(shop, restore(shop, "1")["undo"])
    assert undone["left_alone"] == ["build/out.bin"]
    assert work_tree(shop) == later


def test_an_edit_that_git_is_told_to_overlook_is_saved_first(shop):
    append(shop, "README.md", "Ours.\n")
    early = save(shop)
    shop.git("checkout", ".")
    shop.git("update-index", "--assume-unchanged", "README.md")
    append(shop, "README.md", "Hidden.\n")
    later = work_tree(shop)
    restore(shop, restore(shop, early)["undo"])
    assert work_tree(shop) == later


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_is_restored(shop, flag):
    clean, opening = work_tree(shop), save(shop)
    append(shop, "README.md", "First.\n")
    save(shop)
    append(shop, "README.md", "Second.\n")
    shop.git("update-index", flag, "README.md")
    later = work_tree(shop)
    restored = restore(shop, opening)
    assert work_tree(shop) == clean
    restore(shop, restored["undo"])
    assert work_tree(shop) == later


def test_line_ends_and_filters_come_back_as_checked_out(project):
    project.git("config", "filter.rot.clean", "tr a-z n-za-m")
    project.git("config", "filter.rot.smudge", "tr a-z n-za-m")
    attributes = "*.txt text eol=crlf\n*.rot filter=rot\n"
    project.commit(SHOP | {".gitattributes": attributes, "a.txt": b"one\r\ntwo\r\n", "b.rot": "plain\n"})
    project.ctx("snapshot", "--goal", "Edit")
    then = work_tree(project)
    (project.root / "a.txt").unlink()
    project.commit({"b.rot": "changed\n"})
    restore(project, "1")
    assert work_tree(project) == then


def test_a_deleted_branch_is_taken_up_on_another(shop):
    edit(shop, "shop/tax.py", "RATE = 19", "RATE = 20")
    shop.commit()
    shop.write({"draft.py": "DRAFT = 1\n"})
    last, then = save(shop, "--todo", "carry on"), work_tree(shop)
    shop.git("clean", "-qfd")
    shop.git("switch", "-q", "main")
    shop.git("branch", "-D", "work")
    shop.ctx("snapshot", "--goal", "Unrelated")
    assert "belongs to another refactor" in shop.ctx("snapshot", "restore", last, status=2).stderr
    shop.ctx("snapshot", "finish")
    restore(shop, last)
    assert work_tree(shop) == then
    assert (show(shop)["branch"], show(shop)["todo"]) == ("main", ["carry on"])

"""An update does the least work, and its answers are those of a fresh build."""

import os
import shutil
import signal
import subprocess
import time

import psutil

from tests.helpers import Project, modules, shown_lines

CALLER = "from b import f\n\ndef main():\n    return f()\n"
CALLEE = "def f():\n    return 1\n"


def work(project):
    result = project.json("index")
    return result["parsed"], result["relinked"]


def test_an_edit_that_keeps_every_interface_parses_and_relinks_one_file(project):
    project.commit({"a.py": CALLER, "b.py": CALLEE, "c.py": "x = 1\n"})
    assert work(project) == (3, 3)
    project.commit({"b.py": "# moved down\n\ndef f():\n    print('now')\n    return 2\n"})
    assert work(project) == (1, 1)
    assert work(project) == (0, 0)
    assert project.edges() == {("a.py::main", "b.py::f")}


def test_an_interface_change_relinks_only_those_who_looked_that_name_up(project):
    other = "from b import g\n\ng()\n"
    project.commit({"a.py": CALLER, "other.py": other, "b.py": CALLEE + "def g(): pass\n", "c.py": "x = 1\n"})
    work(project)
    project.write({"b.py": "def g(): pass\n"})
    assert work(project) == (1, 2)


def test_a_dirty_file_is_parsed_once_and_not_again_when_committed(project):
    project.commit({"b.py": CALLEE})
    work(project)
    project.write({"b.py": CALLEE + "x = 2\n"})
    assert [work(project), work(project)] == [(1, 1), (0, 0)]
    project.commit()
    assert work(project) == (0, 0)


def test_a_visited_branch_a_new_worktree_a_rename_and_a_touch_parse_nothing(project, tmp_path):
    project.commit(modules(30))
    work(project)
    for branch in ("one", "two"):
        project.git("checkout", "-qb", branch)
        project.commit(modules(30, word=branch))
        assert work(project)[0] == 30
    for branch in ("main", "one", "two", "main"):
        project.git("checkout", "-q", branch)
        assert work(project)[0] == 0
    project.git("worktree", "add", "-q", str(tmp_path / "second"), "one")
    assert work(Project(tmp_path / "second"))[0] == 0
    project.git("mv", "pkg/mod29.py", "pkg/last.py")
    assert work(project) == (0, 1)
    for path in project.root.glob("pkg/*.py"):
        path.touch()
    assert work(project) == (0, 0)


def test_with_hooks_off_each_answer_equals_a_fresh_builds(project, tmp_path):
    project.commit({"a.py": CALLER, "b.py": CALLEE})
    project.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Project(tmp_path / "clone")
    clone.ctx("index")
    for number in range(3):
        project.commit({f"new{number}.py": f"from b import f\n\ndef main{number}():\n    f()\n"})
    clone.git("pull", "-q")
    clone.assert_fresh("main")
    assert len(clone.edges()) == 4
    clone.git("mv", "b.py", "renamed.py")
    clone.write({"a.py": CALLER.replace("from b", "from renamed")})
    clone.assert_fresh("main")
    assert clone.edges() == {("a.py::main", "renamed.py::f")}
    clone.git("reset", "-q", "--hard")
    clone.assert_fresh("main")
    assert len(clone.edges()) == 4


def test_an_edge_follows_its_target(project):
    project.commit({"a.py": "import b\n\ndef main():\n    b.f()\n", "b.py": CALLEE})
    steps = [
        ({"b.py": "# a comment\n" + CALLEE}, "b.py::f"),
        ({"b.py": "# gone\n"}, None),
        ({"b.py": CALLEE}, "b.py::f"),
        ({"b.py": "from inner import f\n", "inner.py": CALLEE}, "inner.py::f"),
        ({"inner.py": "from deep import *\n"}, None),
        ({"deep.py": CALLEE}, "deep.py::f"),
    ]
    for files, target in steps:
        project.write(files)
        assert project.edges() == ({("a.py::main", target)} if target else set())


def test_edits_that_git_status_hides_are_seen(project):
    project.commit({"assumed.py": CALLEE, "skipped.py": CALLEE})
    project.git("update-index", "--assume-unchanged", "assumed.py")
    project.git("update-index", "--skip-worktree", "skipped.py")
    project.ctx("index")
    project.write({"assumed.py": "\n\ndef hidden(): pass\n", "skipped.py": "def secretly(): pass\n"})
    assert project.git("status", "--porcelain") == ""
    assert project.ctx("show", "hidden").stdout == "assumed.py::hidden\n2\tdef hidden(): pass\n"
    assert "secretly" in project.ctx("show", "skipped.py").stdout


def test_under_a_clean_filter_the_file_on_disk_is_shown_at_its_true_lines(project):
    project.git("config", "filter.strip.clean", "grep -v LOCAL")
    for count in (2, 5):
        project.commit({".gitattributes": "*.py filter=strip\n", "b.py": "# LOCAL\n" * count + "\n" + CALLEE})
        assert project.git("status", "--porcelain") == ""
        assert project.json("graph")["symbols"][0]["line"] == count + 2
        assert f"{count + 2}\tdef f():" in project.ctx("prompt", "--file", "b.py").stdout


def test_an_edit_that_keeps_the_size_and_the_modification_time_is_seen(project):
    project.commit({"b.py": "def aaa(): pass\n"})
    path = project.root / "b.py"
    os.utime(path, (1_000_000, 1_000_000))
    time.sleep(0.1)
    project.ctx("index")
    path.write_text("def bbb(): pass\n")
    os.utime(path, (1_000_000, 1_000_000))
    assert [symbol["name"] for symbol in project.json("graph")["symbols"]] == ["bbb"]


def test_untracked_files_count_and_ignored_ones_do_not(project):
    project.write({"new.py": CALLEE, "local.py": CALLEE})
    assert project.json("index")["files"] == 2
    project.write({".git/info/exclude": "local.py\n"})
    assert [symbol["id"] for symbol in project.json("graph")["symbols"]] == ["new.py::f"]


def test_after_a_kill_nothing_half_built_is_called_fresh(project):
    project.commit(modules(400, functions=60))
    journal = project.root / ".git/ctx/index.db-wal"
    indexer = subprocess.Popen([shutil.which("git-ctx"), "index"], cwd=project.root)
    while not (journal.exists() and has_children(indexer.pid)) and indexer.poll() is None:
        time.sleep(0.005)
    parsers = psutil.Process(indexer.pid).children()
    indexer.kill()
    assert indexer.wait() == -signal.SIGKILL
    assert project.json("status")["fresh"] is False
    assert project.json("index")["files"] == 400
    assert 3 in shown_lines(project.json("prompt", "--at", "pkg/mod7.py:3"), "pkg/mod7.py")
    assert len(project.edges()) == 400 * 60
    assert all(not parser.is_running() or parser.status() == psutil.STATUS_ZOMBIE for parser in parsers)


def has_children(pid):
    """Whether the parsers have started; on one core there are none."""
    children = psutil.Process(pid).children()
    return len(children) > 1 or len(psutil.Process(pid).cpu_affinity()) == 1


def test_status_reports_without_writing(project):
    project.commit({"a.py": CALLER, "b.py": CALLEE})
    assert project.json("status")["fresh"] is False
    assert not (project.root / ".git/ctx").exists()
    project.ctx("index")
    (project.root / "b.py").touch()
    status = project.json("status")
    assert (status["fresh"], status["files"], status["hooks"]) == (True, 2, False)
    assert status["bytes"] == sum(
        p.stat().st_size for p in (project.root / ".git/ctx").rglob("*") if p.is_file()
    )
    project.write({"b.py": "x = 1\n", "c.py": ""})
    assert [project.json("status")["behind"] for _ in range(2)] == [2, 2]


def test_a_build_on_several_cores_equals_one_grown_a_little_at_a_time(project):
    files = modules(240, functions=30)
    for start in range(0, 240, 60):
        project.write(dict(list(files.items())[start : start + 60]))
        project.ctx("index")
    project.assert_fresh("step_7_3")

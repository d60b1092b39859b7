"""Git commands that leave the index fresh."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.helpers import Project
from tests.hooks.support import commit_code, contents, init, is_indexed, settle, state, uninit, write_hook


@pytest.mark.usefixtures("either_git")
def test_init_commit_uninstall(project, hooks):
    git_dir = hooks.parent
    before = contents(hooks), (git_dir / "config").read_bytes()
    assert "Installed hooks" in project.ctx("init").stdout
    assert project.json("status")["hooks"]
    done = commit_code(project)
    assert done.stdout + done.stderr == ""
    assert is_indexed(project)

    commit_code(project, "racing")  # its worker must not bring the index back
    project.ctx("uninstall")
    commit_code(project, "unhooked")
    settle(project.root)
    assert (contents(hooks), (git_dir / "config").read_bytes()) == before
    assert [path for path in git_dir.glob("*ctx*") if path.is_file() or any(path.iterdir())] == []
    status = project.json("status")
    assert (status["hooks"], status["fresh"]) == (False, False)


@pytest.mark.usefixtures("either_git")
@pytest.mark.parametrize("command", ["checkout -q side", "merge -q side", "am -q ../patch"])
def test_event(project, command):
    project.git("checkout", "-qb", "side")
    commit_code(project)
    (project.root.parent / "patch").write_text(project.git("format-patch", "-1", "--stdout"))
    project.git("checkout", "-q", "main")
    init(project)
    project.git(*command.split())
    assert is_indexed(project)


@pytest.mark.usefixtures("either_git")
@pytest.mark.parametrize(("backend", "length"), [("--merge", 100), ("--apply", 3)])
def test_rebase_with_a_conflict_is_indexed_at_its_end(project, hooks, backend, length):
    stream = ""
    for number in range(length):
        name = "first" if number == length // 2 else f"step{number}"
        stream += "commit refs/heads/side\ncommitter T <t@example.com> 1 +0000\ndata <<.\nstep\n.\n"
        stream += "" if number else "from main\n"
        stream += f"M 644 inline {name}.py\ndata <<.\ndef step{number}(): pass\n.\n"
    project.git("fast-import", "--quiet", stdin=stream)
    project.commit({"first.py": "def conflicting(): pass\n"})
    init(project)

    project.git("rebase", backend, "main", "side", status=1)
    mailbox = hooks.parent / "ctx-worker"
    if backend == "--apply":  # its first checkout comes before anything marks a rebase
        settle(project.root)
        shutil.rmtree(mailbox)
        project.git("hook", "run", "post-applypatch")
    assert not mailbox.exists()
    project.write({"first.py": "def resolved(): pass\n"})
    project.git("add", "first.py")
    project.git("-c", "core.editor=true", "rebase", "--continue")
    assert is_indexed(project)


@pytest.mark.usefixtures("either_git")
def test_linked_worktree(project, tmp_path):
    init(project)
    linked = Project(tmp_path / "linked tree")
    project.git("worktree", "add", "-q", "-b", "side", linked.root)
    assert state(linked).active
    assert is_indexed(linked)
    commit_code(linked)
    assert is_indexed(linked)

    uninit(linked)
    assert not state(project).active
    assert list(project.root.rglob("ctx-worker")) == []


@pytest.mark.usefixtures("either_git")
def test_moved_repository(project, tmp_path):
    init(project)
    moved = Project(project.root.rename(tmp_path / "moved"))
    commit_code(moved)
    assert is_indexed(moved)


@pytest.mark.usefixtures("either_git")
def test_short_path_then_deleted_interpreter(project, tmp_path):
    venv = tmp_path / "it's a venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    site_packages = next(venv.glob("lib/*/site-packages"))
    (site_packages / "ours.pth").write_text(
        f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    )
    project.run(venv / "bin" / "python", "-m", "ctxgit", "init")
    commit = (shutil.which("git"), "commit", "-qam", "edit")
    short = os.environ | {"PATH": "/usr/bin:/bin"}

    project.write({"first.py": "def second(): pass\n"})
    project.run(*commit, env=short)
    assert is_indexed(project)

    (site_packages / "ours.pth").unlink()
    commit_code(project, "without_package")
    settle(project.root)
    assert "No module named 'ctxgit'" in project.json("status")["hook_error"]

    shutil.rmtree(venv)
    project.write({"first.py": "def third(): pass\n"})
    assert project.run(*commit, env=short).stderr == ""
    project.git("checkout", "-qb", "side")
    assert f"{venv}/bin/python is gone" in state(project).reason
    init(project)
    assert state(project).active


def test_commit_with_its_own_git_index(project):
    init(project)
    project.write({"first.py": "def second(): pass\n"})
    project.git("commit", "-qm", "only this path", "first.py")
    assert is_indexed(project)


def test_work_tree_without_a_dot_git(project, tmp_path, monkeypatch):
    init(project)
    monkeypatch.setenv("GIT_DIR", str((project.root / ".git").rename(tmp_path / "dotfiles")))
    monkeypatch.setenv("GIT_WORK_TREE", str(project.root))
    commit_code(project)
    assert is_indexed(project)


def test_modules_in_the_work_tree_are_not_imported(project, log):
    init(project)
    module = "import os; open(os.environ['LOG'], 'a').write(__name__)\n"
    project.write(
        dict.fromkeys(["ctxgit/__init__.py", "json.py", "subprocess.py", "sitecustomize.py"], module)
    )
    commit_code(project, env=os.environ | {"PYTHONPATH": str(project.root)})
    assert is_indexed(project)
    assert log.read_text() == ""


def test_without_flock(project, tmp_path, monkeypatch):
    write_hook(tmp_path / "bin" / "flock", "#!/bin/sh\nexit 127\n")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    init(project)
    for number in range(3):
        commit_code(project, f"step{number}")
    assert is_indexed(project)

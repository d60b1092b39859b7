import os
import re
import subprocess

import pytest

from tests.helpers import Project
from tests.hooks.support import settle


@pytest.fixture(autouse=True)
def no_worker_left(tmp_path):
    yield
    settle(tmp_path)


@pytest.fixture
def project(tmp_path):
    """One commit, in a folder whose name breaks any script that quotes badly."""
    project = Project.create(tmp_path / """it's a "repo" $HOME [x]""")
    project.commit({"first.py": "def first(): pass\n"})
    return project


@pytest.fixture
def hooks(project):
    return project.root / ".git" / "hooks"


@pytest.fixture
def old_git():
    """Where the machine has only a git with hooks in config, shims are never installed."""
    version = subprocess.check_output(["git", "version"], text=True)
    if tuple(map(int, re.findall(r"\d+", version)[:2])) >= (2, 54):
        pytest.skip("needs a git before 2.54")


@pytest.fixture(params=["old_git", "new_git"])
def either_git(request):
    request.getfixturevalue(request.param)


@pytest.fixture
def log(tmp_path, monkeypatch):
    """A file that users' hooks append to, as $LOG."""
    path = tmp_path / "log"
    path.touch()
    monkeypatch.setenv("LOG", os.fspath(path))
    return path

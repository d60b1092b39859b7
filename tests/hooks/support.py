"""Watching workers, and writing the hooks that users have."""

import os
import time
from pathlib import Path

import psutil

from ctxgit.git.repo import find_repo
from ctxgit.hooks.install import install, uninstall
from ctxgit.hooks.state import hook_state


def init(project):
    """The hooks' half of `git ctx init`. It builds no index, so a fresh one is the work of a hook."""
    return "\n".join(install(find_repo(project.root)))


def uninit(project):
    return "\n".join(uninstall(find_repo(project.root)))


def state(project):
    return hook_state(find_repo(project.root))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)


def workers(folder):
    """Workers under this folder, and launchers on the way to becoming one."""
    found = []
    for process in psutil.process_iter(["cwd", "cmdline"]):
        cwd, words = process.info["cwd"], process.info["cmdline"]
        if not (cwd and Path(cwd).is_relative_to(folder)):
            continue
        # A process shows no arguments while it is in exec.
        if not words or any(word.endswith(("ctxgit.hooks.worker", "/ctx-hook")) for word in words):
            found.append(process)
    return found


def settle(folder):
    wait_until(lambda: not workers(folder) and not workers(folder))  # one look can miss a fork


def is_indexed(project):
    """Whether the index is fresh once the hooks' work is over."""
    settle(project.root)
    status = project.json("status")
    assert status["hook_error"] is None
    return status["fresh"]


def commit_code(project, name="new", **options):
    project.write({f"{name}.py": f"def {name}(): pass\n"})
    project.git("add", f"{name}.py")
    return project.run("git", "commit", "-qm", name, **options)


def write_hook(path, text, mode=0o755):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    path.chmod(mode)


def contents(folder):
    """Everything about a folder that `uninstall` must bring back."""
    return {
        path.relative_to(folder): os.readlink(path)
        if path.is_symlink()
        else (path.stat().st_mode, path.is_file() and path.read_bytes())
        for path in folder.rglob("*")
    }

"""Hooks that are not ours to change: what the user can add to them, and whether they have."""

import glob
import os
from typing import NamedTuple

from ctxgit.git.repo import Repo
from ctxgit.hooks.launcher import has_launch_line, launch_line
from ctxgit.hooks.scripts import is_executable, read_script
from ctxgit.hooks.shims import obstacle, own_folder, shown, slot_path

_IN_SCRIPTS = "Add each line near the top of its file (a new file needs #!/bin/sh and chmod +x):"


class ManualStep(NamedTuple):
    cause: str  # why we install no shim
    instruction: str
    lines: list[str]  # what to add
    is_done: bool


def manual_step(repo: Repo, folder: str, event: str) -> ManualStep | None:
    """What the user must do for this event, or None where a shim is safe. Git runs hooks from `folder`."""
    hook = os.path.join(folder, event)
    text = read_script(hook)
    if "call_lefthook" in text:
        return _lefthook_step(repo, event, is_executable(hook))
    if os.path.basename(folder) == "_" and os.path.isfile(os.path.join(folder, "h")):
        # husky regenerates this folder, and runs the scripts above it through sh.
        script = os.path.join(os.path.dirname(folder), event)
        instruction = "Add each line near the top of its file, which may be new:"
        return _script_step(repo, event, script, "husky manages the hooks", instruction, is_executable(hook))

    script = slot_path(folder, event)
    cause = _cause(repo, folder, event)
    if cause is None:
        return None
    runs = is_executable(hook) and is_executable(script)
    return _script_step(repo, event, script, cause, _IN_SCRIPTS, runs)


def _cause(repo: Repo, folder: str, event: str) -> str | None:
    if folder != own_folder(repo):
        return f"git runs hooks from {shown(repo, folder)}, which may be shared (core.hooksPath, or a link)"
    text = read_script(slot_path(folder, event))
    if has_launch_line(text, event):
        return "the hook calls ctx-hook itself"
    if f"git lfs {event}" in text:
        return "git-lfs wrote the hook, and `git lfs update` refuses one that has changed"
    harm = obstacle(repo, event)
    return f"the {event} hook can't be moved: {harm}" if harm else None


def _script_step(repo: Repo, event: str, script: str, cause: str, instruction: str, runs: bool) -> ManualStep:
    folder = os.path.dirname(script)
    if os.path.exists(folder) and not os.path.isdir(folder):  # /dev/null
        return ManualStep("core.hooksPath turns hooks off", "Unset it, then run `git ctx init`.", [], False)
    line = f"{shown(repo, script)}:  {launch_line(event)}"
    return ManualStep(cause, instruction, [line], runs and has_launch_line(read_script(script), event))


def _lefthook_step(repo: Repo, event: str, runs: bool) -> ManualStep:
    patterns = ("lefthook*.*", ".lefthook*.*", ".config/lefthook*.*")
    names = [name for pattern in patterns for name in glob.glob(pattern, root_dir=repo.root)]
    is_set = any(has_launch_line(read_script(os.path.join(repo.root, name)), event) for name in names)
    return ManualStep(
        "lefthook rewrites its hooks",
        "Add this to lefthook-local.yml:",
        [f"{event}:", "  commands:", "    ctx:", f"      run: '{launch_line(event)}'"],
        runs and is_set,
    )

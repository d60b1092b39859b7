"""Whether the hooks will fire, for `git ctx status`. Nothing here writes."""

import os
from typing import NamedTuple

from ctxgit.git import hooks as git
from ctxgit.git.repo import Repo
from ctxgit.hooks.launcher import EVENTS, config_name, launcher_path, launcher_python
from ctxgit.hooks.mailbox import read_error
from ctxgit.hooks.manual import manual_step
from ctxgit.hooks.scripts import is_executable
from ctxgit.hooks.shims import is_shim, shown, slot_path


class HookState(NamedTuple):
    active: bool  # every event starts the worker, in this worktree and under this git
    reason: str  # why not, and the fix; empty when active
    last_error: str | None  # of the worker's last run


def hook_state(repo: Repo) -> HookState:
    reason = _launcher_fault(repo) or _event_fault(repo)
    return HookState(not reason, reason, read_error(repo.git_dir))


def _launcher_fault(repo: Repo) -> str:
    python = launcher_python(repo)
    if python is None or not is_executable(launcher_path(repo)):
        return "the hooks are not installed; run `git ctx init`"
    if not is_executable(python):
        return f"the hooks' interpreter {python} is gone; run `git ctx init`"
    return ""


def _event_fault(repo: Repo) -> str:
    configured = git.config_hook_names(repo) & {config_name(event) for event in EVENTS}
    is_new_git = bool(configured) and git.runs_config_hooks(repo)
    enabled = git.enabled_config_hooks(repo, EVENTS) if is_new_git else set()
    folder = git.hooks_folder(repo)
    for event in EVENTS:
        name = config_name(event)
        if name in enabled or not (fault := _file_fault(repo, folder, event)):
            continue
        if name not in configured:
            return fault
        if is_new_git:
            return f"git's config turns off {name}; see `git config --get-regexp ^hook`"
        return "the hooks are in git's config, which git before 2.54 ignores; run `git ctx init`"
    return ""


def _file_fault(repo: Repo, folder: str, event: str) -> str:
    step = manual_step(repo, folder, event)
    if step:
        return "" if step.is_done else f"{event} won't fire: {step.cause}; `git ctx init` says what to do"
    slot = slot_path(folder, event)
    if not is_shim(slot):
        return f"the {event} hook is missing or was replaced; run `git ctx init`"
    for path in (os.path.join(folder, event), slot):
        if not is_executable(path):
            return f"{shown(repo, path)} is not executable; run chmod +x on it"
    return ""

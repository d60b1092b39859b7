"""`git ctx init` and `git ctx uninstall`, as far as hooks go. Both return the lines to show."""

import glob
import os
from collections.abc import Sequence

from ctxgit.errors import CtxError
from ctxgit.git import hooks as git
from ctxgit.git.repo import Repo
from ctxgit.hooks.launcher import (
    ALL_EVENTS,
    EVENTS,
    LINT_EVENT,
    config_command,
    config_name,
    launcher_path,
    write_launcher,
)
from ctxgit.hooks.mailbox import remove_mailbox
from ctxgit.hooks.manual import manual_step
from ctxgit.hooks.shims import install_shim, remove_shims, shown
from ctxgit.hooks.state import hook_state


def install(repo: Repo) -> list[str]:
    done, to_do = _install(repo, EVENTS)
    if to_do:
        return [*done, *to_do, "Answers are fresh either way: hooks only do the indexing ahead of time."]
    state = hook_state(repo)
    return done if state.active else [*done, f"But {state.reason}."]


def install_lint(repo: Repo) -> list[str]:
    done, to_do = _install(repo, [LINT_EVENT])
    return [
        *done,
        *to_do,
        "Until then, commits are not linted." if to_do else "Commits now run git ctx lint --staged.",
    ]


def _install(repo: Repo, events: Sequence[str]) -> tuple[list[str], list[str]]:
    """Returns what was done, and what is left to the user."""
    try:
        write_launcher(repo)
        if git.runs_config_hooks(repo):
            return _install_in_config(repo, events), []
        return _install_files(repo, events)
    except OSError as error:
        raise CtxError(f"can't install the hooks: {error}; check that git's folder is writable") from None


def _install_in_config(repo: Repo, events: Sequence[str]) -> list[str]:
    for event in events:
        git.set_config_hook(repo, config_name(event), event, config_command(event))
    return [f"Installed hooks in git's config: {', '.join(events)}."]


def _install_files(repo: Repo, events: Sequence[str]) -> tuple[list[str], list[str]]:
    folder = git.hooks_folder(repo)
    steps = {event: manual_step(repo, folder, event) for event in events}
    free = [event for event, step in steps.items() if step is None]
    added = [event for event, step in steps.items() if step and step.is_done]

    done = [f"Installed hooks in {shown(repo, folder)}: {', '.join(free)}."] if free else []
    done += [line for event in free if (line := install_shim(repo, event))]
    if added:
        done.append(f"Your own hooks already call ctx-hook: {', '.join(added)}.")

    events_by_advice: dict[tuple[str, str], dict[str, list[str]]] = {}
    for event, step in steps.items():
        if step and not step.is_done:
            events_by_advice.setdefault((step.cause, step.instruction), {})[event] = step.lines
    to_do = []
    for (cause, instruction), additions in events_by_advice.items():
        to_do += [f"Not installed ({', '.join(additions)}): {cause}.", instruction]
        to_do += [f"  {line}" for lines in additions.values() for line in lines]
    return done, to_do


def uninstall(repo: Repo) -> list[str]:
    try:
        lines = _remove_from_config(repo) + remove_shims(repo)
        if os.path.lexists(launcher_path(repo)):
            os.remove(launcher_path(repo))
            lines = lines or ["Removed ctx-hook; lines that call it now do nothing."]
        linked = glob.glob(os.path.join(glob.escape(repo.common_dir), "worktrees", "*", ""))
        for git_dir in (repo.common_dir, *linked):
            remove_mailbox(git_dir)
    except OSError as error:
        raise CtxError(f"can't remove the hooks: {error}; check that git's folder is writable") from None
    return lines or ["No hooks were installed."]


def _remove_from_config(repo: Repo) -> list[str]:
    names = git.config_hook_names(repo) & {config_name(event) for event in ALL_EVENTS}
    for name in names:
        git.remove_config_hook(repo, name)
    return ["Removed the hooks from git's config."] if names else []

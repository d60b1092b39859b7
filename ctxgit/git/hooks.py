"""Where git looks for hooks: a folder and, from git 2.54, its config."""

import os
import re
from collections.abc import Iterable

from ctxgit.git.repo import Repo, split_z


def hooks_folder(repo: Repo) -> str:
    """The folder that git runs this worktree's hooks from, after `core.hooksPath` and any links."""
    # Git fails here on an empty core.hooksPath, and then looks for hooks in the file system's root.
    answer = repo.git("rev-parse", "--path-format=absolute", "--git-path", "hooks", check=False)
    return os.path.realpath(os.fsdecode(answer).removesuffix("\n") or os.sep)


def runs_config_hooks(repo: Repo) -> bool:
    major, minor = re.findall(rb"\d+", repo.git("version"))[:2]
    return (int(major), int(minor)) >= (2, 54)


def config_hook_names(repo: Repo) -> set[str]:
    """The hooks defined in the repository's own config, whether or not this git runs them."""
    keys = repo.git("config", "--local", "-z", "--name-only", "--get-regexp", r"^hook\..+\.", check=False)
    return {key.removeprefix("hook.").rpartition(".")[0] for key in split_z(keys)}


def enabled_config_hooks(repo: Repo, events: Iterable[str]) -> set[str]:
    """The names of the hooks that git runs for these events. Needs git 2.54."""
    jobs = [repo.start("hook", "list", "-z", event) for event in events]
    # A hook that is switched off is listed as "disabled<TAB>name".
    return {name for job in jobs for name in split_z(job.output(check=False)) if "\t" not in name}


def set_config_hook(repo: Repo, name: str, event: str, command: str) -> None:
    # The command goes first: git dies on a hook that has an event and no command.
    repo.git("config", "--local", "--replace-all", f"hook.{name}.command", command)
    repo.git("config", "--local", "--replace-all", f"hook.{name}.event", event)


def remove_config_hook(repo: Repo, name: str) -> None:
    repo.git("config", "--local", "--remove-section", f"hook.{name}")

"""`ctx-hook`, the script in git's folder that starts the worker.

Shims, hooks in config and lines added by hand all call it, so it alone holds a path of this machine.
"""

import os
import re
import shlex
import sys

from ctxgit.git.repo import Repo
from ctxgit.hooks.scripts import read_script, write_script
from ctxgit.resources import read_resource

EVENTS = ("post-commit", "post-checkout", "post-merge", "post-rewrite", "post-applypatch")
LINT_EVENT = "pre-commit"  # only on request
ALL_EVENTS = (*EVENTS, LINT_EVENT)


def launcher_path(repo: Repo) -> str:
    return os.path.join(repo.common_dir, "ctx-hook")


def write_launcher(repo: Repo) -> None:
    # Links stay unresolved: a virtualenv's python is a link to an interpreter that lacks its packages.
    script = read_resource("hooks", "ctx-hook").replace("@PYTHON@", shlex.quote(sys.executable))
    write_script(launcher_path(repo), script)


def launcher_python(repo: Repo) -> str | None:
    """The interpreter that the launcher starts, if there is a launcher."""
    line = re.search(r"^python=(.+)", read_script(launcher_path(repo)), re.MULTILINE)
    try:
        return "".join(shlex.split(line[1])) if line else None
    except ValueError:  # edited into an open quote
        return None


def launch_line(event: str) -> str:
    """Shell that calls the launcher. It does nothing in a repository without one, so it is safe to share."""
    launcher = '"$(git rev-parse --git-common-dir)/ctx-hook"'
    if event == LINT_EVENT:
        return f"test ! -x {launcher} || {launcher} {event} || exit 1"
    return f"{launcher} {event} 2>/dev/null || true"


def config_command(event: str) -> str:
    """The same, but it spares the main worktree a run of git, and says which process git is."""
    if event == LINT_EVENT:
        return launch_line(event)
    return f"export CTX_GIT_PID=$PPID; .git/ctx-hook {event} 2>/dev/null || {launch_line(event)}"


def has_launch_line(text: str, event: str) -> bool:
    return re.search(rf'^[^#\n]*/ctx-hook"? {event}\b', text, re.MULTILINE) is not None


def config_name(event: str) -> str:
    """Our hook's name in git's config."""
    return f"ctx-{event}"

"""Visiting each task's base in a temporary clone, with only its ancestors in view."""

from collections.abc import Iterator, Sequence

from ctxgit.errors import CtxError, notice
from ctxgit.evaluation.tasks import Task
from ctxgit.git.repo import GitError, Repo
from ctxgit.git.scratch import check_out, commit_times, scratch_clone
from ctxgit.index.progress import progress


def replay(repo: Repo, tasks: Sequence[Task], most: int | None = None) -> Iterator[tuple[Task, Repo]]:
    """Oldest first, so that the clone's index is updated and not rebuilt. `most` keeps the first tasks."""
    bases = commit_times(repo, [task.base for task in tasks])
    present = [task for task in tasks if task.base in bases]
    if not present:
        raise CtxError("no task's base is a commit of this repository; run this in the one that they are for")
    if len(present) < len(tasks):
        notice(f"left out {len(tasks) - len(present)} tasks whose base is not in this repository")
    with scratch_clone(repo) as clone:
        in_order = sorted(present[:most], key=lambda task: bases[task.base])
        failures = []
        for task in progress(in_order, "replaying", "task", at_least=2):
            try:
                check_out(clone, bases[task.base][1])
            except GitError as error:  # a partial clone lacks old files, and we fetch nothing
                failures.append(error)
            else:
                yield task, clone
    if len(failures) == len(in_order):
        raise CtxError(f"no task's base can be checked out ({failures[0]}); use a full clone")
    if failures:
        notice(f"left out {len(failures)} tasks whose base can't be checked out ({failures[0]})")

"""Walking back for the last commits under a path, and for the earlier changes that they may undo."""

from collections.abc import Generator
from contextlib import closing
from typing import NamedTuple

from ctxgit.config import Settings
from ctxgit.git.objects import Commit, FileChange
from ctxgit.history.contents import Change
from ctxgit.history.inverse import REACH
from ctxgit.history.timeline import Timeline
from ctxgit.history.wording import read_claim

# Git needs up to a second to show that a file has no older changes, so the search is bounded.
_WALKED_PER_COMMIT = 200
_LEAST_WALKED = 2000
_WALKED_FOR_TARGETS = 500  # past the last commit asked for, unless one of them speaks of a revert
_MOST_PATHSPECS = 100


class Trail(NamedTuple):
    commits: dict[str, list[Change]]  # those asked for, newest first
    files: dict[str, list[Change]]  # their files' changes and earlier ones, by each file's latest path
    gave_up_at: str | None  # a date


def follow_trail(timeline: Timeline, settings: Settings, path: str | None, count: int) -> Trail:
    tracker = _Tracker(timeline, settings, path, count)
    limit = max(_LEAST_WALKED, count * _WALKED_PER_COMMIT)
    gave_up_at = None
    with closing(tracker.walk()) as commits:
        for walked, commit in enumerate(commits):
            was_full = tracker.is_full
            if commit.changes:
                tracker.add(commit)
            if tracker.is_full and not was_full:
                claims = (read_claim(changes[0].commit) for changes in tracker.commits.values())
                worded = any(claim and claim.declared for claim in claims)
                limit = max(walked + _WALKED_FOR_TARGETS, _LEAST_WALKED if worded else 0)
            if walked >= limit or (commit.changes and tracker.has_all_targets):
                gave_up_at = None if tracker.is_full or tracker.saw_creation else commit.date
                break
    return Trail(tracker.commits, tracker.files, gave_up_at)


class _Tracker:
    def __init__(self, timeline: Timeline, settings: Settings, path: str | None, count: int) -> None:
        self._timeline = timeline
        self._settings = settings
        self._path = path
        self._count = count
        self._latest_name: dict[str, str] = {}
        self._older_names: list[str] = []  # those outside the path
        self._earlier: dict[str, int] = {}  # how many of each file's changes precede the commits asked for
        self.commits: dict[str, list[Change]] = {}
        self.files: dict[str, list[Change]] = {}

    @property
    def is_full(self) -> bool:
        return len(self.commits) == self._count

    @property
    def has_all_targets(self) -> bool:
        return self.is_full and all(self._earlier.get(name, 0) >= REACH for name in self.files)

    @property
    def saw_creation(self) -> bool:
        return self._path in self.files and not self.files[self._path or ""][-1].old

    def walk(self) -> Generator[Commit, None, None]:
        yield from self._timeline.recent.values()
        starts = self._timeline.frontier
        while starts:
            known = len(self._older_names)
            with closing(self._timeline.older(starts, self._pathspecs())) as older:
                starts = []
                for commit in older:
                    yield commit
                    if len(self._older_names) > known:  # git must be told of the file's earlier name
                        starts = commit.parents
                        break

    def _pathspecs(self) -> list[str]:
        if self._path is not None:
            paths = [self._path, *self._older_names]
        else:
            paths = list(self._latest_name) if self.is_full else []
        return paths if len(paths) <= _MOST_PATHSPECS else []

    def add(self, commit: Commit) -> None:
        is_asked = not self.is_full
        changes = [self._timeline.change(commit, file) for file in commit.changes if self._wants(file)]
        moved = {change.old_path for change in changes if change.old_path != change.path}
        changes = [change for change in changes if change.new or change.path not in moved]
        names = [self._latest_name.setdefault(change.path, change.path) for change in changes]
        for name, change in zip(names, changes, strict=True):
            self.files.setdefault(name, []).append(change)
            self._earlier[name] = self._earlier.get(name, 0) + (not is_asked)
            if change.old_path not in self._latest_name and not self._is_under_path(change.old_path):
                self._older_names.append(change.old_path)
            self._latest_name[change.old_path] = name
        if changes and is_asked:
            self.commits[commit.id] = changes

    def _wants(self, file: FileChange) -> bool:
        followed = file.path in self._latest_name or (not self.is_full and self._is_under_path(file.path))
        return followed and not self._settings.excludes(file.path)

    def _is_under_path(self, path: str) -> bool:
        return self._path is None or path == self._path or path.startswith(f"{self._path}/")

"""What a commit's message claims about undoing others. A message only nominates; the diffs decide."""

import re
from typing import NamedTuple

from ctxgit.git.objects import Commit

_VERBS = (
    *("revert", "undo", "rollback", "roll back", "rolls back", "rolled back", "backout", "back out"),
    *("backed out", "回滚", "回退", "撤销", "撤回", "还原", "回滾", "撤銷", "還原"),
)
_RELAND_VERBS = ("reland", "re-land", "reapply", "re-apply", "add back", "bring back", "恢复")
_ANY_VERB = _VERBS + _RELAND_VERBS

# These are compiled on first use: most histories have no message that gets this far.
_PREFIX = r"(?:\[[^\]]*\]\s*|[\w/.()! -]{1,30}[:：]\s*|[^\"]{1,40} -- |\W+)?(?:partial(?:ly)? |部分)?"
_TRAILER = r"(?m)^\W*(?:this (?:\w+ )?)?(?:partially )?reverts (?:commit|\S*#\d|[0-9a-f]{7})"
_MAINLINE = r"reversing\s+changes\s+made\s+to\s+[0-9a-f]+"  # names the side of a merge that stays
_MOST_IDS = 50
_SHORTEST_QUOTED = 12  # characters: a subject such as "fix" is in any message


class Claim(NamedTuple):
    declared: bool  # the commit says that it is an undo; otherwise it may only be talking of one
    reland: bool
    text: str
    ids: list[str]  # of commits, perhaps cut short
    numbers: frozenset[str]  # of pull requests

    def names(self, commit: Commit) -> bool:
        if commit.id.startswith(tuple(self.ids)):
            return True
        titles, places = [commit.subject], commit.subject
        if len(commit.parents) > 1:  # a forge puts the request's title, and perhaps its number, in the body
            titles.append(commit.body.partition("\n")[0])
            places += commit.body.rpartition("merge request")[2] if "merge request" in commit.body else ""
        if self.numbers and not self.numbers.isdisjoint(_numbers(places)):
            return True
        return any(
            f'"{title}"' in self.text or (len(title) >= _SHORTEST_QUOTED and title in self.text)
            for title in map(str.lower, titles)
            if title
        )


def read_claim(commit: Commit) -> Claim | None:
    text = f"{commit.subject}\n{commit.body}".lower()
    if not any(map(text.__contains__, _ANY_VERB)):
        return None
    subject = commit.subject.lower()
    prefix = re.match(_PREFIX, subject)
    openings = (subject, subject[prefix.end() if prefix else 0 :])
    # Chinese puts the verb last as often as first.
    declared = (
        any(opening.startswith(_ANY_VERB) for opening in openings)
        or any(verb in subject for verb in _VERBS if not verb.isascii())
        or re.search(_TRAILER, text) is not None
    )
    nested = re.search(r'(?:revert:? "?)+', subject)
    depth = nested[0].count("revert") if nested else 0
    reland = depth % 2 == 0 if depth else any(opening.startswith(_RELAND_VERBS[:4]) for opening in openings)
    ids = re.findall(r"(?<![0-9a-z])[0-9a-f]{7,64}(?![0-9a-z])", re.sub(_MAINLINE, "", text))
    return Claim(declared, reland, text, list(dict.fromkeys(ids))[:_MOST_IDS], frozenset(_numbers(text)))


def _numbers(text: str) -> list[str]:
    return re.findall(r"(?:[#!]|/pull/|\bpr ?|\bgh-)(\d+)", text)

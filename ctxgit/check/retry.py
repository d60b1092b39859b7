"""The text that goes back to the model, and when to stop sending it."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ctxgit.constraints.findings import Violation
from ctxgit.errors import notice
from ctxgit.git.repo import Repo
from ctxgit.resources import read_resource
from ctxgit.text.escape import markdown_span, one_line

if TYPE_CHECKING:
    from ctxgit.check.verdict import Unknown

_PROMPTS_REMEMBERED = 200
_MOST_FINDINGS = 20


def repeated_failures(repo: Repo, fingerprint: str, failing: Collection[str]) -> list[str]:
    """Those that also failed in the last answer to this prompt. This answer then becomes the last."""
    from xxhash import xxh3_128_hexdigest

    folder = os.path.join(repo.ctx_dir, "answers")
    record = os.path.join(folder, xxh3_128_hexdigest(os.fsencode(fingerprint)))
    lines = sorted(map(one_line, failing))
    earlier: list[str] = []
    with suppress(OSError), open(record, encoding="utf-8", errors="replace") as file:
        earlier = file.read().split("\n")
    try:
        os.makedirs(folder, exist_ok=True)
        with open(record, "w", encoding="utf-8", errors="replace") as file:
            file.write("\n".join(lines))
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.stat().st_mtime)[
            :-_PROMPTS_REMEMBERED
        ]:
            os.unlink(entry)
    except OSError as error:
        notice(f"this answer's failures can't be remembered: {error.strerror}")
    return [line for line in lines if line in earlier]


def retry_text(violations: Sequence[Violation], unknown: "Sequence[Unknown]", repeated: list[str]) -> str:
    from minijinja import Environment

    filters = {"span": markdown_span, "line": one_line}
    return Environment(filters=filters, trim_blocks=True, keep_trailing_newline=True).render_str(
        read_resource("templates", "retry.j2"),
        violations=[each._asdict() for each in violations[:_MOST_FINDINGS]],
        unknown=[each._asdict() for each in unknown[:_MOST_FINDINGS]],
        more=len(violations[_MOST_FINDINGS:]) + len(unknown[_MOST_FINDINGS:]),
        repeated=repeated,
    )

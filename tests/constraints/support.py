"""Running lint and check in this process."""

import textwrap

from ctxgit.api import Workspace


def lint(project, *paths, **options):
    return Workspace(str(project.root)).constraints.lint(paths, **options)


def places(violations):
    return [(each.path, each.line, each.rule) for each in violations]


def broken(project, *paths, **options):
    return places(lint(project, *paths, **options).violations)


def check(project, answer=None, **options):
    text = answer and textwrap.dedent(answer).removeprefix("\n")
    return Workspace(str(project.root)).constraints.check(text, **options)


def rules_page(*blocks):
    """A Markdown file whose blocks cover the repository. Each is a header and its lines."""
    return "".join("```constraint\n@constraint " + "\n  ".join(block) + "\n```\n" for block in blocks)


NO_PRINT = rules_page(("syntax:no-print", r"forbid: print\(", "because: it leaks card numbers"))

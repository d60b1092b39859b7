"""What a prompt is given: the rules that cover some lines, and the passages that bear on a task."""

import sys

from ctxgit.constraints.briefing import Rulebook
from ctxgit.git.repo import find_repo
from ctxgit.index.sync import read_fresh
from ctxgit.text.terms import term_ids
from tests.constraints.support import rules_page

GUIDE = """
    # Guide

    ## Tone <!-- always -->
    Write plainly.

    ## Refunds
    A refund goes through the ledger, never the gateway.

    ## Testing
    Run the tests before a release.
    ```
    <!-- always -->
    # no heading
    ```
"""


def ask(project, question):
    return read_fresh(find_repo(project.root), lambda synced: question(Rulebook(*synced[:2])))


def headings(project, task):
    weights = dict.fromkeys(term_ids(task), 1.0)
    found = ask(project, lambda book: book.conventions(weights))
    return [[passage.heading for passage in passages] for passages in found]


def test_exactly_the_valid_rules_that_cover_the_lines(project):
    code = """
        # @constraint syntax:file
        #   forbid: float
        import x

        # @constraint business:pay
        #   rule: "amount must be > 0"
        #   source: docs/pay.md#limits--caps
        #   severity: warning
        def pay(): pass

        def other(): pass
    """
    rules = rules_page(
        (
            "architecture:layers",
            "forbid_import: src/ -> db/",
            "forbid_import: db/ -> web/",
            "because: layers",
        ),
        ("syntax:elsewhere", "forbid: x", "scope: web/"),
        ("syntax:broken", "forbid: ("),
    )
    page = "# Pay\n\n## Limits & caps\nAt most 100.\n### Daily\nAt most 500.\n\n## Fees\n"
    project.write({"src/a.py": code, "rules.md": rules, "docs/pay.md": page, "lib/b.py": "x = 1\n"})

    layers, whole_file, pay = ask(project, lambda book: book.covering("src/a.py", {9}))
    assert layers.statements == (("forbid_import", "src/ -> db/"), ("because", "layers"))
    assert (whole_file.id, whole_file.kind) == ("syntax:file", "syntax")
    assert pay.statements == (("rule", "amount must be > 0"), ("source", "docs/pay.md#limits--caps"))
    assert pay.passage == ("docs/pay.md", 3, 6, "Limits & caps")
    assert set(ask(project, lambda book: book.covering("src/a.py", {11}))) == {layers, whole_file}
    assert not ask(project, lambda book: book.covering("lib/b.py", {1}))


def test_a_source_never_leads_outside_the_repository(project, tmp_path):
    (tmp_path / "outside.md").write_text("# Private\n")
    (project.root / "link.md").symlink_to(tmp_path / "outside.md")
    sources = ("../outside.md", str(tmp_path / "outside.md"), "link.md", "https://example.com/rules.md")
    project.write({"rules.md": rules_page(("business:x", *(f"source: {s}" for s in sources))), "a.py": "x\n"})
    (rule,) = ask(project, lambda book: book.covering("a.py", {1}))
    assert (len(rule.statements), rule.passage) == (4, None)


def test_conventions(project):
    project.write(
        {
            "AGENTS.md": GUIDE,
            "docs/adr/0001-ledger.md": "# Ledger per refund\nStatus: superseded\nA ledger each.\n",
            "docs/adr/0002-cache.md": "# Cache in Redis\nStatus: accepted\nEntries expire hourly.\n",
            "docs/style.md": "# Naming\nName a gateway after its bank.\n# Dates\nAlways UTC.\n",
        }
    )
    assert headings(project, "fix the refund in the ledger") == [["Tone"], ["Refunds"]]
    assert headings(project, "cache entries never expire") == [["Tone"], ["Cache in Redis"]]
    assert headings(project, "the login page is slow after a release") == [["Tone"], []]
    assert headings(project, "") == [["Tone"], []]
    project.write({".ctx.toml": 'conventions = ["docs/*.md"]\nalways = ["docs/style.md#dates"]'})
    assert headings(project, "naming a bank") == [["Dates", "Tone"], ["Naming"]]


def test_a_project_without_rules_pays_for_none(project):
    project.write({"a.py": "x = 1\n"})
    project.ctx("index")
    script = """if True:
        import sys
        import ctxgit.retrieval.rank, ctxgit.text.secrets  # as any prompt has
        from ctxgit.git.repo import find_repo
        from ctxgit.index.sync import read_fresh
        def read(synced):
            before = set(sys.modules)
            from ctxgit.constraints.briefing import Rulebook
            book = Rulebook(*synced[:2])
            print(book.covering("a.py", {1}), book.conventions({1: 1.0}), len(set(sys.modules) - before))
        read_fresh(find_repo(), read)
    """
    assert project.run(sys.executable, "-c", script).stdout == "[] ([], []) 3\n"

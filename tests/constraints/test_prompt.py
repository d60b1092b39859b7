"""Rules and conventions in a prompt."""

import re
from xml.etree import ElementTree

import pytest

from ctxgit.api import Workspace
from ctxgit.errors import CtxError
from tests.constraints.support import NO_PRINT, rules_page

PAY = """
    import ledger


    # @constraint business:positive
    #   rule: amount must be > 0
    #   because: the bank rejects the batch
    #   source: docs/payments.md#limits
    def charge(amount):
        return ledger.post(amount)


    # @constraint business:window
    #   rule: only within thirty days
    def refund(amount):
        return ledger.post(-amount)
"""
RULES = NO_PRINT + rules_page(
    ("architecture:layers", "forbid_import: shop/ -> web/", "because: </constraint> the shop has no screens"),
    ("architecture:others", "forbid_import: web/ -> db/"),
    ("syntax:elsewhere", "forbid: alert", "scope: web/"),
    ("syntax:malformed", "forbid: ("),
)
GUIDE = """
    # Tone
    <!-- always -->
    Write plainly.

    # Charging
    Charge an amount in cents.

    # Releases
    Tag each one.
"""


@pytest.fixture(autouse=True)
def shop(project):
    page = "# Limits\nNever above the daily cap.\n\n# Fees\nTwo percent.\n"
    files = {"shop/pay.py": PAY, "ledger.py": "def post(amount): pass\n", "web/page.py": "title = 1\n"}
    project.commit({"rules.md": RULES, "docs/payments.md": page, "AGENTS.md": GUIDE, **files})


def prompt(project, task="", **options):
    return Workspace(str(project.root)).prompt(task, at=[("shop/pay.py", 9)], **options).text


def placed(text):
    root = ElementTree.fromstring(text)
    return {(part.tag, rule.get("id")) for part in root for rule in part.iter("constraint")}


EXPECTED = {("task", "syntax:no-print"), ("code", "business:positive"), ("meta", "architecture:layers")}


def test_exactly_the_rules_in_focus_each_in_its_place(project):
    text = project.ctx("prompt", "--at", "shop/pay.py:9").stdout
    assert placed(text) == EXPECTED
    said = "".join(rule.text for rule in ElementTree.fromstring(text).iter("constraint"))
    for reason in ("it leaks card numbers", "the bank rejects the batch", "</constraint> the shop has no"):
        assert reason in said
    assert "Never above the daily cap." in text
    assert "Two percent." not in text


def test_the_markdown_form_has_them_too(project):
    text = prompt(project, markup="markdown")
    assert text.index("it leaks card numbers") < text.index("def charge") < text.index("has no screens")


def test_rules_are_never_cut_to_fit(project):
    with pytest.raises(CtxError, match="smallest budget") as refusal:
        prompt(project, budget=40)
    text = prompt(project, budget=int(re.findall(r"\d+", str(refusal.value))[-1]))
    assert {name for _, name in placed(text)} == {name for _, name in EXPECTED}
    assert "the bank rejects the batch" in text


def test_conventions_that_always_hold_lead_and_those_that_bear_on_the_task_follow(project):
    text = prompt(project, "charge in cents")
    assert text.index("Write plainly.") < text.index("charge in cents")
    assert "Charge an amount in cents." in text
    bare = prompt(project)
    assert "Write plainly." in bare
    assert "in cents" not in bare
    assert "Tag each one." not in bare

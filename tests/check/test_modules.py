"""Calls into modules that are gone, or that never were."""

import pytest

from tests.constraints.support import check

SHOP = {
    "app/__init__.py": "from .tax import rate\n",
    "app/tax.py": "def rate(country):\n    return 19\n",
    "app/order.py": "from app.tax import rate as percent\n\npercent('de')\n",
    "app/invoice.py": "from app import tax\n\ntax.rate('de')\n",
    "main.py": "import app\n\napp.rate('de')\n",
}
CALLS = [("app/invoice.py", 3, "rate"), ("app/order.py", 3, "rate"), ("main.py", 3, "rate")]
WEB = {
    "tax.ts": "export function rate() {}\n",
    "tax.test.ts": "",
    "cart.ts": "import { rate } from './tax'\nrate()\n",
    "Cart.vue": "<script setup>\nimport { rate } from './tax'\nrate(); useRoute()\n</script>\n",
}
WEB_CALLS = [("Cart.vue", 3, "rate"), ("cart.ts", 2, "rate")]


def unknown(project, answer=None):
    return [(each.path, each.line, each.name) for each in check(project, answer).unknown]


@pytest.mark.parametrize(
    ("command", "fate"),
    [(("rm", "app/tax.py"), "gone"), (("mv", "app/tax.py", "app/vat.py"), "now app/vat.py")],
)
def test_a_module_taken_from_under_its_callers(project, command, fate):
    project.commit(SHOP)
    project.git(*command)
    assert unknown(project) == CALLS
    assert {each.message for each in check(project).unknown} == {f"rate was in app/tax.py, which is {fate}"}


def test_an_answer_that_renames_a_module(project):
    project.commit(SHOP)
    answer = "diff --git a/app/tax.py b/app/vat.py\nrename from app/tax.py\nrename to app/vat.py\n"
    assert unknown(project, answer) == CALLS


def test_a_module_that_lives_on_in_another_form(project):
    project.commit(SHOP)
    project.git("mv", "app/tax.py", "app/tax.pyx")
    assert unknown(project) == []
    (project.root / "app/tax.pyx").unlink()
    project.write({"app/tax/__init__.py": SHOP["app/tax.py"]})
    assert unknown(project) == []


def test_a_module_whose_callers_went_elsewhere(project):
    project.commit(
        {path: text for path, text in SHOP.items() if path not in ("app/order.py", "app/invoice.py")}
    )
    project.git("rm", "app/tax.py")
    project.write({"app/__init__.py": "from taxes import rate\n"})
    assert unknown(project) == []


def test_a_script_that_is_moved(project):
    project.commit(WEB)
    project.git("mv", "tax.ts", "vat.ts")
    assert unknown(project) == WEB_CALLS


def test_an_export_that_a_page_calls(project):
    project.commit(WEB)
    project.write({"tax.ts": "export function percent() {}\n"})
    assert unknown(project) == WEB_CALLS


def test_a_class_that_is_deleted(project):
    caller = "package a;\nclass Cart { int sum() { return Tax.rate(); } }\n"
    project.commit({"a/Tax.java": "package a;\nclass Tax { static int rate() {} }\n", "a/Cart.java": caller})
    project.git("rm", "a/Tax.java")
    assert unknown(project) == [("a/Cart.java", 2, "rate")]


@pytest.mark.parametrize(
    ("path", "code", "is_unknown"),
    [
        ("new.py", "from app.money import fmt\nfmt(1)", True),
        ("new.py", "import app.money\napp.money.fmt(1)", True),
        ("new.py", "from app import money\nmoney.fmt(1)", True),
        ("app/new.py", "from .money.text import fmt\nfmt(1)", True),
        ("new.ts", "import { fmt } from './nope'\nfmt(1)", True),
        ("new.py", "from money.text import fmt\nfmt(1)", False),
        ("new.py", "from spread.money import fmt\nfmt(1)", False),
        ("new.py", "from app._version import fmt\nfmt(1)", False),
        ("new.py", "from app.fast import fmt\nfmt(1)", False),
        ("new.py", "from app.shop_pb2 import fmt\nfmt(1)", False),
        ("new.py", "try:\n    from app.money import fmt\n    fmt(1)\nexcept ImportError:\n    pass", False),
        ("old.py", "from app.made import fmt\nfmt(2)", False),
        ("new.ts", "import { fmt } from './dist/text'\nfmt(1)", False),
        ("new.ts", "import { fmt } from './$types'\nfmt(1)", False),
        ("new.ts", "import fmt from './Card.svelte'\nfmt(1)", False),
        ("new.ts", "import { fmt } from 'nope/text'\nfmt(1)", False),
    ],
)
def test_an_invented_module(project, path, code, is_unknown):
    others = {
        "spread/a.py": "",
        "shop.proto": "",
        "Card.svelte": "",
        "old.py": "from app.made import fmt\nfmt(1)\n",
    }
    project.commit(SHOP | others | {".gitignore": "_version.py\n*.so\ndist/\n"})
    project.write({"app/fast.cpython-311.so": b"\0", path: f"{code}\n"})
    assert unknown(project) == [(path, 2, "fmt")] * is_unknown

"""What each way of starting a prompt brings in."""

from xml.etree import ElementTree

import pytest

from tests.helpers import shown_lines

SHOP = {
    "shop/cart.py": """
        from shop.money import Money, convert


        def unrelated():
            return "nothing to do with it"


        def total(price: Money):
            rate = 2
            return convert(price, rate)
    """,
    "shop/money.py": """
        class Money:
            amount: int
            currency: str | None


        def convert(money, rate):
            hidden_body = deepest(rate)
            return money


        def deepest(rate):
            return rate
    """,
    "shop/web.py": """
        from shop.cart import total


        def checkout(request):
            ignored = 1
            return total(
                request.price,
            )
    """,
}


def roles(prompt):
    return {item["symbol"]: item["role"] for item in prompt["items"] if item["role"] != "diff"}


def test_at_gives_the_definition_its_callees_types_and_callers(project):
    project.commit(SHOP)
    prompt = project.json("prompt", "--at", "cart.py:9", cwd="shop")
    assert roles(prompt) == {
        "shop/cart.py::total": "focus",
        "shop/money.py::Money": "type",
        "shop/money.py::convert": "callee",
        "shop/web.py::checkout": "caller",
    }
    assert shown_lines(prompt, "shop/cart.py") == {8, 9, 10}
    assert shown_lines(prompt, "shop/money.py") == {1, 2, 3, 6}
    assert shown_lines(prompt, "shop/web.py") == {4, 6, 7, 8}
    assert "shop/money.py::deepest" in roles(project.json("prompt", "--at", "shop/cart.py:9", "--depth", "2"))


@pytest.mark.parametrize(
    "start", [["total price"], ["--file", "shop/web.py", "--at", "shop/money.py:7", "cart"]]
)
def test_items_name_exactly_the_lines_shown_and_each_is_the_sources(project, start):
    project.commit(SHOP)
    prompt = project.json("prompt", *start)
    assert prompt["text"] == project.ctx("prompt", *start).stdout
    for element in ElementTree.fromstring(prompt["text"]).find("code"):
        source = (project.root / element.get("path")).read_text().split("\n")
        rows = dict(row.split("\t", 1) for row in element.text.strip("\n").split("\n") if row != "...")
        assert rows == {str(n): source[n - 1] for n in shown_lines(prompt, element.get("path"))}


def test_a_changed_signature_brings_that_function_and_its_twelve_call_sites(project):
    library = "def price(item):\n    return 1\n\n\ndef other():\n    return 'bystander'\n"
    caller = "from lib import *\n\ndef use{0}():\n    x = 1\n    price({0})\n\ndef idle{0}():\n    other()\n"
    project.commit({"lib.py": library} | {f"user{n}.py": caller.format(n) for n in range(12)})
    project.write({"lib.py": library.replace("item", "item, currency")})
    prompt = project.json("prompt", "--diff")
    assert roles(prompt) == {"lib.py::price": "focus"} | {f"user{n}.py::use{n}": "caller" for n in range(12)}
    assert all(shown_lines(prompt, f"user{n}.py") == {3, 5} for n in range(12))
    assert "-def price(item):\n+def price(item, currency):" in prompt["text"]
    assert "bystander" not in prompt["text"]
    assert project.json("prompt") == prompt


def test_a_removed_function_brings_the_call_sites_that_still_use_it(project):
    project.commit(SHOP)
    (project.root / "shop/cart.py").unlink()
    web = project.root / "shop/web.py"
    web.write_text("# shifted\n" + web.read_text())
    prompt = project.json("prompt", "--diff")
    assert roles(prompt) == {"shop/web.py::checkout": "caller"}
    assert 7 in shown_lines(prompt, "shop/web.py") and "-def total(price: Money):" in prompt["text"]


def test_since_covers_commits_and_edits_from_the_merge_base(project):
    project.commit(SHOP)
    project.git("checkout", "-qb", "topic")
    project.commit({"committed.py": "def committed(): pass\n"})
    project.git("checkout", "-q", "main")
    project.commit({"theirs.py": "def theirs(): pass\n"})
    project.git("checkout", "-q", "topic")
    project.write({"edited.py": "def edited(): pass\n"})
    assert {item["path"] for item in project.json("prompt", "--since", "main")["items"]} == {
        "committed.py",
        "edited.py",
    }
    assert "no revision" in project.ctx("prompt", "--since=--output=x", status=2).stderr


def test_a_clean_tree_has_no_changes_to_show(project):
    project.commit(SHOP)
    assert "There are no changes" in project.ctx("prompt").stdout


def test_a_file_that_does_not_fit_keeps_its_outline(project):
    project.commit({"long.py": "".join(f"def part{n}():\n" + "    work()\n" * 100 for n in range(10))})
    text = project.ctx("prompt", "--file", "long.py", "--budget", "500").stdout
    assert all(f"def part{n}():" in text for n in range(10))


def test_a_long_match_is_shown_where_it_matches(project):
    project.commit(
        {"long.py": "def run():\n" + "    work()\n" * 700 + "    feed_giraffe()\n" + "    work()\n" * 700}
    )
    assert {1, 701, 702, 703} <= shown_lines(project.json("prompt", "giraffe", "--budget", "400"), "long.py")


def test_recent_diffs_are_those_of_the_code_in_focus(project):
    source = (
        "def wanted():\n    return 'version {}'\n" + "\n" * 9 + "def elsewhere():\n    return 'other {}'\n"
    )
    project.commit({"a.py": source.format(1, 1)})
    project.commit({"a.py": source.format(2, 2)}, "Change both")
    project.commit({"a.py": source.format(2, 2).replace("return ", "return  ")}, "Reformat")
    (diff,) = ElementTree.fromstring(project.ctx("prompt", "--at", "a.py:1").stdout).iterfind("code/diff")
    assert diff.get("subject") == "Change both"
    assert (
        diff.text
        == "\n@@ -1,4 +1,4 @@\n def wanted():\n-    return 'version 1'\n+    return 'version 2'\n \n \n"
    )


def test_excluded_files_are_in_no_search_or_diff(project):
    project.commit({"gen/a.py": "def made(): pass\n", "gen/b.py": "x = 1\n", "own.py": "def made(): pass\n"})
    assert len(project.json("search", "made")["files"]) == 2
    project.commit({".ctx.toml": 'exclude = ["gen/"]\n'})
    project.write({"gen/a.py": "def made(): return 1\n"})
    (project.root / "gen/b.py").unlink()
    assert "gen/" not in project.ctx("prompt", "made", "--diff").stdout
    assert "exclude" in project.ctx("show", "gen/a.py", status=2).stderr

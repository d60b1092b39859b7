import pytest

from tests.snapshots.support import SHOP, append, edit, listed, save, show

KEY = "AKIA" + "Q7ZP4M2XW9RT5KB3"


def test_later_calls_add_to_the_summary(shop):
    shop.ctx(
        "snapshot", "--todo", "one", "--todo", "two", "--issue", "slow", "--avoid", "globals", "-m", "why"
    )
    shop.ctx("snapshot", "--done", "1", "--todo", "three", "--issue", "flaky test", "--drop", "slow")
    edit(shop, "shop/tax.py", "def gross(net, country)", "def gross(net)")
    assert shop.ctx("snapshot", "show").stdout.splitlines() == [
        "Snapshot 3 on work: 1 file; symbols: 1 new signature",
        *("Goal", "  Rework the taxes", "Avoid", "  globals", "To do", "  2. two", "  3. three"),
        *("Done", "  1. one", "Known issues", "  flaky test", "Notes", "  why"),
        *("Unmigrated", "  shop/cart.py:5  gross is now def gross(net)"),
        *("Changed", "  shop/tax.py", "    signature gross"),
        *("              - def gross(net, country)", "              + def gross(net)"),
    ]
    assert show(shop, "2")["todo"] == ["one", "two"]


def test_diff(shop):
    edit(shop, "shop/tax.py", "def gross(", "def with_tax(")
    early = save(shop, "--todo", "mend the cart")
    edit(shop, "shop/cart.py", "gross", "with_tax")
    later = save(shop, "--done", "1")
    difference = shop.json("snapshot", "diff", early, later)
    assert [tuple(note.values()) for note in difference["notes"]] == [
        ("todo", "removed", "1. mend the cart"),
        ("done", "added", "1. mend the cart"),
    ]
    assert [change["symbol"] for change in difference["changed"]] == ["shop/cart.py::total"]
    assert [site["path"] for site in difference["mended"]] == ["shop/cart.py"]
    assert "+from shop.tax import with_tax" in difference["patch"]
    assert "nothing differs" in shop.ctx("snapshot", "diff", later).stderr
    append(shop, "README.md", "Unsaved.\n")
    assert "+Unsaved." in shop.ctx("snapshot", "diff", later).stdout


def test_finish_ends_it_and_keeps_its_snapshots(shop):
    shop.ctx("snapshot", "finish")
    shop.commit({"later.py": "LATER = 1\n"})
    assert "no refactor is open" in shop.ctx("snapshot", "show", status=2).stderr
    assert "ctxrefactor" not in shop.git("config", "--list")
    assert [each["state"] for each in listed(shop, "--all")] == ["finished"] * 2
    assert shop.json("snapshot", "--goal", "The next")["changed"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("shwo",), "did you mean show?"),
        (("show", "99"), "there is no snapshot 99"),
        (("restore",), "wrong number of snapshot ids"),
        (("show", "--files"), "--files doesn't apply here"),
        (("--done", "4"), "there is no to-do 4"),
        (("--goal", " "), "is empty"),
        (("--drop", "nothing"), "no entry holds"),
    ],
)
def test_bad_input(shop, arguments, message):
    error = shop.ctx("snapshot", *arguments, status=2).stderr
    assert message in error and error.count("\n") == 1


def test_nothing_is_stored_until_there_is_a_goal(project):
    project.commit(SHOP)
    for arguments in (("-m", "a note"), ("show",), ("finish",)):
        assert "--goal" in project.ctx("snapshot", *arguments, status=2).stderr
    assert "no snapshots" in project.ctx("snapshot", "list", "--all").stderr
    assert not (project.root / ".git/ctx-snapshots").exists()


def test_secrets_and_terminal_escapes_reach_no_output(shop):
    edit(shop, "shop/tax.py", "def gross(net, country)", f"def gross(net, country, region, key='{KEY}')")
    text = f"\x1b[2J rotate {KEY}"
    shop.commit(message=text)
    flags = ("--goal", "-m", "--todo", "--issue", "--keep", "--avoid")
    commands = [[word for flag in flags for word in (flag, text)], ["show"], ["list"], ["diff", "1"]]
    for command in commands:
        for output in (shop.ctx("snapshot", *command, *form).stdout for form in ((), ("--json",))):
            assert "rotate" in output and KEY not in output and "\x1b" not in output

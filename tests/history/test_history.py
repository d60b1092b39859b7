"""`git ctx history`: each form of revert, and what only looks like one."""

import pytest

from tests.helpers import Project
from tests.history.shop import pad, shop, undo

CHEAPER = "item.cost - coupon_value(item)"


def history(project, *arguments):
    """The paths shown by commit, and the pairs by commit and path."""
    result = project.json("history", *arguments)
    return (
        {commit["commit"]: commit["paths"] for commit in result["commits"]},
        {(entry["commit"], entry["path"]): set(entry["pairs_with"]) for entry in result["hidden"]},
    )


def pair(revert, *targets, path="shop.py"):
    return {(revert, path): set(targets)} | {(target, path): {revert} for target in targets}


def test_a_trailer_hides_both_halves_and_says_so(project, save):
    first = save(shop(), "Open the shop")
    change = save(shop(price=CHEAPER) | {"coupons.py": "RATE = 5\n"}, "Add coupons")
    revert = undo(project, change)
    hidden = pair(revert, change) | pair(revert, change, path="coupons.py")
    assert history(project) == ({first: ["shop.py"]}, hidden)
    assert list(history(project, "--include-reverts")[0]) == [revert, change, first]
    assert project.ctx("history", "shop.py").stdout == (
        f"{first[:7]}  2024-01-01  Open the shop  (Test)\n    shop.py\n\nHidden as reverted\n"
        f'{revert[:7]}  2024-01-01  Revert "Add coupons"\n    shop.py  [undoes {change[:7]}]\n'
        f"{change[:7]}  2024-01-01  Add coupons\n    shop.py  [undone by {revert[:7]}]\n"
    )


@pytest.mark.parametrize(
    "message",
    ["revert: too generous", "fix: wrong totals\n\nReverts acme/shop#41", "回滚优惠券", "优惠券功能回退"],
)
def test_wording_is_enough_to_nominate_lines_that_were_only_taken_out(project, save, message):
    """Without the wording, this is an ordinary deletion."""
    kept, dropped = "\n\ndef voucher():\n    return issue()\n", "\n\ndef coupon():\n    return redeem()\n"
    save(shop())
    change = save(shop(extra=kept + dropped), "Add offers (#41)")
    save(shop(extra=kept), "Drop one offer")
    assert not history(project)[1]
    project.git("commit", "--amend", "-qm", message)
    revert = project.git("rev-parse", "HEAD").strip()
    shown, hidden = history(project)
    assert hidden == pair(revert, change)
    assert change in shown and revert not in shown


@pytest.mark.parametrize("tax", ["amount // 10", "amount // 5"], ids=["same blobs", "changed meanwhile"])
def test_an_undo_needs_no_wording(project, save, tax):
    save(shop())
    change = save(shop(price=CHEAPER))
    between = save(shop(price=CHEAPER, tax=tax) | {"notes.txt": "a\n"})
    revert = save(shop(tax=tax) | {"notes.txt": "b\n"}, "Tidy")
    shown, hidden = history(project)
    assert hidden == pair(revert, change)
    assert shown[revert] == ["notes.txt"] and between in shown


@pytest.mark.parametrize("message", [None, "Take it back\n\nReverts acme/shop#7"])
def test_a_reverted_merge_hides_its_branch_and_not_the_mainline(project, save, message):
    first = save(shop())
    project.git("checkout", "-qb", "topic")
    branch = [save(shop(price="item.cost - draft_coupon()")), save(shop(price=CHEAPER))]
    project.git("checkout", "-q", "main")
    mainline = save(shop(label="item.title.upper()"))
    project.git("merge", "-m", "Merge pull request #7 from acme/topic", "topic")
    merge = project.git("rev-parse", "HEAD").strip()
    project.git("revert", "-m", "1", *(["--no-commit"] if message else ["--no-edit"]), merge)
    revert = save(message=message) if message else project.git("rev-parse", "HEAD").strip()
    assert history(project) == ({mainline: ["shop.py"], first: ["shop.py"]}, pair(revert, merge, *branch))


@pytest.mark.parametrize(
    "message", ["Go back\n\nThis reverts commit {}.\nThis reverts commit {}.", "Go back"]
)
def test_several_commits_at_once(project, save, message):
    save(shop())
    changes = [save(shop(price="draft_price(item)")), save(shop(price=CHEAPER, tax="no_tax(amount)"))]
    label = "item.slug" if "reverts" in message else "item.title"
    save(shop(price=CHEAPER, tax="no_tax(amount)", label=label))
    revert = save(shop(label=label), message.format(*changes))
    assert history(project)[1] == pair(revert, *changes)


def test_a_reland_is_shown_until_it_is_reverted_in_turn(project, save):
    first = save(shop())
    change = save(shop(price=CHEAPER), "Add coupons")
    revert = undo(project, change)
    reland = save(shop(price=CHEAPER), "Add coupons")
    shown, hidden = history(project)
    assert list(shown) == [reland, first]
    assert hidden == {(change, "shop.py"): {revert}, (revert, "shop.py"): {change, reland}}
    assert f"[relands what {revert[:7]} reverted]" in project.ctx("history", "-n", "1").stdout
    again = undo(project, reland)
    assert list(history(project)[0]) == [first]
    last = undo(project, again)
    assert list(history(project)[0]) == [last, first]


def test_a_partial_revert_leaves_what_still_stands(project, save):
    save(shop() | {"a.py": "x = 1\n"})
    change = save(shop(price=CHEAPER, tax="flat_tax(amount)") | {"a.py": "x = 2\n"})
    files = shop(tax="flat_tax(amount)") | {"test_shop.py": "assert True\n"}
    revert = save(files, f"Revert coupons\n\nThis reverts commit {change}.")
    shown, hidden = history(project)
    assert hidden == pair(revert, change)
    assert (shown[change], shown[revert]) == (["a.py", "shop.py"], ["test_shop.py"])
    assert f"in part undone by {revert[:7]}" in project.ctx("history").stdout


def test_a_revert_of_moved_lines(project, save):
    steps = "connect_database()\n", "load_settings()\n"
    save(shop(extra="".join(steps)))
    change = save(shop(extra="".join(reversed(steps))))
    save(shop(price=CHEAPER, extra="".join(reversed(steps))))
    assert history(project)[1] == {}
    revert = undo(project, change)
    assert history(project)[1] == pair(revert, change)


def test_talk_of_reverting_hides_nothing(project, save):
    save(shop())
    change = save(shop(price=CHEAPER) | {"news/41.txt": "Coupons\n"}, "Add coupons (#41)")
    save(shop(price="max(0, discounted(item))"), f"Fix totals\n\nRather than revert #41 ({change}), mend it.")
    save(shop(price="max(0, discounted(item))", tax="restore(amount)"), "Revert the cart when payment fails")
    save({"orders.py": "def cancel(): pass\n"}, "添加订单回滚功能")
    (project.root / "news/41.txt").unlink()
    save({"NEWS": "Coupons\n"}, "Release")
    shown, hidden = history(project)
    assert len(shown) == 6 and not hidden


def test_a_squashed_trailer_undoes_nothing_though_its_commit_lingers(project, save):
    save(shop(price=CHEAPER))
    project.git("checkout", "-qb", "topic")
    save(shop())
    draft = save(shop(price=CHEAPER), "try")
    project.git("checkout", "-q", "main")
    save(shop(), f'Simplify prices (#9)\n\n* try\n\n* Revert "try"\n\nThis reverts commit {draft}.')
    assert history(project)[1] == {}


@pytest.mark.parametrize(("idle", "worded"), [(0, False), (400, False), (2100, True)])
def test_a_pair_counts_where_its_other_half_is_older(project, save, idle, worded):
    save(shop())
    change = save(shop(price=CHEAPER))
    if idle:
        pad(project, idle)
    revert = undo(project, change) if worded else save(shop())
    for path in ((), ("shop.py",)):
        assert history(project, "-n", "1", *path) == ({}, {(revert, "shop.py"): {change}})
    assert "--include-reverts" in project.ctx("history", "-n", "1").stderr


@pytest.mark.parametrize("idle", [1, 300])
def test_renames_are_followed_for_files_and_folders(project, save, idle):
    first = save(shop() | {"other.py": "x = 1\n"})
    change = save(shop(price=CHEAPER))
    (project.root / "shop.py").unlink()
    moved = save({"订单/[a] b.py": shop(price=CHEAPER, label="item.slug")["shop.py"]})
    pad(project, idle)
    revert = undo(project, change)
    expected = (
        {moved: ["订单/[a] b.py"], first: ["shop.py"]},
        {(revert, "订单/[a] b.py"): {change}, (change, "shop.py"): {revert}},
    )
    assert history(project, "订单/[a] b.py") == history(project, "订单") == expected
    assert moved in history(project, "shop.py")[0]


def test_a_bounded_search_says_where_it_stopped(project, save):
    first = save(shop())
    pad(project, 2100)
    done = project.ctx("history", "shop.py")
    assert not done.stdout and "no change since 2024-01-01; a larger -n" in done.stderr
    assert list(history(project, "shop.py", "-n", "20")[0]) == [first]


def test_unknown_uncommitted_and_excluded_paths(project, save):
    assert "no commit" in project.ctx("history").stderr
    save({"src/shop.py": "x = 1\n", "gen/made.py": "x = 1\n", ".ctx.toml": 'exclude = ["gen/"]\n'})
    project.write({"new.py": "x = 1\n"})
    assert "did you mean src/shop.py?" in project.ctx("history", "src/shpo.py", status=2).stderr
    assert "outside" in project.ctx("history", "../elsewhere", status=2).stderr
    assert "exclude" in project.ctx("history", "gen", status=2).stderr
    assert "no commit" in project.ctx("history", "new.py").stderr
    assert "gen/" not in project.ctx("history").stdout
    assert "src/shop.py" in project.ctx("history", "shop.py", cwd="src").stdout


def test_secrets_in_subjects_are_masked(project, save):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    save(shop(), f"Use {token}")
    undo(project, save(shop(price=CHEAPER), f"Rotate {token}"))
    assert token not in project.ctx("history").stdout + project.ctx("history", "--json").stdout


def test_git_settings_change_nothing(project, save):
    save(shop())
    project.git("mv", "shop.py", "store.py")
    undo(project, save(message="重命名"))
    pad(project, 250)
    commands = (("history", "--json"), ("history", "shop.py", "--json"))
    before = [project.ctx(*command).stdout for command in commands]
    settings = {"log.follow": "true", "log.showRoot": "false", "diff.renames": "copies", "color.ui": "always"}
    settings |= {"i18n.logOutputEncoding": "GBK", "log.diffMerges": "separate", "diff.renameLimit": "1"}
    for name, value in settings.items():
        project.git("config", name, value)
    assert [project.ctx(*command).stdout for command in commands] == before


def test_a_shallow_boundary_changes_nothing(project, save, tmp_path):
    save(shop())
    save({"other.py": "x = 1\n"})
    last = save(shop(price=CHEAPER))
    project.git("clone", "-q", "--depth=2", project.root.as_uri(), str(tmp_path / "shallow"))
    assert history(Project(tmp_path / "shallow")) == ({last: ["shop.py"]}, {})

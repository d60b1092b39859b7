import sqlite3
from contextlib import closing

import pytest

from ctxgit.api import Workspace
from tests.hooks.support import settle
from tests.semantic.support import PASSWORD, REFUND, SHOP, paths, stored_files, symbols, update_vectors

ORDERS = "shop/orders.py"
PARCEL = '\n\ndef ship_parcel(box):\n    """Hand the parcel to the courier for delivery."""\n'


def edit(project, path, old, new):
    file = project.root / path
    file.write_text(file.read_text().replace(old, new))


def answers(project):
    workspace = Workspace(project.root)
    return update_vectors(project).entries, workspace.search(REFUND), workspace.prompt(PASSWORD).text


def sql(project, statement):
    with closing(sqlite3.connect(*stored_files(project))) as db, db:
        return db.execute(statement).fetchall()


def test_only_new_cards_are_embedded_and_answers_equal_a_fresh_build(semantic_shop):
    shop = semantic_shop
    assert update_vectors(shop).embedded > len(SHOP)
    assert update_vectors(shop).embedded == 0
    edit(shop, ORDERS, "return list(cart)", "items = list(cart)\n    return items")
    assert update_vectors(shop).embedded == 0
    edit(shop, ORDERS, "refund the customer", "pay the customer back")
    assert update_vectors(shop).embedded == 1
    shop.git("mv", "shop/accounts.py", "shop/users.py")
    assert update_vectors(shop).embedded == 1  # the file's own card holds its name
    shop.git("rm", "-q", "shop/media.py")
    updated = answers(shop)
    with shop.without_index():
        assert answers(shop) == updated


def test_a_search_sees_an_edit_at_once(semantic_shop):
    task = "把包裹交给快递员配送"
    assert "shop/post.py" not in paths(semantic_shop, task)
    semantic_shop.write({"shop/post.py": PARCEL})
    assert symbols(semantic_shop, task)[0] == "shop/post.py::ship_parcel"
    (semantic_shop.root / "shop/post.py").unlink()
    assert "shop/post.py" not in paths(semantic_shop, task)


def test_worktrees_share_vectors(semantic_shop, tmp_path):
    update_vectors(semantic_shop)
    semantic_shop.git("worktree", "add", "-q", tmp_path / "other")
    assert update_vectors(type(semantic_shop)(tmp_path / "other")).embedded == 0


def test_old_versions_are_pruned(semantic_shop):
    for number in range(12):
        semantic_shop.write({"words.txt": " ".join(f"word{n}_{number}" for n in range(2000))})
        update_vectors(semantic_shop)
    assert sql(semantic_shop, "SELECT count(*) FROM files")[0][0] <= len(SHOP) + 4


@pytest.mark.parametrize("damage", ["overwritten", "truncated", "rows"])
def test_damaged_vectors_are_rebuilt(semantic_shop, capsys, damage):
    before = answers(semantic_shop)
    (file,) = stored_files(semantic_shop)
    if damage == "rows":
        sql(semantic_shop, "UPDATE files SET data = substr(data, 1, 40)")
    else:
        file.write_bytes(b"junk" * 999 if damage == "overwritten" else file.read_bytes()[:9000])
    assert answers(semantic_shop) == before
    assert capsys.readouterr().err == "git ctx: the vectors were damaged; rebuilding them\n"


def test_vectors_that_cannot_be_stored_still_answer(semantic_shop, capsys):
    semantic_shop.write({".git/ctx/vectors": "not a folder"})
    assert paths(semantic_shop, REFUND)[0] == ORDERS
    assert "updated in memory" in capsys.readouterr().err


def test_hooks_keep_vectors_current(semantic_shop):
    Workspace(semantic_shop.root).install_hooks()
    semantic_shop.commit({"shop/post.py": PARCEL})
    settle(semantic_shop.root)
    vectors = update_vectors(semantic_shop)
    assert "shop/post.py" in vectors.entries
    assert vectors.embedded == 0


def test_an_empty_repository_matches_nothing(semantic_shop):
    semantic_shop.write({".ctx.toml": 'semantic = true\nexclude = ["*"]\n'})
    assert paths(semantic_shop, REFUND) == []

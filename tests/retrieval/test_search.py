import pytest

FILES = {
    "shop/orders.py": "def cancel_order(order):\n    pass  # 取消订单\n\ndef ship_order(order): pass\n",
    "shop/users.py": "def parseHTTPResponse(user):\n    # 查询用户\n    pass\n",
    "shop/billing/retry.py": "LIMIT = 3\n",
    "tests/test_orders.py": "def test_cancel_order():\n    cancel_order(order)\n",
    "docs/guide.md": "".join(f"## Part {n}\n\n" + "Filler words.\n" * 18 + "\n" for n in range(9))
    + "Zebra crossing.\n",
}


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("怎么取消订单", "shop/orders.py::cancel_order"),
        ("cancel_order怎么用", "shop/orders.py::cancel_order"),
        ("cancelOrder", "shop/orders.py::cancel_order"),
        ("orders are not cancelled", "shop/orders.py::cancel_order"),
        ("shipping", "shop/orders.py::ship_order"),
        ("parsing of http responses", "shop/users.py::parseHTTPResponse"),
        ("用户", "shop/users.py::parseHTTPResponse"),
    ],
)
def test_the_best_symbol(project, query, best):
    project.commit(FILES)
    assert project.json("search", query)["symbols"][0]["id"] == best
    assert project.json("prompt", query)["items"][0]["symbol"] == best


@pytest.mark.parametrize(
    "query", ["billing", "see shop/billing/retry.py:3", "shop.billing.retry.X", r"C:\a\retry.py"]
)
def test_a_path_alone_finds_its_file(project, query):
    project.commit(FILES)
    assert project.json("search", query)["files"][0]["path"] == "shop/billing/retry.py"
    assert "LIMIT = 3" in project.ctx("prompt", query).stdout


def test_other_text_files_are_found_in_chunks(project):
    project.commit(FILES)
    (hit,) = project.json("search", "-", stdin="zebra")["symbols"]
    assert (hit["id"], hit["kind"], hit["end_line"]) == ("docs/guide.md", "chunk", 190)
    assert 150 < hit["line"] < 190


def test_query_syntax_is_just_text_and_k_limits_the_results(project):
    project.commit(FILES)
    result = project.json("search", "order\" OR (NEAR * '; --", "-k", "1")
    assert [len(result["files"]), len(result["symbols"])] == [1, 1]


def test_an_empty_result_says_why(project):
    project.commit(FILES)
    assert "nothing in the repository matches" in project.ctx("search", "xylophone").stderr

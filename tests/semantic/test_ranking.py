import pytest

from ctxgit.api import Workspace
from ctxgit.config import Settings
from tests.semantic.support import ENGLISH_EMBEDDER, PASSWORD, PICTURE, REFUND, paths, symbols


@pytest.mark.parametrize("ranking", ["learned", "fusion"])
def test_chinese_tasks_find_english_code(semantic_shop, ranking):
    semantic_shop.write({".ctx.toml": f'semantic = true\nranking = "{ranking}"\n'})
    for task, symbol in {
        REFUND: "shop/orders.py::cancel_order",
        PASSWORD: "shop/accounts.py::reset_password",
        PICTURE: "shop/media.py::shrink_uploaded_image",
        "数据库服务器的连接地址": "deploy/database.yml",
    }.items():
        assert paths(semantic_shop, task)[0] == symbol.partition("::")[0]
        assert symbols(semantic_shop, task)[0] == symbol


def test_words_alone_find_nothing_for_them(shop):
    assert paths(shop, REFUND) == []


def test_a_prompt_shows_the_near_code_and_no_other(semantic_shop):
    prompt = Workspace(semantic_shop.root).prompt(REFUND, explain=True)
    assert "post_entry(-order.total)" in prompt.text
    assert "meaning 1.00" in prompt.text
    assert "picture.resize_to" not in prompt.text


def test_a_task_about_tests_finds_them_by_their_file(semantic_shop):
    prompt = Workspace(semantic_shop.root).prompt("为取消订单的退款补充单元测试")
    assert prompt.items[0].symbol.endswith("test_cancel_order_refunds_customer")


@pytest.mark.parametrize("task", ["今天天气很好，我们去公园散步", "qwertyuiop", "???", "\udcff"])
def test_a_task_that_matches_nothing_still_says_so(semantic_shop, task):
    assert paths(semantic_shop, task) == []
    assert "Nothing in the repository matches" in Workspace(semantic_shop.root).prompt(task).text


def test_a_name_in_the_task_still_leads(semantic_shop):
    assert symbols(semantic_shop, "close_account")[0] == "shop/accounts.py::close_account"


def test_a_model_published_as_onnx_finds_synonyms(shop, download):
    task = "downscale photos"
    assert paths(shop, task) == []
    shop.write({".ctx.toml": f'semantic = true\nsemantic_model = "{download(ENGLISH_EMBEDDER)}"\n'})
    assert paths(shop, task)[0] == "shop/media.py"


def test_fusion_needs_no_model_and_its_shares_count(shop):
    shop.write({".ctx.toml": 'ranking = "fusion"\n'})
    assert paths(shop, "refund") == ["shop/orders.py", "tests/test_orders.py", "shop/ledger.py"]
    assert paths(shop, "qwertyuiop") == []
    shop.write({".ctx.toml": 'ranking = "fusion"\nfusion = { graph = 0 }\n'})
    assert paths(shop, "refund") == ["shop/orders.py", "tests/test_orders.py"]


def test_the_cross_encoder_reorders_what_words_cannot_tell_apart(project, download):
    download(Settings().rerank_model)
    project.commit(
        {
            f"{name}.py": f'def invoice():\n    """{doc}"""\n'
            for name, doc in (("a", "Erase the old invoice."), ("b", "Email the invoice to a customer."))
        }
    )
    task = "invoice 用电子邮件发给客户"
    assert paths(project, task) == ["a.py", "b.py"]
    project.commit({".ctx.toml": "rerank = true\n"})
    assert paths(project, task) == ["b.py", "a.py"]
    assert symbols(project, task) == ["b.py::invoice", "a.py::invoice"]
    assert paths(project, "qwertyuiop") == []


def test_eval_compares_settings(shop, download, tmp_path):
    download(Settings().semantic_model)
    (tmp_path / "semantic.toml").write_text("semantic = true\n")
    row = f'{{"base": "HEAD", "task": "{REFUND}", "files": ["shop/orders.py"]}}'
    (tmp_path / "tasks.jsonl").write_text(row, encoding="utf-8")
    evaluation = Workspace(shop.root).evaluate(
        "../tasks.jsonl", compare=["../semantic.toml"], with_baseline=False
    )
    assert [scores.acc_1 for scores in evaluation.results] == [0, 100]

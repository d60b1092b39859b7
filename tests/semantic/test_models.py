import json
import shutil
import sys

import pytest

from ctxgit.api import Workspace
from ctxgit.cli.main import main
from ctxgit.config import Settings, parse_settings
from ctxgit.errors import CtxError
from ctxgit.semantic.models import GRAPH, RERANKER, TOKENIZER, find_model
from ctxgit.semantic.runtime import relevances
from tests.semantic.support import ENGLISH_EMBEDDER, ENGLISH_RERANKER, REFUND, paths


def modules_after(project, *arguments, status=0):
    script = (
        "import json, sys; from ctxgit.cli.main import main; status = main(sys.argv[1:]); "
        "print(json.dumps(list(sys.modules))); sys.exit(status)"
    )
    output = project.run(sys.executable, "-c", script, *arguments, status=status).stdout
    return set(json.loads(output.splitlines()[-1]))


@pytest.fixture
def folder(download, model_cache, tmp_path, monkeypatch):
    """A model in a folder of the user's, and an empty cache."""
    folder = tmp_path / "my model"
    folder.mkdir()
    for name in (GRAPH, TOKENIZER):
        shutil.copy(model_cache / download(ENGLISH_EMBEDDER) / name, folder)
    monkeypatch.setenv("CTX_MODELS", str(tmp_path / "cache"))
    return folder


def test_a_converted_model_gives_its_publishers_scores(download):
    """The example on the model's card, which PyTorch computed in floats."""
    passages = (
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
        "Berlin is well known for its museums.",
    )
    model = find_model(download(ENGLISH_RERANKER), RERANKER)
    scores = relevances(model, "How many people live in Berlin?", passages, 128)
    assert scores == pytest.approx([8.607, -4.320], abs=0.4)


def test_a_folder_is_installed_under_a_name(shop, folder, capsys):
    assert main(["model", "download", str(folder)]) == 0
    shutil.rmtree(folder)
    shop.write({".ctx.toml": capsys.readouterr().out.partition(".ctx.toml:")[2]})
    assert paths(shop, "downscale photos")[0] == "shop/media.py"


@pytest.mark.parametrize("name", [GRAPH, TOKENIZER, "config.json"])
def test_a_broken_folder_is_refused_and_leaves_nothing(folder, tmp_path, capfd, name):
    (folder / name).write_text("junk")
    assert main(["model", "download", str(folder)]) == 2
    assert len(capfd.readouterr().err.splitlines()) == 1
    assert list((tmp_path / "cache/local").iterdir()) == []


def test_a_damaged_model_says_how_to_get_it_again(shop, folder, tmp_path):
    assert main(["model", "download", str(folder)]) == 0
    (tmp_path / "cache/local/my-model" / GRAPH).write_text("junk")
    shop.write({".ctx.toml": 'semantic = true\nsemantic_model = "local/my-model"\n'})
    with pytest.raises(CtxError, match=r"is damaged .*git ctx model download"):
        paths(shop, "photos")


def test_no_network_is_one_line(shop, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (line,) = shop.ctx("model", "download", status=2).stderr.splitlines()
    assert "can't reach the hub" in line


def test_a_model_of_the_wrong_kind_is_named(shop, download):
    shop.write({".ctx.toml": f'rerank = true\nrerank_model = "{download(ENGLISH_EMBEDDER)}"\n'})
    with pytest.raises(CtxError, match="set rerank_model to a cross-encoder"):
        paths(shop, "refund")


@pytest.mark.parametrize("switch", ["semantic", "rerank"])
def test_a_missing_model_is_one_line_and_no_download(shop, monkeypatch, capsys, switch):
    shop.write({".ctx.toml": f"{switch} = true\n"})
    monkeypatch.chdir(shop.root)
    name = getattr(Settings(), f"{switch}_model")
    assert main(["search", REFUND]) == 2
    expected = f"git ctx: the model {name} is not installed; run: git ctx model download {name}\n"
    assert capsys.readouterr().err == expected
    assert "huggingface_hub" not in modules_after(shop, "prompt", "refund", status=2)


def test_a_missing_extra_is_one_line_and_the_index_is_still_kept(shop, monkeypatch):
    shop.write({".ctx.toml": "semantic = true\n"})
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    workspace = Workspace(shop.root)
    with pytest.raises(CtxError, match=r"pip install '\.\[semantic\]'"):
        workspace.index()
    assert workspace.status().fresh


@pytest.mark.parametrize("command", [("index",), ("prompt", "refund")])
def test_switched_off_nothing_of_it_is_imported(shop, command):
    assert not modules_after(shop, *command) & {"ctxgit.semantic", "numpy", "onnxruntime", "tokenizers"}


@pytest.mark.parametrize(
    "line",
    [
        *(
            f"semantic_model = '{name}'"
            for name in ("../x", "a/..", "/models/x", "./m", "a/b/c", "C:/x", "m")
        ),
        "rerank_model = 3",
        "semantic = 'yes'",
        "ranking = 'best'",
        "semantic_floor = 1",
        "semantic_weight = nan",
        "fusion = { words = 1 }",
        "fusion = { bm25 = -1 }",
        "fusion = { bm25 = 0, vectors = 0, graph = 0 }",
    ],
)
def test_bad_settings_are_refused(line):
    with pytest.raises(CtxError, match=f"{line.split()[0]} must be"):
        parse_settings({".ctx.toml": line.encode()}.get)

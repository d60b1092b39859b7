"""Putting a model in the user's cache, from the hub or a folder. Nothing else in ctxgit uses the network."""

import json
import os
import re
import shutil
import sys
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from xxhash import xxh3_64

from ctxgit.config import is_model_name
from ctxgit.errors import CtxError
from ctxgit.semantic import models
from ctxgit.semantic.models import EMBEDDER, GRAPH, LOCAL, MANIFEST, RERANKER, TOKENIZER, Manifest, Model

_WEIGHTS = "model.safetensors"
_NEEDED = f"{TOKENIZER} with either an ONNX file or a BERT or RoBERTa model's {_WEIGHTS}"

Fetch = Callable[[str], str | None]  # from a file's name in the model to its path here, if it has one


class Installed(NamedTuple):
    name: str
    kind: str
    folder: str
    bytes: int


def install(source: str) -> Installed:
    """What looks like a hub's name is one, so that no folder of a repository can stand in for it."""
    models.require_extra(models.FOR_INSTALLING)
    from_hub = is_model_name(source)
    if from_hub and source.startswith(LOCAL):
        raise CtxError(f"{source} would be a model from a folder; {models.how_to_get(source)}")
    if not from_hub and not os.path.isdir(source):
        raise CtxError(f"{source} is not a folder; give a hub model as OWNER/NAME, or a folder as ./PATH")
    name = source if from_hub else LOCAL + _plain(os.path.basename(os.path.abspath(source)))
    folder = models.model_folder(name)
    os.makedirs(os.path.dirname(folder), exist_ok=True)
    with TemporaryDirectory(prefix=".draft-", dir=os.path.dirname(folder)) as scratch:
        fetch = _hub_files(name, f"{scratch}/hub") if from_hub else partial(_file_in, source)
        draft = os.path.join(scratch, "model")
        os.mkdir(draft)
        manifest = _build(source, fetch, draft)
        _try_out(source, Model(name, draft, manifest))
        if os.path.exists(folder):
            os.rename(folder, os.path.join(scratch, "replaced"))
        os.rename(draft, folder)
    return Installed(name, manifest.kind, folder, sum(entry.stat().st_size for entry in os.scandir(folder)))


def _plain(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]+", "-", name)[:90].strip("-") or "model"


def _file_in(folder: str, name: str) -> str | None:
    path = os.path.join(folder, name)
    return path if os.path.isfile(path) else None


def _hub_files(name: str, folder: str) -> Fetch:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    from huggingface_hub import errors, hf_hub_download, model_info
    from huggingface_hub.utils import httpx

    def ask(request: Callable[[], Any]) -> Any:
        try:
            return request()
        except errors.HfHubHTTPError as error:
            status = error.response.status_code
            fix = "check the name, and HF_TOKEN if it is private" if status < 429 else "try again later"
            raise CtxError(f"the hub refused {name} (HTTP {status}); {fix}") from None
        except errors.HFValidationError:
            raise CtxError(f"{name} is not a name that the hub allows; check its spelling") from None
        except (OSError, httpx.HTTPError) as error:
            cause = str(error).partition("\n")[0][:200]
            raise CtxError(f"can't reach the hub ({cause}); check the network, or give a folder") from None

    info = ask(partial(model_info, name))
    files = {file.rfilename for file in info.siblings or ()}

    def fetch(file: str) -> str | None:
        request = partial(hf_hub_download, name, file, revision=info.sha, local_dir=folder)
        return str(ask(request)) if file in files else None

    return fetch


def _read_table(source: str, fetch: Fetch, name: str) -> dict[str, Any]:
    if not (path := fetch(name)):
        return {}
    with open(path, "rb") as file:
        try:
            table = json.load(file)
        except ValueError:
            table = None
    if not isinstance(table, dict):
        raise CtxError(f"{name} of {source} is not a JSON object; mend it, or choose another model")
    return table


def _build(source: str, fetch: Fetch, draft: str) -> Manifest:
    """Only data is taken: no pickles, and none of a model's own code."""
    from safetensors import SafetensorError

    from ctxgit.semantic.convert import can_convert, convert

    config = _read_table(source, fetch, "config.json")
    classifies = "ForSequenceClassification" in str(config.get("architectures"))
    if not (tokenizer := fetch(TOKENIZER)):
        raise CtxError(f"{source} has no {TOKENIZER}; choose a model that has {_NEEDED}")
    shutil.copyfile(tokenizer, os.path.join(draft, TOKENIZER))
    if can_convert(config) and (weights := fetch(_WEIGHTS)):
        try:
            convert(weights, config, os.path.join(draft, GRAPH), classifies=classifies)
        except (SafetensorError, KeyError, TypeError, ValueError) as error:
            raise CtxError(f"can't convert {source} ({error!r}); export it to ONNX yourself") from None
    elif graph := fetch(f"onnx/{GRAPH}") or fetch(GRAPH):
        shutil.copyfile(graph, os.path.join(draft, GRAPH))
    else:
        raise CtxError(f"{source} has no weights that ctxgit can run; choose a model that has {_NEEDED}")

    prompts = _read_table(source, fetch, "config_sentence_transformers.json").get("prompts")
    prompts = prompts if isinstance(prompts, dict) else {}
    manifest = Manifest(
        RERANKER if classifies else EMBEDDER,
        fingerprint="",
        first_token=bool(_read_table(source, fetch, "1_Pooling/config.json").get("pooling_mode_cls_token")),
        task_prefix=str(prompts.get("query") or ""),
        code_prefix=str(prompts.get("document") or prompts.get("passage") or ""),
    )
    manifest = manifest._replace(fingerprint=_fingerprint(draft, manifest))
    with open(os.path.join(draft, MANIFEST), "w", encoding="ascii") as file:
        json.dump(manifest._asdict(), file)
    return manifest


def _fingerprint(folder: str, manifest: Manifest) -> str:
    digest = xxh3_64(ascii(manifest).encode())
    for name in sorted(os.listdir(folder)):
        with open(os.path.join(folder, name), "rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()


def _try_out(source: str, model: Model) -> None:
    from ctxgit.semantic.runtime import Runner, Unusable

    try:
        if model.manifest.kind == RERANKER:
            Runner(model).relevance("a task", "some code", 16)
        else:
            Runner(model).embed("some code", 16)
    except Unusable as error:
        raise CtxError(f"{source} can't be run ({error.cause}); choose another model") from None

"""The user's model cache. Settings can only name what is in it, and only `model download` adds to it."""

import json
import os
from importlib.util import find_spec
from typing import NamedTuple

from ctxgit.config import is_model_name
from ctxgit.errors import CtxError

EMBEDDER, RERANKER = "an embedding model", "a cross-encoder"
LOCAL = "local/"  # how the name of a model from a folder begins
GRAPH, TOKENIZER, MANIFEST = "model.onnx", "tokenizer.json", "ctxgit.json"
FOR_RUNNING = ("numpy", "onnxruntime", "tokenizers")
FOR_INSTALLING = (*FOR_RUNNING, "huggingface_hub", "onnx", "safetensors")


class Manifest(NamedTuple):
    kind: str
    fingerprint: str  # of all that decides the model's answers
    first_token: bool  # whether that stands for the text, and not the mean of all
    task_prefix: str
    code_prefix: str


class Model(NamedTuple):
    name: str
    folder: str
    manifest: Manifest


def require_extra(packages: tuple[str, ...]) -> None:
    if missing := [name for name in packages if not find_spec(name)]:
        raise CtxError(f"{missing[0]} is not installed; in a clone of ctxgit, run: pip install '.[semantic]'")


def model_folder(name: str) -> str:
    if not is_model_name(name):
        raise CtxError(f"{name!r} is not a model's name; write it as OWNER/NAME")
    # A relative folder would lie in whichever repository we are run in.
    chosen, caches = os.environ.get("CTX_MODELS", ""), os.environ.get("XDG_CACHE_HOME", "")
    if chosen and not os.path.isabs(chosen):
        raise CtxError("CTX_MODELS is a relative path; set it to an absolute one")
    caches = caches if os.path.isabs(caches) else os.path.expanduser("~/.cache")
    return os.path.join(chosen or os.path.join(caches, "ctxgit", "models"), *name.split("/"))


def how_to_get(name: str) -> str:
    source = f"PATH/TO/{name.removeprefix(LOCAL)}" if name.startswith(LOCAL) else name
    return f"run: git ctx model download {source}"


def find_model(name: str, kind: str) -> Model:
    require_extra(FOR_RUNNING)
    folder = model_folder(name)
    try:
        with open(os.path.join(folder, MANIFEST), "rb") as file:
            manifest = Manifest(**json.load(file))
    except (OSError, ValueError, TypeError):
        raise CtxError(f"the model {name} is not installed; {how_to_get(name)}") from None
    if manifest.kind != kind:
        setting = "semantic_model" if kind == EMBEDDER else "rerank_model"
        raise CtxError(f"{name} is {manifest.kind}; set {setting} to {kind}")
    return Model(name, folder, manifest)

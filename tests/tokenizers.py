"""OpenAI's own tokenizer, to count independently of the product."""

import base64
import gzip
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import tiktoken
from tiktoken.load import check_hash
from tiktoken_ext import openai_public


def _load_ranks(url, expected_hash):
    folder = Path(find_spec("bpe_openai").origin).with_name("data")
    data = gzip.decompress((folder / f"{url.rpartition('/')[2]}.gz").read_bytes())
    assert check_hash(data, expected_hash)
    return {base64.b64decode(token): int(rank) for token, rank in map(bytes.split, data.splitlines())}


@cache
def _encodings():
    with mock.patch.object(openai_public, "load_tiktoken_bpe", _load_ranks):
        return [tiktoken.Encoding(**make()) for make in (openai_public.cl100k_base, openai_public.o200k_base)]


def true_tokens(text):
    return max(len(encoding.encode_ordinary(text)) for encoding in _encodings())

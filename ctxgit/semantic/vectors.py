"""The vectors of a view's files, embedding only the cards that no earlier version of a file had."""

import os
from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from ctxgit.index import store
from ctxgit.index.progress import progress
from ctxgit.index.view import View
from ctxgit.semantic import cards
from ctxgit.semantic.models import Model
from ctxgit.semantic.shelf import Entry, Shelf

_STORED = np.float16
_CARDS_IN_A_STEP = 200  # each step is stored, so an interrupted build resumes


class Vectors(NamedTuple):
    entries: dict[str, Entry]  # by path, in order
    embedded: int  # cards, in this run

    def matrix(self) -> NDArray[np.float32]:
        """A row for each card."""
        values = np.frombuffer(b"".join(entry.vectors for entry in self.entries.values()), _STORED)
        return values.astype(np.float32).reshape(sum(len(e.texts) for e in self.entries.values()), -1)


class _Draft(NamedTuple):
    path: str
    cards: list[cards.Card]
    known: dict[int, bytes]  # vectors, by the hash of their text


@cache
def _version() -> int:
    return store.checksum_of([__file__, cards.__file__], store.version())


def _shelf_name(model: Model) -> str:
    """From all that decides a text's vector."""
    runtime = os.path.join(os.path.dirname(__file__), "runtime.py")
    return f"{model.manifest.fingerprint}-{store.checksum_of([runtime], cards.CARD_TOKENS):x}"


def _text_hash(text: str) -> int:
    return xxh3_64_intdigest(text.encode(errors="replace"))


def current_vectors(view: View, model: Model) -> Vectors:
    keys = dict(view.db.execute("SELECT id, key FROM facts"))
    blobs = {path: keys[view.rows[path].facts] for path in view.sorted_paths}
    embedded = 0
    with closing(Shelf(view.repo.ctx_dir, _shelf_name(model))) as shelf:
        stored = ((path, shelf.get(blob, path)) for path, blob in blobs.items())
        entries = {path: entry for path, entry in stored if entry and entry.version == _version()}
        missing = {path: blob for path, blob in blobs.items() if path not in entries}
        for drafts in _steps(view, shelf, missing):
            made, count = _embed(model, drafts)
            shelf.put([(blobs[path], path, entry) for path, entry in made.items()])
            entries |= made
            embedded += count
        shelf.prune(set(keys.values()))  # a file's vectors last as long as the index keeps its facts
    return Vectors({path: entries[path] for path in blobs if entries[path].texts}, embedded)


def _steps(view: View, shelf: Shelf, blobs: Mapping[str, bytes]) -> Iterator[list[_Draft]]:
    drafts: list[_Draft] = []
    waiting = 0
    for path in progress(list(blobs), "embedding", at_least=20):
        known: dict[int, bytes] = {}
        for entry in shelf.relatives(blobs[path], path):
            size = len(entry.vectors) // (len(entry.texts) or 1)
            known |= {text: entry.vectors[size * n : size * (n + 1)] for n, text in enumerate(entry.texts)}
        drafts.append(_Draft(path, cards.file_cards(view, path), known))
        if (waiting := waiting + len(drafts[-1].cards)) >= _CARDS_IN_A_STEP:
            yield drafts
            drafts, waiting = [], 0
    if drafts:
        yield drafts


def _embed(model: Model, drafts: list[_Draft]) -> tuple[dict[str, Entry], int]:
    known = {text: vector for draft in drafts for text, vector in draft.known.items()}
    texts = {_text_hash(card.text): card.text for draft in drafts for card in draft.cards}
    new = {key: model.manifest.code_prefix + text for key, text in texts.items() if key not in known}
    if new:  # most edits change no card, and then the model isn't even loaded
        from ctxgit.semantic.runtime import embeddings

        vectors = embeddings(model, list(new.values()), cards.CARD_TOKENS)
        known |= {key: vector.astype(_STORED).tobytes() for key, vector in zip(new, vectors, strict=True)}
    entries = {}
    for draft in drafts:
        hashes = [_text_hash(card.text) for card in draft.cards]
        units = [tuple(card.unit) if card.unit else None for card in draft.cards]
        entries[draft.path] = Entry(_version(), units, hashes, b"".join(known[key] for key in hashes))
    return entries, len(new)

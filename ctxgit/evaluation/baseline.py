"""The yardstick: rank-bm25 over whole files, with no splitting, stemming or priors."""

import re
from collections import Counter

from rank_bm25 import BM25Okapi

from ctxgit.git.worktree import UNSETTLED
from ctxgit.index.view import View

_WORD = re.compile(r"\w+")


class _Counted(BM25Okapi):  # type: ignore[misc]
    """Takes documents as counts, so that the files that two bases share are read once."""

    def _initialize(self, corpus: list[Counter[str]]) -> Counter[str]:
        self.doc_freqs = corpus
        self.doc_len = [document.total() for document in corpus]
        self.corpus_size = len(corpus)
        self.avgdl = sum(self.doc_len) / len(corpus) or 1
        holders: Counter[str] = Counter()
        for document in corpus:
            holders.update(document.keys())
        return holders


class Baseline:
    def __init__(self) -> None:
        self._documents: dict[str, tuple[int, Counter[str]]] = {}  # by path, with the file's stamp

    def top_files(self, view: View, query: str, count: int) -> list[str]:
        known, paths = self._documents, view.sorted_paths
        self._documents = {}
        for path in paths:
            stamp = view.rows[path].stamp
            is_known = stamp != UNSETTLED and path in known and known[path][0] == stamp
            self._documents[path] = known[path] if is_known else (stamp, _count("\n".join(view.lines(path))))
        corpus = [words for _, words in self._documents.values()]
        if not any(corpus):
            return []
        index = _Counted(corpus)
        parts = (times * index.get_scores([word]) for word, times in _count(query).items())
        scores = sum(parts, index.get_scores([]))
        return [paths[place] for place in (-scores).argsort(kind="stable")[:count]]


def _count(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text.lower()))

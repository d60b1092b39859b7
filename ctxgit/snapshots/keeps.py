"""Telling whether a `--keep` names a path or a symbol, or is a sentence."""

import os
import re

from ctxgit.errors import CtxError, did_you_mean, notice
from ctxgit.index.view import View
from ctxgit.languages import is_code
from ctxgit.retrieval.lookup import find_symbol, from_root
from ctxgit.snapshots.notes import broken_keeps, covers
from ctxgit.snapshots.records import Findings, Keep


def resolve_keep(view: View, folder: str, findings: Findings, text: str) -> Keep:
    """What the refactor has already removed or renamed can be named too."""
    known = [*view.rows, *(file.path for file in findings.files)]
    file, separator, name = text.rpartition("::")
    for path in (from_root(view, folder, file or text), os.path.normpath(file or text).replace(os.sep, "/")):
        if not separator and any(covers(path, other) for other in known):
            return Keep(f"{path}/" if text.endswith("/") else path, path, "")
        if separator and path in known and broken_keeps([Keep(text, path, name)], findings):
            return Keep(text, path, name)
    if not re.fullmatch(r"[\x21-\x7e]+|\w+", text):
        return Keep(text, "", "")
    try:
        found = find_symbol(view, folder, text)
        return Keep(text, found.path, found.symbol.id)
    except CtxError as error:
        by_name = Keep(text, "", text)
        if broken_keeps([by_name], findings):
            return by_name
        path = from_root(view, folder, file or text)
        if path not in known and (separator or "/" in text or is_code(text)):
            hint = did_you_mean(path, known)
            notice(f"there is no path {path}, so --keep {text} guards nothing until there is{hint}")
            return Keep(text, path, name if separator else "")
        if separator:
            notice(f"--keep {text} is saved, but {error}")
            return Keep(text, path, name)
        if text.isascii():
            notice(f"--keep {text} is saved, and goes by the name alone: {error}")
        return by_name

"""The settings that an evaluation compares."""

import os
from collections.abc import Sequence

from ctxgit.config import Settings, load_settings, parse_settings
from ctxgit.errors import CtxError
from ctxgit.git.repo import Repo
from ctxgit.text.named_file import read_named_file

CURRENT = "ctxgit"


def read_variants(repo: Repo, folder: str, files: Sequence[str], budget: int | None) -> dict[str, Settings]:
    """Today's settings first. They hold at every base, whatever the settings were then."""
    variants = {CURRENT: load_settings(repo.root)}
    for name in files:
        data = read_named_file(os.path.join(folder, name), "--compare takes a settings file")
        try:
            variants[name] = parse_settings({".ctx.toml": data}.get)
        except CtxError as error:
            raise CtxError(str(error).replace(".ctx.toml", name, 1)) from None
    return {name: settings._replace(budget=budget or settings.budget) for name, settings in variants.items()}

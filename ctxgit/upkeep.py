"""Everything that the hooks keep current."""

from ctxgit.config import Settings, load_settings
from ctxgit.git.ancestry import read_head, start_head
from ctxgit.git.repo import Repo
from ctxgit.history.archive import keep_archive
from ctxgit.index import sync
from ctxgit.snapshots.automatic import catch_up


def bring_up_to_date(repo: Repo, *, rebuild: bool = False) -> sync.IndexReport:
    head = start_head(repo)
    try:
        report = sync.refresh(repo, rebuild=rebuild)
        keep_archive(repo, read_head(head), rebuild=rebuild)
    finally:
        head.close()
    catch_up(repo)
    settings = load_settings(repo.root)
    if settings.semantic:  # last, since it is the slowest, and the model may be missing
        _keep_vectors(repo, settings, rebuild)
    return report


def _keep_vectors(repo: Repo, settings: Settings, rebuild: bool) -> None:
    from ctxgit.semantic.models import EMBEDDER, find_model

    model = find_model(settings.semantic_model, EMBEDDER)
    from ctxgit.semantic.shelf import forget_all
    from ctxgit.semantic.vectors import current_vectors

    if rebuild:
        forget_all(repo.ctx_dir)
    sync.read_fresh(repo, lambda synced: current_vectors(synced.view, model))

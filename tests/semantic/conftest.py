"""Real models, downloaded once for the whole session as a user would."""

import os
import subprocess
import sys

import pytest
from filelock import FileLock

from ctxgit.config import Settings
from ctxgit.semantic.models import MANIFEST
from tests.semantic.support import SHOP


@pytest.fixture(scope="session")
def model_cache(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "models"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture
def download(model_cache, monkeypatch):
    monkeypatch.setenv("CTX_MODELS", str(model_cache))

    def download(name):
        with FileLock(model_cache / f"{name.replace('/', '--')}.lock"):
            if not (model_cache / name / MANIFEST).exists():
                named = [name] * (name != Settings().semantic_model)
                command = [sys.executable, "-m", "ctxgit", "model", "download", *named]
                done = subprocess.run(command, cwd=model_cache, capture_output=True, encoding="utf-8")
                if "can't reach the hub" in done.stderr:
                    pytest.skip(done.stderr.strip())
                assert done.returncode == 0, done.stderr
        return name

    return download


@pytest.fixture
def shop(project):
    project.commit(SHOP)
    return project


@pytest.fixture
def semantic_shop(shop, download):
    download(Settings().semantic_model)
    shop.commit({".ctx.toml": "semantic = true\n"})
    return shop

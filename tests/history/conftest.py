import pytest


@pytest.fixture
def save(project):
    """Commits files, and gives the commit's id."""

    def commit(files=None, message="change"):
        project.commit(files, message)
        return project.git("rev-parse", "HEAD").strip()

    return commit

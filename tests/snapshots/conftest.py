import pytest

from tests.snapshots.support import SHOP


@pytest.fixture
def shop(project):
    """On the branch `work`, where snapshot 1 has opened a refactor."""
    project.commit(SHOP, "start")
    project.git("switch", "-q", "-c", "work")
    project.ctx("snapshot", "--goal", "Rework the taxes")
    return project

from tests.languages.annotated import check


def test_the_nearest_fixture_wins_and_gives_its_type(project):
    fixture = "import pytest\n@pytest.fixture\ndef {}(): ...\n".format
    files = {
        "plugin.py": fixture("clock"),
        "other/conftest.py": fixture("far"),
        "conftest.py": """
            import pytest
            class Db:
                def save(self): ...
            @pytest.fixture(name="db")
            def make_db():
                return Db()  # => Db
            @pytest.fixture
            def user(db): ...  # => fixture make_db
            def helper(db): ...
        """,
        "shop/test_shop.py": """
            import pytest
            @pytest.fixture
            def user(user): ...  # => fixture conftest.py::user
            def test_saves(db, user):  # => fixture conftest.py::make_db, fixture user
                db.save()  # => conftest.py::Db.save
            def test_plugin(clock): ...  # => fixture plugin.py::clock?
            def test_misses(far, helper, make_db, user=None): ...
            @pytest.mark.parametrize("db, n", [])
            def test_supplied(db, n): ...
            @pytest.mark.usefixtures("db")  # => fixture conftest.py::make_db
            class TestOwn:
                @pytest.fixture
                def user(self): ...
                def test_own(self, user): ...  # => fixture TestOwn.user
        """,
    }
    check(project, files, kinds=["fixture", "call"])

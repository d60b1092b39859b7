"""Every shape of repository works, and nothing is fetched."""

import pytest

from tests.helpers import Project

FILES = {
    "lib/tax.py": "def rate():\n    return 'ten percent'\n",
    "app/shop.py": "from lib.tax import rate\nrate()\n",
}


def two_commits(project):
    project.commit(FILES, "First")
    project.commit({"lib/tax.py": "def rate():\n    return 'twenty percent'\n"}, "Raise the rate")


def assert_works(project):
    assert project.edges() == {("app/shop.py", "lib/tax.py::rate")}
    text = project.ctx("prompt", "tax rate", "--diff").stdout
    assert "2\t    return 'twenty percent'" in text
    assert project.json("status")["fresh"]
    return text


def clone(project, *flags):
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "-q", *flags, f"file://{project.root}", "../clone")
    return Project(project.root.parent / "clone")


def test_sha256(tmp_path):
    project = Project.create(tmp_path / "repo", "--object-format=sha256")
    two_commits(project)
    assert "-    return 'ten percent'" in assert_works(project)


def test_reftable(new_git, tmp_path):
    project = Project.create(tmp_path / "repo", "--ref-format=reftable")
    two_commits(project)
    assert "-    return 'ten percent'" in assert_works(project)


def test_before_the_first_commit(project):
    assert project.json("index")["files"] == 0
    assert "Nothing in the repository matches" in project.ctx("prompt", "tax").stdout
    project.write(FILES | {"lib/tax.py": "def rate():\n    return 'twenty percent'\n"})
    project.git("add", "lib")
    assert_works(project)


def test_a_nested_worktree_is_its_own_project(project):
    two_commits(project)
    project.git("worktree", "add", "-q", ".trees/inner")
    inner = Project(project.root / ".trees/inner")
    inner.write({"only_inner.py": "def inner(): pass\n"})
    for each in (project, inner, project):
        assert_works(each)
    assert (project.json("index")["files"], inner.json("index")["files"]) == (2, 3)
    assert project.json("index")["skipped"] == [
        {"path": ".trees/inner", "reason": "submodule or nested repository"}
    ]


def test_a_shallow_boundary_is_no_diff(project):
    two_commits(project)
    assert "<diff" not in assert_works(clone(project, "--depth=1"))


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
@pytest.mark.parametrize("git", ["system", "new_git"])
def test_a_partial_clone_fetches_nothing(project, left_out, git, request):
    if git == "new_git":
        request.getfixturevalue(git)
    two_commits(project)
    partial = clone(project, f"--filter={left_out}")
    objects = sorted((partial.root / ".git/objects").rglob("*"))
    assert "ten percent" not in assert_works(partial)
    assert sorted((partial.root / ".git/objects").rglob("*")) == objects


@pytest.mark.parametrize("flag", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_indexes_what_is_on_disk(project, flag):
    two_commits(project)
    project.commit({"far/away.py": "def away(): pass\n"})
    assert project.json("index")["files"] == 3
    project.git("sparse-checkout", "set", "--cone", flag, "lib", "app")
    assert "away" not in assert_works(project)
    assert project.json("index")["files"] == 2


def test_mid_merge(project):
    project.commit(FILES)
    project.git("checkout", "-qb", "other")
    project.commit({"lib/tax.py": "def rate():\n    return 'thirty percent'\n"})
    project.git("checkout", "-q", "main")
    project.commit({"lib/tax.py": "def rate():\n    return 'twenty percent'\n"})
    project.git("merge", "other", status=1)
    assert project.json("index")["files"] == 2
    text = project.ctx("prompt", "--diff").stdout
    assert "+<<<<<<< HEAD" in text and "+    return 'thirty percent'" in text


@pytest.mark.parametrize("initialised", [True, False])
def test_a_submodule_is_skipped(project, tmp_path, initialised):
    library = Project.create(tmp_path / "library")
    library.commit({"inner.py": "def inside_submodule(): pass\n"})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "sub")
    project.commit()
    if not initialised:
        project.git("submodule", "deinit", "-f", "sub")
    assert project.json("index")["skipped"] == [{"path": "sub", "reason": "submodule or nested repository"}]
    assert project.json("graph")["symbols"] == []


def test_links_are_never_read_through(project, tmp_path):
    project.commit({"folder/private.py": "def outside_word(): pass\n"})
    project.ctx("index")
    (project.root / "folder").rename(tmp_path / "outside")
    (project.root / "folder").symlink_to(tmp_path / "outside")
    (project.root / "link.py").symlink_to(tmp_path / "outside/private.py")
    project.git("add", "link.py")
    assert {file["path"]: file["reason"] for file in project.json("index")["skipped"]} == {
        "folder": "symbolic link",
        "link.py": "symbolic link",
    }
    assert project.json("search", "outside_word")["files"] == []
    assert "symbolic link" in project.ctx("prompt", "--file", "link.py", status=2).stderr
    assert "outside the repository" in project.ctx("show", "folder/private.py", status=2).stderr


def test_reading_leaves_gits_index_and_the_work_tree_alone(project):
    two_commits(project)
    (project.root / "lib/tax.py").touch()
    before = (project.root / ".git/index").read_bytes()
    assert_works(project)
    assert (project.root / ".git/index").read_bytes() == before
    assert project.git("status", "--porcelain", "--ignored") == ""


def test_the_users_git_settings_change_nothing(project):
    two_commits(project)
    project.write({"订单.py": "def rate_of(): pass\n"})
    plain = project.answers("tax rate")
    settings = (
        "diff.noprefix=true diff.external=false color.ui=always log.showSignature=true core.quotePath=true"
    )
    settings += " status.showUntrackedFiles=no status.branch=true diff.renames=copies log.decorate=full"
    settings += " i18n.logOutputEncoding=UTF-16 format.pretty=raw core.abbrev=5 log.date=relative"
    for setting in settings.split():
        project.git("config", *setting.split("="))
    assert project.answers("tax rate") == plain

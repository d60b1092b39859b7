from ctxgit.git.repo import find_repo
from ctxgit.index.overlay import Overlay
from ctxgit.index.sync import read_fresh


def all_edges(tree):
    return [edge for path in tree.sorted_paths for edge in tree.edges_from(path)]


def test_an_overlay_equals_the_same_edits_on_disk_and_leaves_the_view_alone(project):
    project.commit(
        {
            "a.py": "from b import f\nfrom gone import g\n\ndef main():\n    f()\n    g()\n",
            "b.py": "def f(): pass\n",
            "gone.py": "def g(): pass\n",
            "bystander.py": "def h(): h()\n",
        }
    )
    contents = {"b.py": b"from c import f\n", "c.py": b"\ndef f(): pass\n", "gone.py": None}
    repo = find_repo(str(project.root))
    before = project.json("graph")

    def read(synced):
        overlay = Overlay.of_contents(synced.view, contents)
        assert overlay.stale == {"a.py", "b.py", "c.py"}
        assert overlay.lines("c.py") == ["", "def f(): pass"]
        assert [(e.path, e.line) for e in overlay.edges_to("c.py", {"f"}) if e.kind == "call"] == [
            ("a.py", 5)
        ]
        assert overlay.edges_to("b.py", {"f"}) == []
        return all_edges(overlay)

    imagined = read_fresh(repo, read)
    assert project.json("graph") == before
    (project.root / "gone.py").unlink()
    project.write({path: data for path, data in contents.items() if data})
    assert imagined == read_fresh(repo, lambda synced: all_edges(synced.view))


def test_a_file_edited_during_a_read_is_read_again(project):
    project.commit({"a.py": "def old(): pass\n"})

    def read(synced):
        project.write({"a.py": "x = 1\ndef new(): pass\n"})
        return synced.view.lines("a.py"), [symbol.id for symbol in synced.view.symbols("a.py")]

    assert read_fresh(find_repo(str(project.root)), read) == (["x = 1", "def new(): pass"], ["x", "new"])

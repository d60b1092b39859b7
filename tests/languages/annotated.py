"""Sources that state their own edges.

A comment `=> TARGET, TARGET` lists every edge that starts on its line; a line without one has none.
A target is `[KIND ]PATH::ID`. The kind defaults to call and the path to the file's own, `PATH::` is a
whole file, and a `?` at the end marks an edge that isn't certain.
"""

import textwrap

from ctxgit.git.repo import find_repo
from ctxgit.index.sync import read_fresh
from ctxgit.languages import language_name, load_language

CALLS = ("call", "inherit", "implement")


def sync(project):
    """Every edge, and how many files had to be relinked."""

    def read(synced):
        view = synced.view
        return [edge for path in view.sorted_paths for edge in view.edges_from(path)], synced.work.relinked

    return read_fresh(find_repo(str(project.root)), read, must_store=True)


def check(project, files, kinds=CALLS):
    """Writes the files beside any already there, and returns how many files were relinked."""
    project.write(files)
    edges, relinked = sync(project)
    found = [(edge.path, edge.line, _spelled(edge)) for edge in edges if edge.kind in kinds]
    stated = [
        (path, number, target)
        for path in project.git("ls-files", "-z", "--others", "--cached").split("\0")[:-1]
        for number, line in enumerate((project.root / path).read_text().split("\n"), 1)
        for marker in ("// => ", "# => ", "<!-- => ")
        if marker in line
        for target in line.partition(marker)[2].removesuffix(" -->").split(", ")
    ]
    assert sorted(found) == sorted(stated), (set(found) - set(stated), set(stated) - set(found))
    return relinked


def _spelled(edge):
    kind = "" if edge.kind == "call" else f"{edge.kind} "
    path = "" if edge.target_path == edge.path else f"{edge.target_path}::"
    return kind + path + edge.target + ("" if edge.certain else "?")


def extract(path, text):
    return load_language(language_name(path)).extract(textwrap.dedent(text).removeprefix("\n"))


def outline(path, text):
    """Each symbol as `KIND ID FIRST/LINE/HEAD_END/END`, where FIRST counts the comment above it."""
    symbols = extract(path, text).symbols
    return [f"{s.kind} {s.id} {s.first_line}/{s.line}/{s.head_end}/{s.end_line}" for s in symbols]

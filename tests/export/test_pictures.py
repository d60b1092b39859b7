import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from ctxgit.api import Workspace
from ctxgit.export.modules import group_files, shared_folder
from ctxgit.text.escape import one_line
from tests.export.samples import ODD, ODD_PATHS, SHOP, packages

needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz's dot on PATH")


def export(project, markup, around=None):
    (text,) = Workspace(project.root).export(markup, around).values()
    return text


def graphviz(text, output):
    done = subprocess.run(
        ["dot", f"-T{output}"], input=text, capture_output=True, encoding="utf-8", check=True
    )
    assert not done.stderr
    return done.stdout


def drawn(text):
    """As Graphviz understands it: the boxes by label, and the arrows by their ends' labels."""
    graph = json.loads(graphviz(text, "dot_json"))
    boxes = {box["_gvid"]: box for box in graph.get("objects", []) if "shape" in box}
    arrows = {(boxes[e["tail"]]["label"], boxes[e["head"]]["label"]): e for e in graph.get("edges", [])}
    return {box["label"]: box for box in boxes.values()}, arrows


@needs_dot
def test_a_small_project_is_drawn_by_symbol_with_its_violation(project):
    project.write(SHOP)
    _, arrows = drawn(export(project, "dot"))
    assert {("checkout", "reserve"), ("checkout", "Order.total"), ("Order.show", "render")} <= arrows.keys()
    red = [ends for ends, arrow in arrows.items() if arrow["color"] == "#c62828"]
    assert red and all(source == "(top level)\\n1 violation" for source, _ in red)


@needs_dot
def test_around_keeps_to_the_neighbours(project):
    project.write(SHOP)
    boxes, arrows = drawn(export(project, "dot", "Order.total"))
    assert arrows.keys() == {("checkout", "Order.total"), ("Order.show", "Order.total")}
    assert len(boxes) == 3 and boxes["Order.total"]["fillcolor"] != boxes["checkout"]["fillcolor"]


@needs_dot
def test_names_stay_text_in_dot(project):
    project.write(ODD)
    svg = ElementTree.fromstring(graphviz(export(project, "dot"), "svg"))
    assert set(map(one_line, ODD_PATHS)) <= {text.text for text in svg.iterfind(".//{*}text")}


def test_names_stay_text_in_mermaid(project):
    project.write(ODD)
    text = export(project, "mermaid")
    labels = re.findall(r'^ *(?:subgraph f\d+|n\d+)\["(.*)"\]$', text, re.MULTILINE)
    assert not any(re.search(r'["<>%`$*&:{]|direction ', label) for label in labels)
    decoded = {re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) for label in labels}
    assert {*map(one_line, ODD_PATHS), "end", "subgraph"} <= decoded


@needs_dot
def test_a_large_project_is_drawn_by_module_and_keeps_a_weak_forbidden_arrow(project):
    rule = '[constraints."architecture:x"]\nforbid_import = "app/part9/ -> app/part8/"\n'
    project.write(packages(24) | {".ctx.toml": rule, "tests/test_a.py": "def test_a():\n    pass\n"})
    boxes, arrows = drawn(export(project, "dot"))
    assert len(boxes) == 24 and "part0/" in boxes and len(arrows) < 3 * 24
    assert arrows["part9/\\n3 violations", "part8/"]["color"] == "#c62828"
    mermaid = export(project, "mermaid")
    assert mermaid.count("-->") == len(arrows) and "weaker arrows left out" in mermaid

    boxes, arrows = drawn(export(project, "dot", "app/part0/file0.py::run0"))
    assert len(boxes) <= 17 and all("run0" in ends for ends in arrows)


@pytest.mark.parametrize("around", [None, "notes.txt"])
def test_a_project_with_no_code_exports_in_every_format(project, around):
    project.write({"notes.txt": "nothing\n"})
    for markup in ("dot", "mermaid", "neo4j"):
        assert all(Workspace(project.root).export(markup, around).values())


def test_exports_equal_a_fresh_build_in_another_process(project, monkeypatch):
    project.write(SHOP | {"web/pages.py": "def old():\n    pass\n"})
    Workspace(project.root).index()
    project.write(SHOP)
    updated = [export(project, markup) for markup in ("dot", "mermaid")]
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    with project.without_index():
        assert [project.ctx("graph", "--format", markup).stdout for markup in ("dot", "mermaid")] == updated


@pytest.mark.parametrize("most", [1, 2, 3, 8, 50])
def test_every_file_has_one_module_that_holds_it(most):
    paths = [
        "a.py",
        "b.py",
        "src/x.py",
        "src/y.py",
        *(f"src/p{n}/f{f}.py" for n in range(12) for f in range(2)),
    ]
    modules = group_files(dict.fromkeys(paths, 1), most)
    assert sorted(modules) == sorted(paths) and len(set(modules.values())) <= most
    assert all(path.startswith(module.rstrip("*")) for path, module in modules.items())


def test_a_shared_folder_ends_at_a_slash():
    assert shared_folder(["a/b/c.py", "a/bc/d.py"]) == "a/"
    assert shared_folder(["a/b/c.py"]) == "a/b/"
    assert shared_folder(["a/x", "b/x"]) == shared_folder([]) == ""

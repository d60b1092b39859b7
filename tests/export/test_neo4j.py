import csv

import pytest

from ctxgit.cli.main import main
from tests.export.samples import ODD, ODD_PATHS, SHOP


@pytest.fixture
def tables(project, monkeypatch):
    monkeypatch.chdir(project.root)

    def export(files, *flags):
        project.write(files)
        assert main(["graph", "--format", "neo4j", "-o", "../out", *flags]) == 0
        texts = [
            (project.root / "../out" / name).read_text("utf-8") for name in ("nodes.csv", "relationships.csv")
        ]
        nodes, relationships = (list(csv.DictReader(text.splitlines(), strict=True)) for text in texts)
        ids = {node["id:ID"] for node in nodes}
        # The importer refuses a repeated id, a loose end and a row of another length.
        assert len(ids) == len(nodes)
        assert all({row[":START_ID"], row[":END_ID"]} <= ids for row in relationships)
        assert all(None not in (*row, *row.values()) for row in nodes + relationships)
        return {node["id:ID"]: node for node in nodes}, relationships

    return export


def test_files_symbols_and_edges_are_all_there(tables):
    nodes, relationships = tables(SHOP)
    total = ["models/order.py::Order.total", "total", "models/order.py", "4", "5", "method", "0", "Symbol"]
    assert list(nodes[total[0]].values()) == total
    assert nodes["models/order.py"]["violations:int"] == "1"
    rows = [list(row.values()) for row in relationships]
    assert ["web/checkout.py::checkout", total[0], "CALL", "web/checkout.py", "6", "true"] in rows
    assert ["models/order.py::Order", total[0], "DEFINES", "models/order.py", "4", "true"] in rows


def test_around_leaves_no_loose_end(tables):
    nodes, _ = tables(SHOP, "--around", "Order.total")
    assert "web/checkout.py::checkout" in nodes and "models/stock.py::reserve" not in nodes


def test_no_cell_is_a_formula(tables):
    nodes, relationships = tables(ODD)
    assert sum(node["name"] == "subgraph" for node in nodes.values()) == len(ODD_PATHS)
    assert {"'=SUM(A1,2).py", 'quo"te\\N.py'} <= nodes.keys()
    cells = [cell for row in (*nodes.values(), *relationships) for cell in row.values()]
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


def test_it_needs_a_folder_and_writes_through_no_link(project, monkeypatch, capsys):
    project.write({"a.py": "x = 1\n", "out/kept": "kept"})
    (project.root / "out/nodes.csv").symlink_to("kept")
    monkeypatch.chdir(project.root)
    for flags, complaint in (
        ((), "name a folder"),
        (("-o", "a.py"), "can't make"),
        (("-o", "out"), "symbolic link"),
    ):
        assert main(["graph", "--format", "neo4j", *flags]) == 2
        assert complaint in capsys.readouterr().err
    assert (project.root / "out/kept").read_text() == "kept"

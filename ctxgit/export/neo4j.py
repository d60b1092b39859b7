"""The two CSV files of `neo4j-admin database import`."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Sequence

from ctxgit.export.contents import Contents
from ctxgit.model import full_id
from ctxgit.retrieval.neighbours import Node
from ctxgit.text.escape import one_line

_NODES = "id:ID,name,path,line:int,end_line:int,kind,violations:int,:LABEL"
_RELATIONSHIPS = ":START_ID,:END_ID,:TYPE,path,line:int,certain:boolean"
_FORMULA_STARTS = ("=", "+", "-", "@")

_Row = Sequence[str | int]


def as_csv_files(contents: Contents) -> dict[str, str]:
    violations = Counter(breach.node for breach in contents.breaches)
    described: dict[Node, _Row] = {
        (path, ""): (_cell(path.rpartition("/")[2]), _cell(path), "", "", "file") for path in contents.roles
    }
    for path, symbol in contents.symbols:
        described[path, symbol.id] = (
            _cell(symbol.name),
            _cell(path),
            symbol.line,
            symbol.end_line,
            symbol.kind,
        )
    ids = _unique_ids(described)
    nodes: list[_Row] = [
        (ids[node], *row, violations[node], "Symbol" if node[1] else "File")
        for node, row in described.items()
    ]
    relationships: list[_Row] = []
    for path, symbol in contents.symbols:
        owner = contents.parents[path, symbol.id]
        relationships.append((ids[owner], ids[path, symbol.id], "DEFINES", _cell(path), symbol.line, "true"))
    for path, line, source, kind, target_path, target, certain in contents.edges:
        ends = ids[path, source], ids[target_path, target]
        relationships.append((*ends, kind.upper(), _cell(path), line, str(certain).lower()))
    return {"nodes.csv": _table(_NODES, nodes), "relationships.csv": _table(_RELATIONSHIPS, relationships)}


def _cell(text: str) -> str:
    """On one line, as the importer expects, and nothing that a spreadsheet would run."""
    text = one_line(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _unique_ids(nodes: Iterable[Node]) -> dict[Node, str]:
    """Two odd names can have the same escaped form, and the importer refuses a repeated id."""
    taken: dict[str, Node] = {}
    for node in nodes:
        name = _cell(full_id(*node))
        while name in taken:
            name += "~"
        taken[name] = node
    return {node: name for name, node in taken.items()}


def _table(header: str, rows: Iterable[_Row]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return f"{header}\n{text.getvalue()}"

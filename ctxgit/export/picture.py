"""The graph, folded until a person can read it: boxes and arrows, for any drawing language."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ctxgit.export.contents import Contents
from ctxgit.export.modules import group_files, short_names
from ctxgit.index.roles import SOURCE
from ctxgit.model import Edge
from ctxgit.retrieval.neighbours import Node

MOST_MODULES = 30
# These keep a picture within Mermaid's own limits too: 500 edges and 50,000 characters.
_MOST_BOXES = 60
_MOST_ARROWS = 150
_LONGEST_LABEL = 60
_MOST_OUTER_MODULES = 16
_CROWDED = 3  # arrows to a box; past this, each box keeps only its strongest
_STRONGEST = 2


class Box(NamedTuple):
    frame: str  # the file that it is drawn in; empty for a module or a whole file
    label: str
    is_centre: bool = False
    violations: int = 0


class Arrow(NamedTuple):
    source: int  # an index among the boxes
    target: int
    label: str
    certain: bool
    forbidden: bool


class Picture(NamedTuple):
    caption: str
    boxes: list[Box]
    arrows: list[Arrow]

    def frames(self) -> dict[str, list[tuple[int, Box]]]:
        frames: dict[str, list[tuple[int, Box]]] = {}
        for index, box in enumerate(self.boxes):
            frames.setdefault(box.frame, []).append((index, box))
        return frames


_Key = tuple[str, str]  # a box's frame and label
_Fold = Callable[[Node], _Key | None]  # None leaves the node out


def short(label: str) -> str:
    half = _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"


def source_modules(contents: Contents) -> dict[str, str]:
    """The module of each source file; of every file, if none is source."""
    roles = contents.roles
    paths = {path for path, role in roles.items() if role == SOURCE} or set(roles)
    weights = dict.fromkeys(paths, 1)
    for pair in {(edge.path, edge.target_path) for edge in contents.edges}:
        if paths.issuperset(pair):
            for path in pair:
                weights[path] += 1
    return group_files(weights, MOST_MODULES)


def draw(contents: Contents) -> Picture:
    """At the finest level that fits."""
    edges = _without_plain_imports(contents)
    nodes = {node for edge in edges for node in _ends(edge)} | {breach.node for breach in contents.breaches}
    if contents.centre:
        nodes.add(contents.centre)
    else:
        nodes.update((path, symbol.id) for path, symbol in contents.symbols if symbol.parent < 0)
    level, fold = next(pair for pair in _folds(contents, nodes) if len(_keys(nodes, pair[1])) <= _MOST_BOXES)
    index = {key: number for number, key in enumerate(sorted(_keys(nodes, fold)))}
    place = {node: index[key] for node in nodes if (key := fold(node))}
    violations = Counter(place.get(breach.node) for breach in contents.breaches)
    centre = {place[node] for node in contents.inside if node in place}
    boxes = [Box(*key, number in centre, violations[number]) for key, number in index.items()]
    arrows, weaker = _arrows(contents, edges, place, boxes)
    left_out = f"; {weaker:,} weaker arrows left out" if weaker else ""
    return Picture(f"{short(contents.title)}: {level}{left_out}", boxes, arrows)


def _ends(edge: Edge) -> tuple[Node, Node]:
    return (edge.path, edge.source), (edge.target_path, edge.target)


def _keys(nodes: Iterable[Node], fold: _Fold) -> set[_Key]:
    return {key for node in nodes if (key := fold(node))}


def _without_plain_imports(contents: Contents) -> list[Edge]:
    """An import adds nothing where the name that it brings is seen in use."""
    forbidden = contents.forbidden_imports()
    used = {(edge.path, edge.target_path) for edge in contents.edges if edge.kind != "import"}
    return [
        edge
        for edge in contents.edges
        if edge.kind != "import"
        or (edge.path, edge.target_path) not in used
        or (edge.path, edge.line, edge.target_path) in forbidden
    ]


def _folds(contents: Contents, nodes: set[Node]) -> Iterator[tuple[str, _Fold]]:
    """From fine to coarse. The last always fits."""

    def own(node: Node) -> _Key:
        return node[0], node[1] or "(top level)"

    yield "symbols", own
    if contents.centre is None:
        modules = source_modules(contents)
        home, names = short_names(modules.values())
        level = f"modules in {short(home)}" if home else "modules"
        yield (
            level + ", source files only" * (len(modules) < len(contents.roles)),
            lambda node: ("", names[modules[node[0]]]) if node[0] in modules else None,
        )
        return
    centre, inside = contents.centre, contents.inside
    outer = group_files(Counter(path for path, _ in nodes - inside), _MOST_OUTER_MODULES)

    def outermost(node: Node) -> _Key:
        return own(centre if centre[1] else (node[0], node[1].partition(".")[0]))

    def around(inner: _Fold, names: dict[str, str]) -> _Fold:
        return lambda node: inner(node) if node in inside else ("", names.get(node[0], node[0]))

    yield "neighbours by file", around(own, {})
    yield "neighbours by module", around(own, outer)
    yield "members folded, neighbours by module", around(outermost, outer)
    yield "as a whole, neighbours by module", around(lambda node: (centre[0], centre[1] or "(all)"), outer)


def _arrows(
    contents: Contents, edges: list[Edge], place: dict[Node, int], boxes: list[Box]
) -> tuple[list[Arrow], int]:
    """With the number left out."""
    forbidden = contents.forbidden_imports()
    bundles: dict[tuple[int, int], list[Edge]] = {}
    for edge in edges:
        source, target = _ends(edge)
        if source in place and target in place and place[source] != place[target]:
            bundles.setdefault((place[source], place[target]), []).append(edge)
    arrows = []
    for pair, bundle in sorted(bundles.items(), key=lambda item: (-len(item[1]), item[0])):
        if all(boxes[end].frame for end in pair):
            label = ", ".join(sorted({edge.kind for edge in bundle} - {"call"}))
        else:
            label = f"{len(bundle):,}"
        breaks_rule = any((edge.path, edge.line, edge.target_path) in forbidden for edge in bundle)
        arrows.append(Arrow(*pair, label, any(edge.certain for edge in bundle), breaks_rule))
    kept = arrows if len(arrows) <= _CROWDED * len(boxes) else _strongest(arrows)
    kept = sorted(kept, key=lambda arrow: not arrow.forbidden)[:_MOST_ARROWS]
    return sorted(kept), len(arrows) - len(kept)


def _strongest(arrows: list[Arrow]) -> list[Arrow]:
    """Each box keeps its strongest few going out, and no box is left alone that had an arrow."""
    going: Counter[int] = Counter()
    kept = []
    for arrow in arrows:
        going[arrow.source] += 1
        if arrow.forbidden or going[arrow.source] <= _STRONGEST:
            kept.append(arrow)
    joined = {box for arrow in kept for box in arrow[:2]}
    for arrow in arrows:
        if arrow.target not in joined:
            kept.append(arrow)
            joined.add(arrow.target)
    return kept

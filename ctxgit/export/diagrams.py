"""A picture in Graphviz's and Mermaid's languages. Nodes are numbered, so a name is only ever a label."""

import re
from collections.abc import Callable

from ctxgit.export.picture import Box, Picture, short
from ctxgit.text.escape import one_line

_RED, _PALE_RED, _BLUE, _PALE_BLUE, _GOLD, _GREY = "#c62828 #fde7e7 #4a6fa5 #eaf1fb #ffe9a8 #8a94a3".split()  # noqa: SIM905
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
# Mermaid finds directives, comments, Markdown, formulas, icons and `direction TB` even inside quotes.
_MERMAID_SPECIAL = re.compile(
    r"[^\w ./,()…-]|(?<![^\W_])_|_(?![^\W_])|(?<=direction) |^[- ]|(?<=\d)[.)](?= )"
)


def _dot_text(text: str) -> str:
    return one_line(text).translate(_DOT_ESCAPES)


def _mermaid_text(text: str) -> str:
    return _MERMAID_SPECIAL.sub(lambda match: f"#{ord(match[0])};", one_line(text))


def _label(box: Box, escape: Callable[[str], str], line_break: str) -> str:
    note = f"{line_break}{box.violations:,} violation{'s' * (box.violations > 1)}" if box.violations else ""
    return escape(short(box.label)) + note


def as_dot(picture: Picture) -> str:
    font = 'fontname="Helvetica"'
    lines = [
        "digraph ctx {",
        f'  graph [label="{_dot_text(picture.caption)}", labelloc=t, rankdir=LR, {font}];',
        f'  node [shape=box, style="rounded,filled", color="{_BLUE}", fillcolor="{_PALE_BLUE}", {font}];',
        f'  edge [color="{_GREY}", fontsize=10, {font}];',
    ]
    for number, (frame, boxes) in enumerate(picture.frames().items()):
        nodes = []
        for index, box in boxes:
            style = f', color="{_RED}", penwidth=2' if box.violations else ""
            if box.is_centre or box.violations:
                style += f', fillcolor="{_GOLD if box.is_centre else _PALE_RED}"'
            label = _label(box, _dot_text, r"\n")
            nodes.append(f'  n{index} [label="{label}"{style}];')
        if frame:
            head = f'    label="{_dot_text(short(frame))}"; fontsize=11; color="{_GREY}";'
            nodes = [f"  subgraph cluster_{number} {{", head, *(f"  {node}" for node in nodes), "  }"]
        lines += nodes
    for arrow in picture.arrows:
        marks = [f'label="{_dot_text(arrow.label)}"'] * bool(arrow.label)
        marks += ["style=dashed"] * (not arrow.certain) + [f'color="{_RED}", penwidth=2'] * arrow.forbidden
        lines.append(f"  n{arrow.source} -> n{arrow.target}" + (f" [{', '.join(marks)}];" if marks else ";"))
    return "\n".join([*lines, "}", ""])


def as_mermaid(picture: Picture) -> str:
    lines = ["flowchart LR", f'  caption["{_mermaid_text(picture.caption)}"]:::caption']
    for number, (frame, boxes) in enumerate(picture.frames().items()):
        nodes = [
            f'  n{index}["{_label(box, _mermaid_text, "<br>")}"]'
            + (":::violation" if box.violations else ":::centre" if box.is_centre else "")
            for index, box in boxes
        ]
        if frame:
            head = f'  subgraph f{number}["{_mermaid_text(short(frame))}"]'
            nodes = [head, *(f"  {node}" for node in nodes), "  end"]
        lines += nodes
    for arrow in picture.arrows:
        label = f'|"{_mermaid_text(arrow.label)}"|' if arrow.label else ""
        lines.append(f"  n{arrow.source} {'-->' if arrow.certain else '-.->'}{label} n{arrow.target}")
    if forbidden := [str(index) for index, arrow in enumerate(picture.arrows) if arrow.forbidden]:
        lines.append(f"  linkStyle {','.join(forbidden)} stroke:{_RED},stroke-width:2px")
    lines += [
        "  classDef caption fill:none,stroke:none,font-style:italic",
        f"  classDef centre fill:{_GOLD},color:black",
        f"  classDef violation fill:{_PALE_RED},stroke:{_RED},color:black",
    ]
    return "\n".join([*lines, ""])

"""The graph in each format, as files' names and texts."""

from ctxgit.check import linting
from ctxgit.config import Settings
from ctxgit.errors import CtxError
from ctxgit.export.contents import Contents, Target, gather
from ctxgit.export.diagrams import as_dot, as_mermaid
from ctxgit.export.neo4j import as_csv_files
from ctxgit.export.page import as_page, drawing_library
from ctxgit.export.picture import draw
from ctxgit.index.view import View


def export(view: View, settings: Settings, markup: str, target: Target | None) -> dict[str, str]:
    def contents() -> Contents:
        everything = linting.on_disk(view, settings, None, is_change=False)
        return gather(
            view, target, linting.report(view, everything, update_baseline=False, fixed=0).violations
        )

    match markup:
        case "dot":
            return {"graph.dot": as_dot(draw(contents()))}
        case "mermaid":
            return {"graph.mmd": as_mermaid(draw(contents()))}
        case "html":
            library = drawing_library()  # first, so that its absence is told at once
            return {"graph.html": as_page(contents(), library)}
        case "neo4j":
            return as_csv_files(contents())
    raise CtxError(f"{markup!r} is not a format; choose dot, mermaid, html or neo4j")

"""Compares ctxgit's certain cross-file call edges with an oracle's calls.

Usage: score.py REPOSITORY calls.jsonl [--list]

Each line of an oracle's output is a call: `path`, `line`, `name`, whether it is a `method` call, whether
the oracle `known`s what it means, and its `targets` in the repository as (path, line, required). An edge
confirms a target if it leads to the innermost symbol at that line.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ctxgit.git.repo import find_repo
from ctxgit.index.sync import Synced, read_fresh
from ctxgit.model import Edge, Symbol


def symbols_at(symbols: Sequence[Symbol], line: int) -> set[str]:
    """The innermost, and any others that begin on that line."""
    around = [symbol for symbol in symbols if symbol.line <= line <= symbol.end_line]
    return {symbol.id for symbol in around if symbol is around[-1] or symbol.name_line == line}


def compare(
    oracle: Path, edges: Iterable[Edge], symbols: Callable[[str], Sequence[Symbol]]
) -> list[tuple[str, str, int, str]]:
    """A verdict for each cross-file call of the oracle's and each cross-file edge of ours."""
    calls = [json.loads(line) for line in sorted(set(oracle.read_text(encoding="utf-8").splitlines()))]
    paths = {call["path"] for call in calls}
    ours = defaultdict(set)
    for edge in edges:
        if edge.kind == "call" and edge.certain and edge.path in paths:
            ours[edge.path, edge.line].add((edge.target_path, edge.target))
    confirmed: dict[tuple[str, int], set[tuple[str, str]]] = defaultdict(set)
    verdicts, unknown = [], set()
    for call in calls:
        site = call["path"], call["line"]
        targets = {(path, id) for path, line, _ in call["targets"] for id in symbols_at(symbols(path), line)}
        confirmed[site] |= targets
        if not call["known"]:
            unknown.add(site)
        required = {path for path, _, is_required in call["targets"] if is_required}
        if required and call["path"] not in required:
            verdict = "found" if targets & ours[site] else "missed"
            verdicts.append((f"{verdict} {'method' if call['method'] else 'plain'}", *site, call["name"]))
    for site, targets in ours.items():
        for target in targets:
            if target[0] != site[0]:
                verdict = "right" if target in confirmed[site] else "unjudged" if site in unknown else "wrong"
                verdicts.append((verdict, *site, "::".join(target)))
    return sorted(verdicts)


def summary(verdicts: Iterable[tuple[str, str, int, str]]) -> str:
    def share(part: int, rest: int) -> str:
        return f"{part / max(part + rest, 1):.3f} ({part} of {part + rest})"

    count = Counter(verdict for verdict, *_ in verdicts)
    found, missed = (count[f"{word} plain"] + count[f"{word} method"] for word in ("found", "missed"))
    return (
        f"precision {share(count['right'], count['wrong'])}, and {count['unjudged']} edges unjudged\n"
        f"recall {share(found, missed)}: plain {share(count['found plain'], count['missed plain'])}, "
        f"methods {share(count['found method'], count['missed method'])}"
    )


def main(root: str, oracle: str, *flags: str) -> None:
    def read(synced: Synced) -> list[tuple[str, str, int, str]]:
        view = synced.view
        edges = (edge for path in view.sorted_paths for edge in view.edges_from(path))
        return compare(Path(oracle), edges, lambda path: view.symbols(path) if view.exists(path) else [])

    verdicts = read_fresh(find_repo(root), read)
    for verdict, path, line, name in verdicts if "--list" in flags else ():
        if not verdict.startswith(("right", "found")):
            print(f"{verdict}\t{path}:{line}\t{name}")
    print(summary(verdicts))


if __name__ == "__main__":
    main(*sys.argv[1:])

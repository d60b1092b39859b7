"""The benchmark's results, as Markdown or JSON."""

import json
from dataclasses import asdict, dataclass
from statistics import geometric_mean


@dataclass(frozen=True)
class Pair:
    ctxgit: float
    codegraph: float

    @property
    def ratio(self) -> float:
        return self.ctxgit / self.codegraph


@dataclass(frozen=True)
class Result:
    repository: str
    commit: str
    edited: str
    tasks: list[str]
    compared: dict[str, Pair]
    milliseconds: dict[str, float]  # what has no counterpart in codegraph


# Each comparison's heading, and the factor from its stored unit to the heading's.
_COMPARISONS = {
    "cold_seconds": ("Cold `index` / `init`, s", 1),
    "memory_bytes": ("Peak memory, MB", 1e-6),
    "disk_bytes": ("Size on disk, MB", 1e-6),
    "update_seconds": ("`index` / `sync` after a one-file commit, ms", 1e3),
    "prompt_seconds": ("`prompt` / `explore`, ms", 1e3),
}


def mean_ratios(results: list[Result]) -> dict[str, float]:
    return {key: geometric_mean(result.compared[key].ratio for result in results) for key in _COMPARISONS}


def as_json(setup: dict[str, str], results: list[Result]) -> str:
    repositories = [
        asdict(result)
        | {"compared": {key: asdict(pair) | {"ratio": pair.ratio} for key, pair in result.compared.items()}}
        for result in results
    ]
    document = {"setup": setup, "repositories": repositories, "geometric_mean": mean_ratios(results)}
    return json.dumps(document, indent=2, ensure_ascii=False)


def as_markdown(setup: dict[str, str], results: list[Result]) -> str:
    names = [result.repository for result in results]
    means = mean_ratios(results)
    compared = [
        [heading, *(_cell(result.compared[key], factor) for result in results), f"**{means[key]:.2f}x**"]
        for key, (heading, factor) in _COMPARISONS.items()
    ]
    alone = [
        [label, *(f"{result.milliseconds[label]:.1f}" for result in results)]
        for label in results[0].milliseconds
    ]
    inputs = [
        f"- {result.repository} at {result.commit[:10]}: edits `{result.edited}`; asks "
        + ", ".join(f'"{task}"' for task in result.tasks)
        for result in results
    ]
    return "\n\n".join(
        [
            "; ".join(f"{name}: {value}" for name, value in setup.items()),
            _table(["ctxgit / codegraph (ratio)", *names, "Geometric mean"], compared),
            _table(["ctxgit alone, ms", *names], alone),
            "\n".join(inputs),
        ]
    )


def _cell(pair: Pair, factor: float) -> str:
    return f"{_figure(pair.ctxgit * factor)} / {_figure(pair.codegraph * factor)} ({pair.ratio:.2f}x)"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def _table(header: list[str], rows: list[list[str]]) -> str:
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))

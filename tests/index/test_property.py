"""After any edits and git commands, the answers equal a fresh build's, byte for byte."""

import os
import random
import subprocess
import sys

import pytest

from ctxgit.cli.main import main

SEEDS = range(int(os.environ.get("PROPERTY_SEEDS", 6)))
STEPS = 22
WORDS = ["order", "price", "cancel", "refund", "取消订单"]
NAMES = WORDS[:4]
UNITS = ["a", "b", "c"]


def python_file(rng):
    pick = rng.choice
    imports = [
        f"from app.{pick(UNITS)} import {pick(NAMES)}",
        f"from .{pick(UNITS)} import *",
        f"from app import {pick(NAMES).title()}",
        f"from app.sub.{pick(UNITS)} import {pick(NAMES)} as {pick(NAMES)}",
        f"import app.{pick(UNITS)} as other",
    ]
    code = [
        f"def {pick(NAMES)}() -> {pick(NAMES).title()}:\n    # {pick(WORDS)}\n"
        f"    return {pick(NAMES)}().{pick(NAMES)}()",
        f"def {pick(NAMES)}(x: {pick(NAMES).title()}):\n    x.{pick(NAMES)}()\n    other.{pick(NAMES)}()",
        f"class {pick(NAMES).title()}({pick(NAMES).title()}):\n    def {pick(NAMES)}(self):\n"
        f"        self.part = {pick(NAMES).title()}()\n        self.part.{pick(NAMES)}()\n"
        f"        self.{pick(NAMES)}()",
        f"{pick(NAMES)} = {pick(NAMES)}",
    ]
    return rng.sample(imports, 4) + rng.sample(code, 3)


def typescript_file(rng):
    pick = rng.choice
    lines = [
        f"import {{ {pick(NAMES)} as used }} from '{pick(['./', '@/'])}{pick([*UNITS, 'index'])}'",
        f"export * from './{pick(UNITS)}'",
        f"export {{ {pick(NAMES)} as {pick(NAMES)} }} from './{pick(UNITS)}'",
        f"export function {pick(NAMES)}() {{\n  // {pick(WORDS)}\n  return used()\n}}",
        f"export const {pick(NAMES)} = () => used()",
    ]
    return [lines[0], *rng.sample(lines[1:], 3)]


def java_file(rng):
    pick = rng.choice
    return [
        f"package {pick(['shop', 'bank'])};",
        f"import {pick(['shop', 'bank'])}.{pick(['*', *UNITS]).upper()};",
        f"public class {pick(UNITS).upper()} extends {pick(UNITS).upper()} {{",
        f"  {pick(UNITS).upper()} part; // {pick(WORDS)}",
        f"  {pick(UNITS).upper()} {pick(NAMES)}() {{ return part.{pick(NAMES)}().{pick(NAMES)}(); }}",
        f"  void {pick(NAMES)}(int n) {{ {pick(NAMES)}(); new {pick(UNITS).upper()}(); }}",
        "}",
    ]


def go_file(rng):
    pick = rng.choice
    return [
        "package svc",
        'import "example.com/m/svc/store"',
        f"type {pick(UNITS).upper()} struct {{ part store.{pick(UNITS).upper()} }}",
        f"func (x *{pick(UNITS).upper()}) {pick(NAMES).title()}() {{ x.part.{pick(NAMES).title()}() }}",
        f"func {pick(NAMES).title()}() {{ store.{pick(NAMES).title()}(); {pick(NAMES).title()}() }}",
    ]


def tsconfig(rng):
    return [f'{{"compilerOptions": {{"paths": {{"@/*": ["./{rng.choice(["web", "web/lib"])}/*"]}}}}}}']


KINDS = {
    **{f"app/{folder}{name}.py": python_file for folder in ("", "sub/") for name in [*UNITS, "__init__"]},
    **{f"web/{folder}{name}.ts": typescript_file for folder in ("", "lib/") for name in [*UNITS, "index"]},
    **{f"java/{folder}/{name.upper()}.java": java_file for folder in ("shop", "bank") for name in UNITS},
    **{f"svc/{folder}{name}.go": go_file for folder in ("", "store/") for name in UNITS},
    "tsconfig.json": tsconfig,
    "go.mod": lambda rng: [f"module example.com/{rng.choice('mmn')}"],
    "notes.md": lambda rng: rng.sample(WORDS, 3),
    ".gitignore": lambda rng: [rng.choice(["c.py", "lib/", "*.md"])],
    ".ctx.toml": lambda rng: [f'exclude = ["{rng.choice(["b.*", "sub/", "nothing"])}"]'],
}


def write(project, rng, count):
    for path in rng.sample(sorted(KINDS), count):
        content = "\n".join(KINDS[path](rng)) + "\n"
        project.write({path: b"\0binary" if path.endswith(".py") and rng.random() < 0.1 else content})


def act(project, rng):
    def git(*arguments):
        project.git(*arguments, status=None)  # conflicts and refusals are part of the walk

    present = [path for path in sorted(KINDS) if (project.root / path).exists()]
    path, branch = rng.choice(present or ["notes.md"]), rng.choice(["main", "left", "right"])
    action = rng.choice(
        ["edit"] * 4 + ["commit"] * 3 + ["rename", "delete", "checkout", "reset", "stash", "pop", "merge"]
    )
    if action == "edit" or not present:
        write(project, rng, rng.choice([1, 1, 2, 6]))
    elif action == "rename":
        target = rng.choice([other for other in KINDS if KINDS[other] is KINDS[path]])
        os.renames(project.root / path, project.root / target)
    elif action == "delete":
        (project.root / path).unlink()
    elif action == "commit":
        write(project, rng, 1)
        project.commit(message=rng.choice(WORDS))
    elif action == "checkout":
        git("checkout", rng.choice(["-f", "-m"]), branch)
    elif action == "reset":
        git("reset", rng.choice(["--hard", "--soft", "--mixed"]), rng.choice(["HEAD", "HEAD~"]))
    elif action == "merge":
        git("merge", "--no-edit", branch)
    else:
        git("stash", *(["pop"] if action == "pop" else ["push", "-u"]))
    return action


@pytest.mark.parametrize("seed", SEEDS)
def test_answers_equal_a_fresh_builds(project, seed, capsys, monkeypatch):
    rng = random.Random(seed)
    write(project, rng, len(KINDS) - 6)
    project.commit()
    for branch in ("left", "right"):
        project.git("checkout", "-qb", branch, "main")
        write(project, rng, 6)
        project.commit()
    monkeypatch.chdir(project.root)
    actions, edges = [], 0
    for _ in range(STEPS):
        actions += [act(project, rng) for _ in range(rng.choice([1, 1, 3]))]
        task = " ".join(rng.sample(WORDS, 2))
        commands = [
            ["graph", "--format", "json"],
            ["search", task, "--json"],
            ["prompt", task, "--budget", "1500", "--format", "json", *rng.choice([[], ["--diff"]])],
        ]
        assert [main(command) for command in commands] == [0, 0, 0], capsys.readouterr().err
        updated = capsys.readouterr().out
        # Another process, so that hash seeds and anything remembered in memory differ too.
        script = f"from ctxgit.cli.main import main\nfor command in {commands}: main(command)"
        with project.without_index():
            fresh = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8")
        assert updated == fresh, actions
        edges += updated.count('"kind": "call"')
    assert edges > STEPS

"""After any edits and git commands, the answers equal a fresh build's, byte for byte."""

import os
import random
import subprocess
import sys

import pytest

from ctxgit.cli.main import main
from ctxgit.git.repo import find_repo
from ctxgit.graph.linker import Linker
from ctxgit.index.sync import read_fresh

SEEDS = range(int(os.environ.get("PROPERTY_SEEDS", 6)))
STEPS = 14
WORDS = ["order", "price", "cancel", "refund", "取消订单"]
NAMES = WORDS[:4]
UNITS = ["a", "b", "c"]
FRAMEWORK_LINKS = ("inject", "setting", "event", "route", "statement", "table", "fixture")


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
        f"type {pick(UNITS).upper()}er interface {{ {pick(NAMES).title()}() }}",
        f"func {pick(NAMES).title()}() {{ store.{pick(NAMES).title()}(); {pick(NAMES).title()}() }}",
    ]


def typed_python_file(rng):
    pick = rng.choice
    kind = pick(NAMES).title()
    result = pick(["T", kind, f"list[{kind}]"])
    code = [
        f"class {kind}(Generic[T]):\n    def {pick(NAMES)}(self) -> {result}: ...",
        f"class {pick(NAMES).title()}:\n    def {pick(NAMES)}_it_all(self): ...",
        f"def use(x: {kind}[{pick(NAMES).title()}] | {pick(NAMES).title()}, y):\n"
        f"    x.{pick(NAMES)}().{pick(NAMES)}()\n    y.{pick(NAMES)}_it_all({pick(NAMES)})",
        f"@pytest.fixture\ndef {pick(NAMES)}({pick(NAMES)}):\n    return {kind}()",
        f"def test_it({pick(NAMES)}, order):\n    order.{pick(NAMES)}()",
        f"{pick(UNITS)} = Signal()",
        f"@receiver({pick(UNITS)})\ndef hear(): ...",
        f"__all__ = {rng.sample([*UNITS, *map(str.title, NAMES)], 5)}",
    ]
    return [f"from {pick(['one', 'two'])} import *", *rng.sample(code, 6), f"{pick(UNITS)}.send(Signal)"]


def spring_file(rng):
    def kind():
        return rng.choice(UNITS).upper()

    def name():
        return rng.choice(NAMES[:2])

    members = [
        f"@Autowired {kind()} part;",
        f'@Value("${{shop.{name()}}}") {kind()} {name()};',
        f"@EventListener void hear({kind()} event) {{}}",
        f"void tell(S s, List<{kind()}> a) {{ s.publishEvent(a.get(0)); a.forEach(x -> x.put(x)); }}",
        f"void put({kind()} one) {{ getOrder().put(this); }} void put(Object any) {{}}",
        f'@RabbitListener(queues = {kind()}.QUEUE) void take(AmqpTemplate t) {{ t.send("{name()}", 1); }}',
        f'@GetMapping("/{name()}") void {name()}();',
    ]
    mark = rng.choice(
        ["@Service", "@RestController", '@FeignClient("x")', '@Data @Table(name = "order") @Entity']
    )
    return [
        "package beans; import lombok.Data; import org.amqp.AmqpTemplate;",
        f"{mark} {rng.choice(['class', 'interface'])} {kind()} extends {kind()} {{",
        f'static final String QUEUE = "{name()}";',
        *rng.sample(members, 5),
        "}",
    ]


def mapper(rng):
    name, table = rng.sample(NAMES[:2], 2)
    statement = f'<select id="{name}">select * from {table}</select>'
    return [f'<mapper namespace="beans.{rng.choice(UNITS).upper()}">', statement, "</mapper>"]


def tsconfig(rng):
    return [f'{{"compilerOptions": {{"paths": {{"@/*": ["./{rng.choice(["web", "web/lib"])}/*"]}}}}}}']


KINDS = {
    **{f"app/{folder}{name}.py": python_file for folder in ("", "sub/") for name in [*UNITS, "__init__"]},
    **{f"web/{folder}{name}.ts": typescript_file for folder in ("", "lib/") for name in [*UNITS, "index"]},
    **{f"java/{folder}/{name.upper()}.java": java_file for folder in ("shop", "bank") for name in UNITS},
    **{f"svc/{folder}{name}.go": go_file for folder in ("", "store/") for name in UNITS},
    **dict.fromkeys(("one.py", "two.py", "conftest.py", "test_it.py"), typed_python_file),
    **{f"beans/{name}.java": spring_file for name in "ABCD"},
    **dict.fromkeys(("beans/one.xml", "beans/two.xml"), mapper),
    "schema.sql": lambda rng: [f"create table {name} (id int);" for name in rng.sample(NAMES, 3)],
    "application.yml": lambda rng: ["shop:", *(f"  {name}: 1" for name in rng.sample(NAMES, 3))],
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
        write(project, rng, rng.choice([1, 2, 3, 8]))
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


def test_stored_links_equal_those_of_linking_everything_again(project):
    """Cheaper than a fresh build, so it can take the many edits that types and frameworks need to meet."""

    def compare(synced):
        view, linker = synced.view, Linker(synced.view)
        for path in reversed(view.sorted_paths):
            assert view.uses_from(path) == linker.link(path, *view.facts(path).references()).uses, path
        return {edge.kind for path in view.paths for edge in view.edges_from(path)}

    rng, kinds = random.Random(0), set()
    makers = (typed_python_file, spring_file, mapper, go_file, KINDS["schema.sql"], KINDS["application.yml"])
    paths = [path for path, maker in KINDS.items() if maker in makers]
    repo = find_repo(str(project.root))
    for path in [*paths, *rng.choices(paths, k=25 * len(SEEDS))]:
        project.write({path: "\n".join(KINDS[path](rng) if rng.random() < 0.95 else [])})
        kinds |= read_fresh(repo, compare, must_store=True)
    assert kinds.issuperset(FRAMEWORK_LINKS)

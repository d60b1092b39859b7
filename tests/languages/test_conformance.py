"""Every language gives the same answers about the same program."""

import json
import random
import re
import textwrap
from pathlib import Path

import pytest

from ctxgit.cli.main import main
from tests.languages.annotated import extract, sync
from tests.languages.programs import PROGRAMS

every_language = pytest.mark.parametrize("program", PROGRAMS.values(), ids=PROGRAMS)


@pytest.fixture
def ctx(project, monkeypatch, capsys):
    monkeypatch.chdir(project.root)

    def run(*arguments, status=0):
        assert main(list(arguments)) == status
        return capsys.readouterr().out

    return run


def plain(symbol_id):
    """C has no methods, so there `Db.save` is `Db_save`."""
    return symbol_id.partition("::")[2].replace("_", ".")


def line_of(text, pattern):
    return next(number for number, line in enumerate(text.split("\n"), 1) if re.search(pattern, line))


@every_language
def test_symbols_imports_calls_and_outline(project, ctx, program):
    (db, _), (shop, _) = program.db, program.shop
    project.write(program.files())
    text = (project.root / shop).read_text()
    graph = json.loads(ctx("graph", "--format", "json"))

    assert {(symbol["path"], plain(symbol["id"])) for symbol in graph["symbols"]} == {
        *((db, name) for name in ("Db", "Db.save", "Cache", "Cache.save")),
        *((shop, name) for name in ("Shop", "Shop.log", "Shop.checkout")),
    }
    edges = [edge for edge in graph["edges"] if edge["path"] == shop and edge["certain"]]
    assert {edge["to"].partition("::")[0] for edge in edges if edge["kind"] == "import"} == {db}
    calls = [edge for edge in edges if edge["kind"] == "call" and plain(edge["to"]) != "Db"]
    first = line_of(text, "save")
    assert sorted((edge["line"], plain(edge["from"]), plain(edge["to"])) for edge in calls) == [
        (first, "Shop.checkout", "Db.save"),
        (first + 1, "Shop.checkout", "Shop.log"),
    ]
    heads = [line_of(text, name) for name in (r"(class|struct|type) Shop\b", "log", "checkout")]
    assert ctx("show", shop).splitlines() == [shop, *(f"{n}\t{text.splitlines()[n - 1]}" for n in heads)]


@pytest.mark.parametrize(
    "program",
    [
        *(pytest.param(program, id=name) for name, program in PROGRAMS.items()),
        pytest.param(
            PROGRAMS["C#"]._replace(comments=("///",)),
            id="C# documentation",
        ),
    ],
)
def test_a_constraint_block_holds_in_each_comment_style(project, ctx, program):
    block = ["@constraint syntax:quiet", r"  forbid: stream(\.|->)"]
    for style in program.comments:
        opener, _, closer = style.partition(" ")
        lines = [opener, *block, closer] if closer else [f"{opener} {line}" for line in block]
        project.write(program.files(rule="\n".join(lines)))
        path = program.shop[0]
        line = line_of((project.root / path).read_text(), r"^ +\$?stream")
        violations = json.loads(ctx("lint", "--format", "json", status=1))["violations"]
        assert [(each["path"], each["line"], each["rule"]) for each in violations] == [
            (path, line, "syntax:quiet")
        ], style


@every_language
def test_hashes_follow_code_and_not_its_layout(program):
    def hashes(statement):
        path = program.shop[0]
        symbol = extract(path, program.files(statement=statement)[path].decode()).symbols[-1]
        return symbol.signature_hash, symbol.tree_hash

    signature, tree = hashes('g(1,"a b")')
    assert hashes(f'g( 1, {program.comments[0]} why\n      "a b" )') == (signature, tree)
    for changed in ('g(2,"a b")', 'g(1,"ab")'):
        assert hashes(changed)[0] == signature
        assert hashes(changed)[1] != tree


@pytest.mark.parametrize(
    "statement",
    ["x = 1" + " + g()" * 3000, "x = a" + ".b()" * 3000, "g(" * 3000 + ")" * 3000, "x = = 1"],
    ids=["additions", "chained calls", "nested calls", "syntax error"],
)
def test_the_rest_of_a_difficult_file_is_read(project, statement):
    # The first five languages are in test_broken_code.py.
    programs = [PROGRAMS[name] for name in ("Rust", "C", "C++", "C#", "Kotlin", "Ruby", "PHP", "Vue")]
    for program in programs:
        project.write(program.files(statement=statement))
    callers = {edge.path for edge in sync(project)[0] if edge.target.endswith("log")}
    assert callers == {program.shop[0] for program in programs}


@pytest.mark.parametrize(
    ("path", "module"),
    [
        ("a.rs", "rust"),
        ("a.c", "c"),
        ("a.cc", "c"),
        ("a.cs", "csharp"),
        ("a.kt", "kotlin"),
        ("a.rb", "ruby"),
        ("a.php", "php"),
        ("a.vue", "vue"),
    ],
)
def test_damaged_sources_give_consistent_facts(path, module):
    tests = Path(__file__).with_name(f"test_{module}.py").read_text()
    sources = [textwrap.dedent(source) for source in re.findall(r'"""\n(.*?)"""', tests, re.DOTALL)]
    chance = random.Random(0)
    for _ in range(100):
        text = chance.choice(sources)
        for _ in range(chance.randrange(1, 5)):
            at = chance.randrange(len(text) + 1)
            text = text[:at] + chance.choice("(){}<>.,;:=@'\"é ") + text[at + chance.choice([0, 1, 9, 999]) :]
        symbols, bindings, _, references = extract(path, text)
        assert len({symbol.id for symbol in symbols}) == len(symbols)
        for index, symbol in enumerate(symbols):
            assert symbol.parent < index
            assert 1 <= symbol.first_line <= symbol.head_end <= symbol.end_line <= text.count("\n") + 1
        chains = [*(chain for _, chain in references), *(c for each in bindings.values() for c in each)]
        assert all(len(chain) > 1 for chain in chains)

import random
import re
import textwrap
from pathlib import Path

import pytest

from tests.languages.annotated import extract, sync

# A file's name -> a function `ok`, then one whose body is to be filled in.
TEMPLATES = {
    "a.py": "def ok(): ...\ndef f():\n  ok()\n  %s\n",
    "a.ts": "function ok() {}\nfunction f() {\n  ok();\n  %s\n}\n",
    "a.js": "function ok() {}\nfunction f() {\n  ok();\n  %s\n}\n",
    "A.java": "class A { void ok() {}\nvoid f() {\n  ok();\n  %s;\n} }\n",
    "a.go": "package a; func ok() {}\nfunc f() {\n  ok()\n  %s\n}\n",
}
SAMPLES = {
    "a.py": "test_python.py",
    "a.tsx": "test_typescript.py",
    "a.js": "test_javascript.py",
    "A.java": "test_java.py",
    "a.go": "test_go.py",
}


@pytest.mark.parametrize(
    "body",
    [
        "x = 1" + " + g()" * 3000,
        "x = a" + ".b()" * 3000,
        "x = " + "g(" * 3000 + ")" * 3000,
        "x = " + "(" * 3000 + "a" + ")" * 3000 + ".b()",
        "{ g(); " * 3000 + "}" * 3000,
        "x = x.g(); " * 3000,
        "x = = 1",
    ],
    ids=[
        "additions",
        "chained calls",
        "nested calls",
        "parentheses",
        "blocks",
        "assignments",
        "syntax error",
    ],
)
def test_the_rest_of_a_difficult_file_is_read(project, body):
    project.write({path: template % body for path, template in TEMPLATES.items()})
    edges, _ = sync(project)
    assert {edge.path for edge in edges if edge.line == 3 and edge.target.endswith("ok")} == set(TEMPLATES)


@pytest.mark.parametrize("path", SAMPLES)
def test_damaged_sources_give_consistent_symbols(path):
    tests = Path(__file__).with_name(SAMPLES[path]).read_text()
    sources = [textwrap.dedent(source) for source in re.findall(r'"""\n(.*?)"""', tests, re.DOTALL)]
    chance = random.Random(0)
    for _ in range(300):
        text = chance.choice(sources)
        for _ in range(chance.randrange(1, 5)):
            at = chance.randrange(len(text) + 1)
            text = text[:at] + chance.choice("(){}<>.,;:=@'\"é ") + text[at + chance.choice([0, 1, 9, 999]) :]
        symbols = extract(path, text).symbols
        assert len({symbol.id for symbol in symbols}) == len(symbols)
        for index, symbol in enumerate(symbols):
            assert symbol.parent < index
            assert 1 <= symbol.first_line <= symbol.head_end <= symbol.end_line <= text.count("\n") + 1


@pytest.mark.parametrize(
    "config",
    ["{", "[" * 5000, '{"extends": "./tsconfig.json"}', '{"name": [], "compilerOptions": {"paths": 1}}'],
)
def test_a_broken_build_file_sets_nothing(project, config):
    sources = {"a.ts": "import 'b'\nimport './b'", "b.ts": ""}
    project.write({"tsconfig.json": config, "package.json": config, "go.mod": config} | sources)
    assert [(edge.line, edge.target_path) for edge in sync(project)[0]] == [(2, "b.ts")]

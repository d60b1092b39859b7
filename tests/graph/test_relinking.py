import pytest

from ctxgit.git.repo import find_repo
from ctxgit.graph.linker import Linker
from ctxgit.index.sync import read_fresh
from tests.languages.annotated import sync

# (files in which one calls `f`, the one that defines it)
CALLS = {
    "python": ({"a.py": "from b import f\nf()", "b.py": "def f():\n  body\n"}, "b.py"),
    "typescript": ({"a.ts": "import { f } from './b'\nf()", "b.ts": "export function f() { body }"}, "b.ts"),
    "java": ({"A.java": "class A {{ B.f(); }}", "B.java": "class B { void f() { body; } }"}, "B.java"),
    "go": ({"a.go": "package p\nvar a = f()\n", "b.go": "package p\nfunc f() { body }\n"}, "b.go"),
}


def calls(project):
    edges, relinked = sync(project)
    return [f"{edge.target_path}::{edge.target}" for edge in edges if edge.kind == "call"], relinked


@pytest.mark.parametrize(("files", "callee"), CALLS.values(), ids=CALLS)
def test_only_a_changed_interface_relinks_the_caller(project, files, callee):
    project.write(files)
    targets, _ = calls(project)
    assert len(targets) == 1
    project.write({callee: files[callee].replace("body", "other(1)\n\n")})
    assert calls(project) == (targets, 1)
    project.write({callee: files[callee].replace("f()", "g()")})
    assert calls(project) == ([], 2)
    project.write(files)
    assert calls(project) == (targets, 2)


def test_an_edge_follows_a_function_behind_a_re_export(project):
    project.write(CALLS["typescript"][0])
    sync(project)
    project.write({"b.ts": "export * from './c'"})
    assert calls(project)[0] == []
    project.write({"c/index.ts": "export function f() {}"})
    assert calls(project)[0] == ["c/index.ts::f"]


def test_a_changed_config_relinks_those_who_asked(project):
    config = '{"compilerOptions": {"strict": %s, "paths": {"x": ["./%s"]}}}'
    files = {
        "tsconfig.json": '{"extends": "./base.json"}',
        "base.json": config % ("true", "one"),
        "one.ts": "export function f() {}",
        "two.ts": "export function f() {}",
        "aliased.ts": "import { f } from 'x'\nf()",
        "relative.ts": "import './one'",
    }
    project.write(files)
    assert calls(project)[0] == ["one.ts::f"]
    project.write({"base.json": config % ("false", "one")})
    assert calls(project) == (["one.ts::f"], 1)
    project.write({"base.json": config % ("false", "two")})
    assert calls(project) == (["two.ts::f"], 2)


@pytest.mark.parametrize(
    ("manifest", "template", "files"),
    [
        (
            "b/package.json",
            '{"name": "%s"}',
            {"a.ts": "import { f } from 'lib'\nf()", "b/index.ts": "export function f() {}"},
        ),
        (
            "b/go.mod",
            "module %s",
            {"a.go": 'package a\nimport "lib"\nvar a = lib.F()\n', "b/b.go": "package lib\nfunc F() {}\n"},
        ),
    ],
)
def test_renaming_a_package_relinks_its_importers(project, manifest, template, files):
    project.write(files)
    for name, count in (("other", 0), ("lib", 1), ("other", 0)):
        project.write({manifest: template % name})
        assert len(calls(project)[0]) == count


def test_cycles_end_and_the_order_of_linking_does_not_matter(project):
    count = 12
    fields = "".join(
        f"    self.f{i} = self.f{(i + step) % count}\n" for i in range(count) for step in (1, 2, 3)
    )
    files = {
        "a.py": "from b import B, x\nclass A(B):\n  def m(self): self.n(); x()\n",
        "b.py": "from a import A, x\nclass B(A):\n  def n(self): self.m()\n",
        "c.py": f"class C:\n  def m(self):\n{fields}    self.f0.m()\n",
        "d.py": "".join(f"v{i} = v{i + 1}\n" for i in range(200)) + "class v200:\n  def m(self): ...\n",
        "e.py": "import d\n" + "".join(f"d.v{i}.m()\n" for i in range(0, 200, 5)),
        "f.py": "import d\n" + "".join(f"d.v{i}.m()\n" for i in range(200, 0, -5)),
    }
    project.write(files)

    def link(view, paths):
        linker = Linker(view)
        return {path: linker.link(path, *view.facts(path).references()) for path in paths}

    def read(synced):
        return link(synced.view, files), link(synced.view, reversed(files))

    forward, backward = read_fresh(find_repo(str(project.root)), read)
    assert forward == backward
    assert ("B.n", "call", True) in forward["a.py"].uses["b.py"]
    assert ("v200.m", "call", True) in forward["f.py"].uses["d.py"]

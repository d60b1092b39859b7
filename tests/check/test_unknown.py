"""Calls to what doesn't exist. Each line of an answer says what should be found on it, after `=>`."""

import re
import textwrap

from tests.constraints.support import check


def assert_found(project, files, path, code):
    project.commit(files)
    lines = textwrap.dedent(code).strip().split("\n")
    marks = [(number, re.search(r"(?:#|//) => (\S+) ?(\S+)?", line)) for number, line in enumerate(lines, 1)]
    result = check(project, f"{path}\n```\n" + "\n".join(lines) + "\n```\n")
    assert not result.violations
    found = [(each.line, each.name, each.suggestion) for each in result.unknown]
    assert found == [(number, *mark.groups()) for number, mark in marks if mark]


def test_python(project):
    library = """
        import unittest
        from abc import ABC
        from django.db import models

        class Repo(ABC):
            def __init__(self):
                self.first, self.hook = 1, print
            def fetch_by_id(self, key): pass
        class Cached(Repo):
            def evict(self): pass
        class Model(models.Model):
            def total(self): pass
        class Proxy:
            def __getattr__(self, name): pass
        class Table(dict): pass
        class Case(unittest.TestCase): pass
        def make_repo() -> Repo: pass
        def patch(repo): repo.patched = print
    """
    code = """
        import requests
        import lib, lazy, starred
        from lib import Case, Model, Proxy, Repo, Table, make_repo, make_repos

        def run(repo: Repo, anything, callback):
            repo.fetch_by_id_v2(1)  # => fetch_by_id_v2 fetch_by_id
            make_repo().total()  # => total
            lib.make_rep()  # => make_rep make_repo
            make_repos()  # => make_repos make_repo
            helpr(len(repo))  # => helpr helper
            Table().getter()  # => getter
            repo.fetch_by_id(1), repo.evict(), repo.hook(), repo.patched(), repo.__sizeof__()
            Model().totals(), Proxy().anything(), Table().items(), Case().assertEqual(1, 1)
            anything.fetch_by_id_v2(), requests.fetch(), callback(), helper(), lazy.made(), starred.getcwd()
            if hasattr(repo, "close"):
                repo.close()

        def helper(): pass
    """
    files = {
        "lib.py": library,
        "lazy.py": "def __getattr__(name): pass\n",
        "starred.py": "from os import *\n",
    }
    assert_found(project, files, "app.py", code)


def test_typescript(project):
    library = """
        import { Base } from 'orm'
        export class Repo { fetchById(id: string) {} }
        export class Row extends Base {}
        export class Widget extends HTMLElement {}
        export interface Node { visit(): void }
        export interface Leaf extends Node { value(): number }
        export interface Bag { [key: string]: () => void }
        export const api = { getUser() {} }
        export const merged = { ...other, getUser() {} }
        export function useStore() {}
    """
    code = """
        import { Repo, Row, Widget, Node, Bag, api, merged, useStore, useShop } from './index'
        import * as open from './open'
        export class Service {
          constructor(private repo: Repo) {}
          run(node: Node, bag: Bag, loose: any) {
            this.repo.fetchByIdV2('1')  // => fetchByIdV2 fetchById
            api.getUsers()  // => getUsers getUser
            useShop()  // => useShop useStore
            validateCard()  // => validateCard
            new Row().save(); new Widget().focus(); bag.anything(); loose.fetchByIdV2(); merged.more()
            node.value(); node.toString(); open.anything(); structuredClone(node); track(); BigInt(1)
          }
        }
    """
    files = {"lib.ts": library, "index.ts": "export * from './lib'", "open.ts": "export * from 'other'"}
    assert_found(project, files | {"page.ts": "track()\n"}, "app.ts", code)


def test_bare_names_are_left_alone_where_a_tool_imports_them(project):
    assert_found(project, {"package.json": '{"dependencies": {"nuxt": "3"}}'}, "app.ts", "useFetch('/')")


def test_java(project):
    files = {
        "a/Repo.java": "package a;\nimport java.io.*;\npublic interface Repo extends Closeable "
        "{ void findById(int i); }",
        "a/Jpa.java": "package a;\nimport org.data.Crud;\npublic interface Jpa extends Crud<User> {}",
        "a/User.java": "package a;\nimport lombok.Data;\n@Data public class User { String nickName; }",
        "a/Point.java": "package a;\npublic record Point(int x) {}",
        "a/Color.java": "package a;\npublic enum Color { RED }",
    }
    code = """
        package a;
        import static org.lib.Checks.ensure;
        import static org.junit.jupiter.api.Assertions.*;
        class App implements Iterable<App> {
          void run(Repo repo, Jpa jpa, User user, Point point) {
            repo.findByIdV2(1);  // => findByIdV2 findById
            user.getAge();  // => getAge
            runs();  // => runs run
            repo.findById(1); repo.close(); repo.toString(); jpa.findAll(); user.getNickName(); point.x();
            Color.values(); ensure(true); hashCode(); "".isBlank(); assertNull(null); spliterator();
            new Thread() { public void run() { interrupt(); } };
          }
        }
    """
    assert_found(project, files, "a/App.java", code)


def test_go(project):
    files = {
        "go.mod": "module example.com/m\n",
        "db/store.go": 'package db\nimport "sync"\ntype Store struct{}\ntype Safe struct{ sync.Mutex }\n',
        "db/more.go": "package db\nfunc (s *Store) FetchByID() {}\nfunc Open() *Store { return nil }\n",
        "util.go": "package main\nfunc helper() {}\n",
    }
    code = """
        package main
        import ("fmt"; "example.com/m/db")
        func main() {
            db.Open().FetchByIDV2() // => FetchByIDV2 FetchByID
            db.Opened() // => Opened Open
            helpers() // => helpers helper
            var safe db.Safe
            safe.Lock(); helper(); fmt.Anything(len(""), float64(1))
        }
    """
    assert_found(project, files, "main.go", code)


def test_callers_of_what_the_answer_takes_away(project):
    project.commit({"lib.py": "def total(): pass\n", "app.py": "import lib\nlib.total()\nlib.was_broken()\n"})
    result = check(project, "--- a/lib.py\n+++ b/lib.py\n@@\n-def total(): pass\n+def totals(): pass\n")
    assert [each[:4] for each in result.unknown] == [("total", "totals", "app.py", 2)]


def test_a_name_that_was_reverted_says_so(project):
    old = "def fetch_order(key):\n    return key\n"
    project.commit({"lib.py": old})
    project.commit(
        {"lib.py": old + "\n\ndef fetch_cached_order(key):\n    return CACHE[key]\n"}, "Cache orders"
    )
    project.git("revert", "--no-edit", "HEAD")
    (unknown,) = check(project, "app.py\n```python\nimport lib\nlib.fetch_cached_order(1)\n```").unknown
    assert f"reverted in {project.git('rev-parse', 'HEAD')[:7]}" in unknown.message

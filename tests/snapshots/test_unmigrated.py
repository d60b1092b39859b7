"""In each fixture the lines that end in STALE, and no others, must be listed."""

import pytest

from tests.snapshots.support import edit, show

PYTHON = (
    {
        "app/__init__.py": "",
        "app/core.py": """
            def fetch(url):
                return open(url).read().strip()


            def send(to, body):
                return (to, body)


            def legacy():
                raise NotImplementedError("use fetch")


            def slug(text):
                return "-".join(text.lower().split())


            def kept(text):
                return "+".join(text.upper().split())


            class Base:
                def __init__(self, name):
                    self.name = name

                def store(self, item):
                    return [self.name, item]


            class Db(Base):
                def ping(self):
                    return "pong " + self.name
        """,
        "app/gone.py": "def lost():\n    return 7\n",
        "app/untouched.py": """
            import app.core as c
            from app.core import Base, Db, fetch, kept, send
            from app.core import fetch as load


            class Child(Base):
                def store(self, item):
                    return None


            def run(db: Db, other, args):
                fetch("a")  # STALE
                load("a")  # STALE
                c.legacy()  # STALE
                kept("fetch(1)")
                send("a", "b")  # STALE
                send("a", "b", subject="c")
                send("a", body=")", subject="c")  # STALE
                send(*args)
                send(  # STALE
                    "a", "b", "c",
                )
                db.store(1)  # STALE
                db.store(1, 2)
                Base.store(db, 1, 2)
                Base.store(db, 1)  # STALE
                other.store(1)
                db.ping()
                Db("x")  # STALE
                Db("x", 1)
                Child("x")  # STALE


            def shadowed(fetch):
                return fetch("a")
        """,
        "app/imports.py": """
            import app.gone  # STALE
            from app.core import (
                Db,
                legacy,  # STALE
                slug,  # STALE
            )

            print(slug("a"))
        """,
    },
    {
        "app/core.py": """
            from app.text import kept


            def download(url):
                return open(url).read().strip()


            def send(to, text, *, subject):
                return (to, text, fetch(subject))  # STALE


            class Base:
                def __init__(self, name, size):
                    self.name = name

                def store(self, item, when, force=False):
                    return [self.name, item]

                def ping(self):
                    return "pong " + self.name


            class Db(Base):
                pass
        """,
        "app/text.py": """
            from app import core


            def slug(text):
                return "-".join(text.lower().split())


            def kept(text):
                return "+".join(text.upper().split())


            core.fetch("new code")  # STALE
            core.download("new code")
        """,
        "app/gone.py": None,
    },
)

TYPESCRIPT = (
    {
        "src/core.ts": """
            export function fetchAll(url: string) { return url.trim().split('/').length }
            export const send = (to: string) => to.length
            export function legacy(): void { throw new Error('old') }
            export function pad<T>(value: T, width: number) { return [value, width] }
            export class Db {
              constructor(name: string) {}
              store(item: number) { return item }
            }
        """,
        "src/index.ts": "export * from './core'\n",
        "src/use.ts": """
            import { Db, fetchAll, pad, send } from './index'
            import * as core from './core'

            class Cache extends Db {
              constructor() {
                super('c') // STALE
              }
            }
            export function run(db: Db, rest: [string, string]) {
              fetchAll('a') // STALE
              core.legacy() // STALE
              send('a') // STALE
              send('a', `)${1}`)
              send('a', 'b', 3)
              send(...rest)
              pad<Map<string, number>>(new Map(), 2) // STALE
              pad(1)
              db.store(1)
              db.store(1, 2, 3)
              new Db('x') // STALE
              new Db('x', 1)
            }
        """,
        "src/parse.ts": "export default function parse(text: string) { return text.split(',') }\n",
        "src/barrel.ts": "export { fetchAll as grab } from './core' // STALE\n",
        "src/aliases.ts": """
            import read from './parse'
            import { grab } from './barrel'
            read('a') // STALE
            grab('a') // STALE
        """,
        "src/old.js": """
            import { pad } from './core'
            pad(1, 2) // STALE
        """,
    },
    {
        "src/core.ts": """
            export function loadAll(url: string) { return url.trim().split('/').length }
            export const send = (to: string, body: string, retries?: number) => to.length
            export function pad<T>(value: T) {
              return fetchAll('x') // STALE
            }
            export class Db {
              constructor(name: string, size: number) {}
              store(item: number, ...more: number[]) { return item }
            }
        """,
        "src/parse.ts": None,
    },
)

JAVA = (
    {
        "src/shop/Till.java": """
            package shop;
            public class Till {
                public Till(String name) {}
                public int total(int net) { return net + net / 5; }
                public void log(String text) { System.out.println(text); }
                public void log(String text, int level) { System.err.println(text + level); }
                public void open() { throw new IllegalStateException(); }
                public static int round(int cents) { return cents; }
            }
        """,
        "src/shop/Receipt.java": """
            package shop;
            public class Receipt { public String print(int width) { return "-".repeat(width); } }
        """,
        "src/app/Main.java": """
            package app;
            import shop.Receipt;
            import shop.Till;
            import static shop.Till.round;
            class Express extends Till {
                Express() {
                    super("x"); // STALE
                }
                @Override public int total(int net) { return 0; } // STALE
            }
            public class Main {
                void run(Till till) {
                    till.total(1); // STALE
                    till.log("a");
                    till.log("a", 2); // STALE
                    till.open(); // STALE
                    round(1); // STALE
                    new Till("x"); // STALE
                    new Till("x", 1);
                    new Till();
                    Receipt receipt = null; // STALE
                    receipt.print(1);
                }
            }
        """,
    },
    {
        "src/shop/Till.java": """
            package shop;
            public class Till {
                public Till() {}
                public Till(String name, int drawers) {}
                public int gross(int net) { return net + net / 5; }
                public void log(String text) { System.out.println(text); }
                public void open(String key, String... more) { throw new IllegalStateException(); }
                public static int round(int cents, int step) { return cents; }
                int twice() {
                    return total(2); // STALE
                }
            }
        """,
        "src/shop/Receipt.java": None,
        "src/shop/Slip.java": """
            package shop;
            public class Slip { public String print(int width) { return "-".repeat(width); } }
        """,
    },
)

GO = (
    {
        "go.mod": "module example.com/shop\n",
        "tax/tax.go": """
            package tax

            type Table struct{ rows []int }

            func Rate(country string) int { return len(country) * 7 }

            func Gross(net int) int { return net }

            func (t *Table) Add(row int) { t.rows = append(t.rows, row) }

            func Round(cents int) int { return cents / 10 * 10 }
        """,
        "tax/local.go": """
            package tax

            func local() {
                Rate("de") // STALE
                Round(1)
            }
        """,
        "main.go": """
            package main

            import "example.com/shop/tax"

            func pair() (int, int) { return 1, 2 }

            func run(t *tax.Table, rest []string) {
                tax.Rate("de") // STALE
                tax.Gross(1) // STALE
                tax.Gross(1, 2)
                tax.Gross(1, 2, "a", "b")
                tax.Gross(1, 2, rest...)
                tax.Gross(pair())
                t.Add(1) // STALE
                t.Add(1, true)
                (*tax.Table).Add(t, 1, true)
                tax.Round(1)
            }
        """,
    },
    {
        "tax/tax.go": """
            package tax

            type Table struct{ rows []int }

            func Percent(country string) int { return len(country) * 7 }

            func Gross(net, rate int, labels ...string) int { return net }

            func (t *Table) Add(row int, first bool) { t.rows = append(t.rows, row) }
        """,
        "tax/round.go": "package tax\n\nfunc Round(cents int) int { return cents / 10 * 10 }\n",
    },
)


def sites(summary):
    return [(site["path"], site["line"]) for site in summary["unmigrated"]]


@pytest.mark.parametrize("fixture", [PYTHON, TYPESCRIPT, JAVA, GO], ids=["python", "ts", "java", "go"])
def test_exactly_the_stale_sites(project, fixture):
    before, after = fixture
    project.commit(before)
    project.ctx("snapshot", "--goal", "Tidy up")
    for path, text in after.items():
        project.write({path: text}) if text else (project.root / path).unlink()
    marked = [
        (path, number)
        for path, text in sorted((before | after).items())
        if text
        for number, line in enumerate((project.root / path).read_text().splitlines(), 1)
        if line.endswith("STALE")
    ]
    assert sites(show(project)) == marked

    # The same from the commit alone, once the work tree has moved on.
    project.commit()
    project.git("revert", "--no-commit", "HEAD")
    project.git("revert", "--quit")
    assert sites(show(project)) == []
    assert sites(show(project, "2")) == marked


def test_the_list_shrinks_as_sites_are_mended(shop):
    edit(shop, "shop/tax.py", "def rate(", "def percent(")
    edit(shop, "shop/tax.py", "def gross(", "def with_tax(")
    assert show(shop)["unmigrated"] == [
        {"path": path, "line": line, "symbol": f"shop/tax.py::{old}", "reason": "renamed", "now": now}
        for path, line, old, now in [
            ("shop/cart.py", 5, "gross", "shop/tax.py::with_tax"),
            ("shop/tax.py", 9, "rate", "shop/tax.py::percent"),
        ]
    ]
    edit(shop, "shop/tax.py", "* rate(", "* percent(")
    assert sites(show(shop)) == [("shop/cart.py", 5)]
    edit(shop, "shop/cart.py", "(gross(", "(with_tax(")
    assert sites(show(shop)) == [("shop/cart.py", 1)]
    edit(shop, "shop/cart.py", "import gross", "import with_tax")
    assert sites(show(shop)) == []


def test_a_call_whose_import_was_already_mended(shop):
    edit(shop, "shop/tax.py", "def gross(", "def with_tax(")
    edit(shop, "shop/cart.py", "import gross", "import with_tax")
    assert sites(show(shop)) == [("shop/cart.py", 5)]


def test_an_alias_or_an_unknown_decorator_silences_a_site(shop):
    edit(shop, "shop/tax.py", "def rate(country)", "@inject\ndef rate(country, table)")
    edit(shop, "shop/tax.py", "def gross(", "def with_tax(")
    edit(shop, "shop/tax.py", "/ 100\n", "/ 100\n\n\ngross = with_tax\n")
    assert sites(show(shop)) == []


@pytest.mark.parametrize(("other", "stale"), [("int", [("Cart.java", 2)]), ("Object", [])])
def test_a_removed_overload_that_no_other_replaces(project, other, stale):
    gone = "  int f(String a) { return 2; }\n"
    cart = 'class Cart {\n  int g(Tax t) { return t.f("x"); }\n  int h(Tax t) { return t.f(1); }\n}\n'
    project.commit(
        {"Tax.java": f"class Tax {{\n  int f({other} a) {{ return 1; }}\n{gone}}}\n", "Cart.java": cart}
    )
    project.ctx("snapshot", "--goal", "Tidy up")
    edit(project, "Tax.java", gone, "")
    assert sites(show(project)) == stale


@pytest.mark.parametrize(
    ("old", "new", "stale"),
    [
        ("def db(", "def database(", [("conftest.py", 5), ("test_a.py", 2), ("test_a.py", 3)]),
        ('"cli"', '"client"', [("test_a.py", 2)]),
        ("def _cli(", "def _client(", []),
    ],
)
def test_the_users_of_a_renamed_fixture(project, old, new, stale):
    fixtures = """\
import pytest
@pytest.fixture
def db(): return 1
@pytest.fixture(name="cli")
def _cli(db): return 2
"""
    tests = """\
import pytest
def test_a(db, cli, tmp_path): pass
@pytest.mark.usefixtures("db")
def test_b(): pass
def helper(db): pass
"""
    project.commit({"conftest.py": fixtures, "test_a.py": tests})
    project.ctx("snapshot", "--goal", "Tidy up")
    edit(project, "conftest.py", old, new)
    assert sites(show(project)) == stale

import pytest

from ctxgit.api import Workspace
from ctxgit.cli.main import main
from ctxgit.git.repo import find_repo
from ctxgit.index.sync import read_fresh
from ctxgit.prompt.skeleton import skeleton
from ctxgit.text.tokens import count_tokens

SHOP = {
    "README.md": """
        # Shop [![build](https://example.com/b.svg)](https://example.com)

        <!-- Keep this comment out of every summary, please. -->
        [Docs](https://example.com/docs) | [A very long link to the forum](https://example.com/forum)

        ## Version 2 is now available

        We are happy to announce another version today.

        ---

        **Shop** sells [books](https://example.com) to
        readers. It also tracks the stock of each warehouse.

        ## Installing

        Run the installer and wait for it to end.
        """,
    "shop/models/__init__.py": '"""What the shop keeps on disk."""\n',
    "shop/models/order.py": '''
        class Order:
            """A customer's purchase. It has lines."""

            number: int

            def __init__(self):
                self.lines = []

            def cancel(self):
                pass

            def total(self):
                return 0


        class Draft:
            pass
        ''',
    "shop/web/cart.py": "from shop.models.order import Order\n\ndef cart():\n    return Order().total()\n",
    "shop/web/pay.py": "from shop.models.order import Order\n\ndef pay(order: Order):\n    order.total()\n",
    "shop/jobs/night.py": "from shop.web.pay import pay\n",
    "tests/test_draft.py": "from shop.models.order import Draft\n\nclass Fake(Draft):\n    pass\n",
}


def many_packages(count=30):
    """The lower a package's number, the more files use its class."""
    return {
        f"app/part{n}/model.py": "".join(f"from app.part{m}.model import Thing{m}\n" for m in range(n // 2))
        + f'\nclass Thing{n}:\n    """订单的第{n}部分。"""\n\n    size: int\n'
        for n in range(count)
    }


def map_of(project, files):
    project.write(files)
    return Workspace(project.root).map()


def section(text, heading):
    return next((part for part in f"\n{text}".split("\n# ") if part.startswith(heading)), "")


def skeletons(project, budgets, near=()):
    return read_fresh(
        find_repo(project.root), lambda synced: [skeleton(synced.view, n, near) for n in budgets]
    )


def test_it_says_what_the_project_is_and_where_things_are(project):
    text = map_of(project, SHOP)
    about = ["Shop sells books to readers.", "It also tracks the stock of each warehouse."]
    assert section(text, "About").splitlines()[1:] == about
    assert "\n  models/ (2) What the shop keeps on disk. [order.py]\n" in text
    assert "\ntests/ (1, tests)\n" in text
    assert "cart.py -> " in section(text, "Modules") and "order.py ->" not in text
    order = "order.py: class Order {number, lines; total(), cancel()} - A customer's purchase."
    assert section(text, "Most used types").splitlines()[1:3] == ["shop/models/", f"  {order}"]
    assert "Fake" not in text and "# Routes" not in text and "# Schemas" not in text


def test_a_readme_that_says_nothing_gives_way_to_the_manifest(project):
    readme = """
        Shop
        ====

        .. image:: a.svg
           :alt: a picture with a long description

        See the AUTHORS file for the names of us all.
        """
    text = map_of(project, {"README.rst": readme, "package.json": '{\n  "description": "Sells books"\n}\n'})
    assert section(text, "About").splitlines()[1:] == ["Sells books"]


@pytest.mark.parametrize(
    ("path", "source", "shown"),
    [
        (
            "A.java",
            "public class A {\n  static int N = 1;\n  private Map<K, V> id;\n  V getId() {}\n}",
            "class A {id}",
        ),
        (
            "a.ts",
            "export interface A<\n  T, // why\n> {\n  id?: {\n    deep: T\n  }\n}",
            "interface A<T> {id}",
        ),
        ("a.ts", "export type A = {\n  readonly id: string\n}", "type A {id}"),
        ("a.ts", "enum A {\n  ONE = 1,\n  TWO,\n}", "enum A {ONE, TWO}"),
        (
            "a.go",
            "package a\ntype A struct {\n\tid *int\n}\nfunc (a A) Run() {}",
            "type A struct {id; Run()}",
        ),
        ("a.rs", "pub struct A {\n    pub id: u8,\n}", "struct A {id}"),
    ],
)
def test_a_type_shows_its_fields(project, path, source, shown):
    assert f"  {path}: {shown}\n" in map_of(project, {path: source + "\n"})


def test_routes_are_listed_and_look_alikes_are_not(project):
    files = {
        "Books.java": """
            @RequestMapping("/books")
            class Books {
                @GetMapping("/{id}")
                Book one() {}
                @RequestMapping(value = "add", method = RequestMethod.POST)
                void add() {}
            }
            """,
        "api.py": '''
            @app.route("/login", methods=["GET", "POST"])
            def login():
                """Unlike
                app.get("/in-a-docstring", handler)
                """

            @mock.patch("os.path")
            def patched(): ...
            ''',
        "urls.py": 'from django.urls import path\nurlpatterns = [\n    path("shelf/<int:n>/", shelf),\n]\n',
        "server.js": """
            const router = require("express").Router()
            router.delete("/carts/:id", drop)
            // router.get("/in-a-comment", show)
            axios.get("/a-client", options)
            """,
        "main.go": 'package main\nimport "gin"\nfunc main() {\n\tv1.GET("/ping", ping)\n}\n',
        "tests/test_api.py": '@app.route("/in-a-test")\ndef view(): ...\n',
    }
    assert sorted(section(map_of(project, files), "Routes").replace("  ", "").splitlines()[2:]) == [
        "Books.java /books: GET /{id}, POST /add",
        "api.py: GET|POST /login",
        "main.go: GET /ping",
        "server.js: DELETE /carts/:id",
        "urls.py: /shelf/<int:n>/",
    ]


def test_schemas_are_listed_with_the_central_table_first(project):
    files = {
        "db/schema.sql": """
            -- CREATE TABLE old (id int);
            CREATE TABLE line (book_id int, price decimal(10, 2) COMMENT 'net; of, tax',
                n int, PRIMARY KEY (a, b));
            create table if not exists `books` (`id` int) ENGINE = InnoDB, X = 1;
            """,
        "api.proto": "message Ping {\n  repeated string hosts = 1;\n}\n",
        "models.py": "class Shelf(models.Model):\n    label = CharField()\n\nclass Plain:\n    x = 1\n",
    }
    assert [line.strip() for line in section(map_of(project, files), "Schemas").splitlines()[1:]] == [
        *("db/schema.sql", "books(id)", "line(book_id, price, n)", "api.proto", "Ping(hosts)"),
        *("./", "models.py: Shelf(label)"),
    ]


def test_any_budget_holds_and_a_small_one_keeps_the_main_things(project):
    project.write(many_packages() | {"README.md": SHOP["README.md"]})
    budgets = [0, 5, 30, 100, 200, 399, 400, 777, 1200, 50_000]
    texts = dict(zip(budgets, skeletons(project, budgets), strict=True))
    assert all(count_tokens(text) <= budget for budget, text in texts.items())
    assert count_tokens(texts[200]) > 170
    assert all(words in texts[200] for words in ("sells books", "app/ (30)", " -> ", "Thing0", "\n...\n"))


def test_what_is_near_comes_first(project):
    project.write(many_packages())
    (far,), (near,) = skeletons(project, [400]), skeletons(project, [400], ["app/part27/model.py", "gone.py"])
    assert "Thing27" not in far and "part27/ (1)" not in far
    assert "part27/ (1)" in near and "part27/ -> " in near and "app/part27/model.py" in section(near, "Near")


def test_secrets_are_masked_and_names_stay_on_their_line(project):
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    files = {
        "README.md": f"This project logs in with {key} every night.\n",
        "two\n# lines\x1b/__init__.py": f'"""It signs with {key} too."""\n',
        "a.py": f'class A(Base, token="{key}"):\n    """Uses {key}."""\n',
        "b.py": f'@app.route("/{key}")\ndef view(): ...\n',
    }
    text = map_of(project, files)
    assert all(words in text for words in ("logs in with", "It signs with", "class A", "Uses", "# Routes"))
    assert key[4:16] not in text and "two␊# lines␛/" in text


def test_it_equals_a_fresh_build_in_another_process(project, monkeypatch):
    files = SHOP | many_packages(8)
    for part in (dict(list(files.items())[::-2]), files):
        updated = map_of(project, part)
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    with project.without_index():
        assert project.ctx("map", cwd="shop").stdout == updated


def test_the_command_says_why_it_has_nothing(project, monkeypatch, capsys):
    monkeypatch.chdir(project.root)
    assert main(["map"]) == 0 and "no files" in capsys.readouterr().err
    assert main(["map", "--budget", "20"]) == 2 and "at least 100" in capsys.readouterr().err

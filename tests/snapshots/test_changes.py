"""What is derived from the code."""

from tests.snapshots.support import append, changed, edit, show

LIBRARY = {
    "lib.py": """
        LIMIT = 10


        def parse(text):
            return [word.strip() for word in text.split(",") if word]


        def walk(node):
            for child in node.children:
                yield from walk(child)


        def unused():
            raise NotImplementedError("one day")


        class Queue:
            size = 1

            def push(self, item):
                self.items.append(item)

            def pop(self):
                return self.items.pop()


        class Stack:
            def top(self):
                return self.items[-1] if self.items else None
    """
}


def test_each_kind_of_change(project):
    project.commit(LIBRARY)
    project.ctx("snapshot", "--goal", "Split the library")
    project.write(
        {
            "lib.py": """
                LIMIT = 20


                def visit(node):
                    for child in node.children:
                        yield from visit(child)


                class Queue:
                    size = 1

                    def push(self, item, first=False):
                        self.items.append(item)

                    def pop(self):
                        return self.items.pop(0)


                class Pile:
                    def top(self):
                        return self.items[-1] if self.items else None
            """,
            "text.py": """
                def parse(text):
                    return [word.strip() for word in text.split(",") if word]


                def shout(words):
                    return " ".join(words).upper()
            """,
        }
    )
    summary = show(project)
    assert [(change["symbol"], change["change"], change["was"]) for change in summary["changed"]] == [
        ("lib.py::LIMIT", "body", None),
        ("lib.py::visit", "renamed", "lib.py::walk"),
        ("lib.py::Queue.push", "signature", None),
        ("lib.py::unused", "removed", None),
        ("lib.py::Queue.pop", "body", None),
        ("lib.py::Pile", "renamed", "lib.py::Stack"),
        ("text.py::parse", "moved", "lib.py::parse"),
        ("text.py::shout", "added", None),
    ]
    push = summary["changed"][2]
    assert (push["old_signature"], push["new_signature"]) == (
        "def push(self, item)",
        "def push(self, item, first=False)",
    )
    assert summary["files"] == [
        {"path": "lib.py", "change": "edited"},
        {"path": "text.py", "change": "added"},
    ]


def test_reformatting_is_no_change_and_a_field_is_one(project):
    project.commit(LIBRARY)
    project.ctx("snapshot", "--goal", "Format")
    edit(project, "lib.py", "def parse(text):", "# Splits.\ndef parse(\n    text,\n):")
    edit(project, "lib.py", '"one day"', "'one day'")
    edit(project, "lib.py", "\n", "\r\n")
    assert changed(project) == {}
    edit(project, "lib.py", "size = 1", "size = 2")
    edit(project, "lib.py", "items.pop()", "items.pop(0)")
    assert changed(project) == {"lib.py::Queue": "body", "lib.py::Queue.pop": "body"}


def test_a_new_overload_leaves_the_old_one_unchanged(project):
    project.commit({"A.java": "class A {\n  int f(int a) { return a; }\n}\n"})
    project.ctx("snapshot", "--goal", "Overload")
    edit(project, "A.java", "class A {\n", "class A {\n  int f() { return 0; }\n")
    assert changed(project) == {"A.java::A.f()": "added"}


def test_a_new_method_leaves_the_first_one_unchanged(project):
    project.commit(LIBRARY)
    project.ctx("snapshot", "--goal", "Grow")
    append(project, "lib.py", "\n    def clear(self):\n        self.items = []\n")
    assert changed(project) == {"lib.py::Stack.clear": "added"}


def test_a_moved_file(shop):
    shop.git("mv", "shop/tax.py", "shop/税 table.py")
    assert changed(shop) == {f"shop/税 table.py::{name}": "moved" for name in ("RATE", "rate", "gross")}


def test_before_the_first_commit(project):
    project.write({"a.py": "def first():\n    pass\n"})
    project.ctx("snapshot", "--goal", "Begin")
    assert changed(project) == {"a.py::first": "added"}
    project.commit()
    assert changed(project) == changed(project, "2") == {"a.py::first": "added"}


def test_excluded_files_are_not_shown(shop):
    shop.write({".ctx.toml": 'exclude = ["shop/tax.py"]\n'})
    append(shop, "shop/tax.py", "HIDDEN = 1\n")
    assert "HIDDEN" not in shop.ctx("snapshot", "show").stdout + shop.ctx("snapshot", "diff", "1").stdout


def test_a_keep_that_changed_is_flagged(shop):
    keeps = ["rate", "total", "cart.py", "../README.md", "Prices stay gross"]
    shop.ctx("snapshot", *(f"--keep={keep}" for keep in keeps), cwd="shop")
    assert show(shop)["keep"] == ["rate", "total", "shop/cart.py", "README.md", "Prices stay gross"]
    assert show(shop)["keep_broken"] == []
    edit(shop, "shop/tax.py", "def rate(", "def percent(")
    append(shop, "shop/cart.py", "EMPTY = []\n")
    shop.ctx("snapshot", "--keep", "shop/tax.py::rate")
    assert [tuple(broken.values()) for broken in show(shop)["keep_broken"]] == [
        ("rate", "shop/tax.py::rate", "renamed"),
        ("shop/cart.py", "shop/cart.py", "edited"),
        ("shop/tax.py::rate", "shop/tax.py::rate", "renamed"),
    ]
    assert "did you mean shop/cart.py::total" in shop.ctx("snapshot", "--keep", "totl").stderr


def test_a_keep_of_a_path_that_is_not_there(shop):
    said = shop.ctx("snapshot", "--keep", "shop/carts.py").stderr
    assert "there is no path shop/carts.py" in said
    assert "did you mean shop/cart.py" in said
    assert "symbol" not in said
    shop.write({"shop/carts.py": "x = 1\n"})
    assert [broken["keep"] for broken in show(shop)["keep_broken"]] == ["shop/carts.py"]

from tests.languages.annotated import check, extract, outline


def test_symbols():
    source = '''
        # The rate.
        RATE = 2

        @decorated
        class Shop(
            Base,
        ):
            # No part of the signature.
            """Sells."""

            @property
            def size(self): ...

            async def open(self):
                def inner(): ...

        def twice(): ...
        def twice(): ...
    '''
    assert outline("a.py", source) == [
        "variable RATE 1/2/2/2",
        "class Shop 4/4/7/15",
        "property Shop.size 11/11/12/12",
        "method Shop.open 14/14/14/15",
        "function Shop.open.inner 15/15/15/15",
        "function twice 17/17/17/17",
        "function twice#2 18/18/18/18",
    ]
    assert extract("a.py", source).symbols[1].doc == (9, 9)


def test_imports_for_type_checking_are_marked():
    source = """
        import a
        if typing.TYPE_CHECKING:
            from b import B
        else:
            from .c import C as B
    """
    assert extract("a.py", source).imports == [
        ("a", "", 1, False),
        ("b", "B", 3, True),
        (".c", "C", 5, False),
    ]


def test_calls_through_imports(project):
    files = {
        "src/app/__init__.py": "from .tax import rate as exported\nfrom .star import *",
        "src/app/tax.py": "def rate(): ...\nalias = rate",
        "src/app/star.py": "def shine(): ...",
        "src/app/json.py": "def loads(): ...",
        "src/app/sub/deep.py": """
            import json
            from .. import tax
            tax.rate()  # => src/app/tax.py::rate
            json.loads()
        """,
        "tests/use.py": """
            import app.tax as u
            import app.tax
            from app import exported, shine
            u.rate()  # => src/app/tax.py::rate
            app.tax.alias()  # => src/app/tax.py::rate
            exported()  # => src/app/tax.py::rate
            shine()  # => src/app/star.py::shine
        """,
    }
    check(project, files)


def test_import_and_type_edges(project):
    files = {
        "pkg/__init__.py": "",
        "pkg/db.py": "class Db: ...",
        "use.py": """
            import os
            from pkg import db  # => import pkg/db.py::
            from pkg.db import Db  # => import pkg/db.py::, import pkg/db.py::Db
            def f(a: "list[Db]"): ...  # => type pkg/db.py::Db
            def g() -> db.Db | None: ...  # => type pkg/db.py::Db
        """,
    }
    check(project, files, kinds=("import", "type"))


def test_methods_by_the_receivers_type(project):
    files = {
        "db.py": """
            class Db:
                def save(self): ...
                def __enter__(self):
                    return self
            class Cache:
                def get(self): ...
            def connect() -> "Db": ...
        """,
        "shop.py": """
            import sys
            from typing import Optional
            from db import Cache, Db, connect

            class Base:
                def save(self): ...

            class Shop(Base):  # => inherit Base
                def __init__(self, spare: Optional[Db], all: list[Db], unknown):
                    self.db = Db()  # => db.py::Db
                    spare.save()  # => db.py::Db.save
                    all[0].save()  # => db.py::Db.save
                    for each in all:
                        each.save()  # => db.py::Db.save
                    all.save()
                    unknown.save()

                def save(self):  # => implement Base.save
                    self.db.save()  # => db.py::Db.save
                    super().save()  # => Base.save
                    sys.modules.get()
                    with connect() as db:  # => db.py::connect
                        db.save()  # => db.py::Db.save
        """,
    }
    check(project, files)


def test_locals_hide_their_namesakes(project):
    source = """
        def run(): ...
        def parameter(run):
            run()
        def assigned_later():
            while True:
                run()
                run = None
        def unpacked(pairs):
            [run() for _, run in pairs]
            (lambda run: run())
            run()  # => run
        def matched(value):
            match value:
                case [Point(x=run)]:
                    run()
        def declared_global():
            global run
            run = None
            run()  # => run
        class Job:
            def run(self):
                run()  # => run
    """
    check(project, {"a.py": source})

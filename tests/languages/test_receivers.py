"""Type arguments, unions, containers, callbacks and overloads."""

from tests.languages.annotated import check


def test_python(project):
    files = {
        "m.py": """
            from typing import Generic, TypeVar
            class Item:
                def ship(self): ...
            class Gift:
                def ship(self): ...
                def wrap_in_paper(self): ...
            T = TypeVar("T")
            B = TypeVar("B", bound="Item")
            class Box(Generic[T]):
                def open(self) -> T: ...
            class Crate(Box[Gift]): ...  # => inherit Box
            def wrapped(function):
                def wrapper(): ...
                return wrapper
            lazy = wrapped(Item)  # => wrapped
            class Bag[V]:
                def peek(self) -> V: ...
        """,
        "a.py": """
            import os
            from typing import cast
            from m import B, Bag, Box, Crate, Gift, Item, lazy
            lazy()  # => m.py::lazy
            def run(box: Box[Item], crate: Crate, bag: "Bag[Item]", bound: B, by: dict[str, list[Item]]):
                box.open().ship()  # => m.py::Box.open, m.py::Item.ship
                crate.open().ship()  # => m.py::Box.open, m.py::Gift.ship
                bag.peek().ship()  # => m.py::Bag.peek, m.py::Item.ship
                bound.ship()  # => m.py::Item.ship
                by["a"][0].ship()  # => m.py::Item.ship
                for key, items in by.items():
                    key.ship()
                    for n, item in enumerate(sorted(items)):
                        item.ship()  # => m.py::Item.ship
                for key in by:
                    key[0].ship()
            def unions(one: Item | Gift | None, other: Gift | str, untyped, text: str):
                one.ship()  # => m.py::Item.ship?, m.py::Gift.ship?
                other.ship()  # => m.py::Gift.ship
                cast(Item, one).ship()  # => m.py::Item.ship
                untyped.part().wrap_in_paper()  # => m.py::Gift.wrap_in_paper?
                untyped.ship()
                text.wrap_in_paper()
                os.environ.wrap_in_paper()
                (untyped or Item)()
        """,
    }
    check(project, files)


def test_a_star_import_takes_what_all_lists(project):
    files = {
        "listed.py": '__all__ = [\n  "a",  # one\n  "_b",\n]\ndef a(): ...\ndef _b(): ...\ndef c(): ...\n',
        "plain.py": "from listed import *\ndef d(): ...\ndef _e(): ...\n",
        "grown.py": '__all__ = []\n__all__ += ["f"]\ndef f(): ...\n',
        "a.py": """
            from plain import *
            from grown import *
            import listed
            a(), d(), f()  # => listed.py::a, plain.py::d, grown.py::f
            c(), _e()
            listed.c()  # => listed.py::c
        """,
    }
    check(project, files)


def test_typescript(project):
    files = {
        "m.ts": """
            export class Item { ship() {} }
            export class Gift { ship() {}; wrap() {} }
            export class Box<T> { open(): T {}; each(visit: (item: T) => void) {} }
            export type Any = Item | Gift
            export type Handler = (item: Item) => Gift
            export interface Options { handle: Handler; disk: { read(): void } }
            export function noop() {}
        """,
        "a.ts": """
            import { Item, Box, Any, Options, noop } from './m'
            function run(box: Box<Item>, any: Any, by: Map<string, { all: Item[] }>, options: Options) {
              box.open().ship() // => m.ts::Box.open, m.ts::Item.ship
              box.each(item => item.ship()) // => m.ts::Box.each, m.ts::Item.ship
              any.ship() // => m.ts::Item.ship?, m.ts::Gift.ship?
              any.wrap() // => m.ts::Gift.wrap
              by.get('a')!.all.filter(ok).forEach(item => item.ship()) // => m.ts::Item.ship
              options.handle(one).wrap() // => m.ts::Handler, m.ts::Gift.wrap
              const maybe = ready ? outside : noop
              maybe()
            }
            function read(disk: Options['disk']) { disk.read() } // => m.ts::Options.disk.read
        """,
    }
    check(project, files)


def test_java_generics_and_lambdas(project):
    files = {
        "Item.java": "class Item { void ship() {} }",
        "Repo.java": """
            interface Repo<T> { T find(); void save(T one); <R> R as(Class<R> type); void each(Visit<T> v); }
            interface Visit<V> { void visit(V value); }
        """,
        "Items.java": """
            class Items implements Repo<Item> { // => implement Repo.java::Repo
              public void save(Item one) {} // => implement Repo.java::Repo.save
              public void save(String other) {}
            }
        """,
        "Shop.java": """
            import java.util.*;
            class Shop {
              void sell(Items items, Repo<String> texts, List<Item> all, Map<String, Item> byName) {
                items.find().ship(); // => Repo.java::Repo.find, Item.java::Item.ship
                texts.find().ship(); // => Repo.java::Repo.find
                texts.as(Item.class).ship(); // => Repo.java::Repo.as, Item.java::Item.ship
                items.each(item -> item.ship()); // => Repo.java::Repo.each, Item.java::Item.ship
                all.stream().filter(x -> true).forEach(item -> item.ship()); // => Item.java::Item.ship
                for (var entry : byName.entrySet()) entry.getValue().ship(); // => Item.java::Item.ship
                byName.forEach((name, item) -> name.ship());
              }
            }
        """,
    }
    check(project, files)


def test_java_overloads_by_type(project):
    source = """
        import java.nio.file.Path;
        class Base { void put(Base a) {} void put(long a) {} }
        class Log extends Base { // => inherit Base
          void put(Log a) {}
          void put(CharSequence a) {}
          void put(Path a) {}
          void put(Object a) {}
          void put(int[] a) {}
          interface Task { void run(); } interface Taker { void take(int a); }
          void on(Task a) {}
          void on(Taker a) {}
          void all(Base base, Path path, Integer boxed, short small, int[] many, Http http) {
            on(a -> {}); // => Log.on(Taker)
            put(this); // => Log.put(Log)
            put(base); // => Base.put(Base)
            put("n = " + small); // => Log.put(CharSequence)
            put(small * 2); // => Base.put(long)
            put(boxed); // => Log.put(Object)
            put(path); // => Log.put(Path)
            put(many); // => Log.put(int[])
            put(http); // => Log.put(CharSequence)?, Log.put(Path)?, Log.put(Object)?
          }
        }
    """
    check(project, {"Log.java": source})


def test_go(project):
    files = {
        "go.mod": "module example.com/m",
        "api/api.go": """
            package api
            import "io"
            type Key string
            type Reader interface { Read(key Key) error }
            type Store interface { Reader; Drop() } // => inherit Reader
            type Closing interface { io.Closer; Flush() }
            type hidden interface { hide() }
        """,
        "db.go": """
            package m
            import "example.com/m/api"
            type Db struct{} // => implement api/api.go::Reader
            func (d *Db) Read(k api.Key) error {} // => implement api/api.go::Reader.Read
            func (d *Db) Flush() {} // => implement api/api.go::Closing.Flush?
            func (d *Db) hide() {}
            type Near struct{}
            func (Near) Read(k string) error {}
            func (Near) Drop() {}
            type Pool []*Db
            type Box[T any] struct { item T }
            func (b Box[V]) Open() V {}
            func both() (int, *Db) {}
            func run(pool Pool, box Box[Near], feed chan *Db) {
                _, db := both() // => both
                db.hide() // => Db.hide
                for _, each := range pool { each.hide() } // => Db.hide
                (<-feed).hide() // => Db.hide
                box.Open().Drop() // => Box.Open, Near.Drop
            }
        """,
    }
    check(project, files)

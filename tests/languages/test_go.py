from tests.languages.annotated import check, outline

MANIFEST = {"go.mod": "module example.com/shop // a comment\n\ngo 1.22\n"}


def test_symbols():
    source = """
        package shop

        // Shop sells.
        type Shop struct {
            size int
        }
        type (
            // Pricer prices.
            Pricer interface {
                Total() int
            }
            ID string
        )
        const Limit = 3
        var a, b = 1, 2

        func (s *Shop[T]) Open(
            now bool,
        ) {
            var local int
        }
        func init() {}
    """
    assert outline("a.go", source) == [
        "struct Shop 3/4/4/6",
        "interface Pricer 8/9/9/11",
        "method Pricer.Total 10/10/10/10",
        "type ID 12/12/12/12",
        "variable Limit 14/14/14/14",
        "variable a 15/15/15/15",
        "variable b 15/15/15/15",
        "method Shop.Open 17/17/19/21",
        "function init 22/22/22/22",
    ]


def test_modules_and_packages(project):
    files = {
        "tax/a.go": "package tax\nfunc Rate() { round() } // => tax/b.go::round\n",
        "tax/b.go": "package tax\nfunc round() { helper() }\nfunc Map[T any]() {}\n",
        "tax/a_test.go": "package tax\nfunc helper() { round() } // => tax/b.go::round\n",
        "tax/b_test.go": "package tax_test\nfunc outside() { round() }\n",
        "odd-folder/a.go": "package odd\nfunc Do() {}\n",
        "tools/go.mod": "module example.com/tools/v2\n",
        "tools/a.go": "package tools\nfunc Fix() {}\n",
        "main.go": """
            package main
            import (
                "example.com/shop/tax"
                t "example.com/shop/tax"
                . "example.com/shop/tax"
                "example.com/shop/odd-folder"
                "example.com/tools/v2"
                foreign "other.org/tax"
            )
            func main() {
                tax.Rate() // => tax/a.go::Rate
                t.Map[int]() // => tax/b.go::Map
                Rate() // => tax/a.go::Rate
                odd.Do() // => odd-folder/a.go::Do
                tools.Fix() // => tools/a.go::Fix
                foreign.Rate()
            }
        """,
    }
    check(project, MANIFEST | files)


def test_import_and_type_edges(project):
    files = {
        "db/a.go": "package db\ntype Db struct{}\n",
        "db/b.go": "package db\n",
        "db/a_test.go": "package db\n",
        "main.go": """
            package main
            import "fmt"
            import "example.com/shop/db" // => import db/a.go::, import db/b.go::
            type Shop struct { Shop []*db.Db } // => type db/a.go::Db
            func open(db db.Db) {} // => type db/a.go::Db
            func generic[Shop any](a Shop) {}
        """,
    }
    check(project, MANIFEST | files, kinds=("import", "type"))


def test_methods_by_the_receivers_type(project):
    files = {
        "types.go": """
            package shop
            type Saver interface { Save() }
            type Store interface { Saver } // => inherit Saver
            type Db struct{}
            type Shop struct {
                *Db // => inherit Db
                all map[string]*Db
                Store Store
            }
        """,
        "methods.go": """
            package shop
            func (d *Db) Save() {} // => implement types.go::Saver.Save
            func Open() (*Db, error) {}
        """,
        "use.go": """
            package shop
            import "os"
            func (s Shop) Sell(file *os.File, thing any) {
                s.Save() // => methods.go::Db.Save
                s.Db.Save() // => methods.go::Db.Save
                s.Store.Save() // => types.go::Saver.Save
                for _, db := range s.all { db.Save() } // => methods.go::Db.Save
                db, err := Open() // => methods.go::Open
                db.Save() // => methods.go::Db.Save
                err.Save()
                file.Save()
                made := &Db{} // => types.go::Db
                made.Save() // => methods.go::Db.Save
                new(Db).Save() // => methods.go::Db.Save
                thing.(Saver).Save() // => types.go::Saver.Save
                switch db := thing.(type) {
                case Saver:
                    db.Save() // => types.go::Saver.Save
                default:
                    db.Save()
                }
            }
        """,
    }
    check(project, MANIFEST | files)


def test_locals_hide_their_namesakes(project):
    source = """
        package a
        func run() {}
        func parameter(run func()) { run() }
        func result() (run func()) { run() }
        func blocks(all []func()) {
            if run := all[0]; true { run() }
            for _, run := range all { run() }
            go func(run func()) { run() }(nil)
            defer func() { run() }() // => run
            run := run() // => run
            run()
        }
    """
    check(project, {"a.go": source})

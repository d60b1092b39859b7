from tests.languages.annotated import CALLS, check, outline

MANIFEST = {"Cargo.toml": '[package]\nname = "my-shop"\n'}


def test_symbols():
    source = """
        /// Sells.
        #[derive(Debug)]
        // Between.
        pub struct Shop {
            size: u8,
        }
        trait Pricer {
            fn total(&self) -> u8;
        }
        impl<T> Pricer for Shop<T> {
            /// Adds up.
            #[inline]
            fn total(
                &self,
            ) -> u8 {
                1
            }
        }
        const LIMIT: u8 = 3;
        type Id = u8;
        macro_rules! twice { () => {} }
        mod tests {
            enum Kind { A }
            impl Kind { fn new() {} }
        }
    """
    assert outline("a.rs", source) == [
        "struct Shop 1/2/4/6",
        "interface Pricer 7/7/7/9",
        "method Pricer.total 8/8/8/8",
        "method Shop.total 11/12/15/17",
        "variable LIMIT 19/19/19/19",
        "type Id 20/20/20/20",
        "macro twice 21/21/21/21",
        "namespace tests 22/22/22/25",
        "enum tests.Kind 23/23/23/23",
        "method tests.Kind.new 24/24/24/24",
    ]


def test_modules_and_crates(project):
    files = {
        "src/lib.rs": """
            pub mod tax; // => import src/tax.rs::
            mod deep; // => import src/deep/mod.rs::
            #[path = "odd/name.rs"]
            mod renamed; // => import src/odd/name.rs::
            pub use tax::rate; // => import src/tax.rs::, import src/tax.rs::rate
            pub fn top() { renamed::odd() } // => src/odd/name.rs::odd
        """,
        "src/odd/name.rs": "pub fn odd() { super::top() } // => src/lib.rs::top\n",
        "src/tax.rs": "pub mod round; // => import src/tax/round.rs::\npub fn rate() {}\n",
        "src/tax/round.rs": "pub fn up() { super::rate() } // => src/tax.rs::rate\n",
        "src/deep/mod.rs": """
            use crate::tax::round::*; // => import src/tax/round.rs::
            use crate::tax::{self as t}; // => import src/lib.rs::, import src/tax.rs::
            use std::mem::swap;
            fn run() {
                up(); // => src/tax/round.rs::up
                t::rate(); // => src/tax.rs::rate
                top();
            }
            mod tests {
                use super::*;
                fn a() { run() } // => run
                fn b() { super::super::top() } // => src/lib.rs::top
            }
        """,
        "tests/all.rs": "fn t() { my_shop::rate(); other::top() } // => src/tax.rs::rate\n",
        "app/Cargo.toml": '[dependencies]\nstore = { package = "my-shop", path = ".." }\n',
        "app/src/main.rs": "fn main() { store::top(); crate::top() } // => src/lib.rs::top\n",
    }
    check(project, MANIFEST | files, (*CALLS, "import"))
    check(
        project,
        {"Cargo.toml": "[", "tests/all.rs": "", "app/src/main.rs": "fn main() { store::top() }"},
        (*CALLS, "import"),
    )


def test_receivers(project):
    files = {
        "src/lib.rs": """
            mod more;
            mod other;
            pub struct Db { next: Option<Box<Db>> }
            pub enum Source { Disk(Db), Net { db: Db } }
            pub trait Store { fn put(&self); fn twice(&self) { self.put() } } // => Store.put
            impl Store for Db { // => implement Store
                fn put(&self) {} // => implement Store.put
            }
            impl Db {
                fn open() -> Result<Self, ()> { Ok(Db { next: None }) } // => Db
                fn next(&self) -> &Db { self }
                fn len(&self) {}
            }
            fn helper() {}
            fn run<S: Store>(s: S, d: &dyn Store, all: Vec<Db>, source: Source, text: String) {
                let db = Db::open()?; // => Db.open
                db.next().twice(); // => Db.next, Store.twice
                db.flush(); // => src/more.rs::Db.flush
                db.stray();
                s.put(); // => Store.put
                d.put(); // => Store.put
                all.len();
                text.len();
                for each in all.iter() { each.len() } // => Db.len
                if let Some(db) = &db.next { db.len() } // => Db.len
                match source {
                    Source::Disk(a) => a.len(), // => Db.len
                    Source::Net { db: b } => b.len(), // => Db.len
                }
                assert_eq!(db.next().len(), text.len()); // => Db.next, Db.len
                if let Some(helper) = find() { helper() }
                else { helper() } // => helper
                each(|helper| helper());
                let db = foreign();
                db.len();
            }
        """,
        "src/more.rs": "use super::*;\nimpl Db { fn flush(&self) { self.len() } } // => src/lib.rs::Db.len\n",
        "src/other.rs": "use rocks::Db;\nimpl Extra for Db { fn stray(&self) {} }\n",
    }
    check(project, MANIFEST | files)


def test_a_macro_is_seen_only_where_it_is_in_scope(project):
    files = {
        "src/lib.rs": "#[macro_use]\nmod shared;\nmod own;\nmod user;\n",
        "src/shared.rs": "macro_rules! twice { () => {} }\n",
        "src/own.rs": "macro_rules! write { () => {} }\nfn f() { write!() } // => write\n",
        "src/user.rs": "fn f() { twice!(); write!() } // => src/shared.rs::twice\n",
    }
    check(project, MANIFEST | files)

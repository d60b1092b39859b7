from tests.languages.annotated import CALLS, check, outline


def test_symbols_of_c():
    source = """
        #define GUARD
        #define TWICE(a) (a + a)
        /* A point. */
        typedef struct {
            int x;
        } point;
        typedef struct node { int x; } node_t;
        static int later(void);
        API int (*handler)(int);
        static struct node *
        find(int key)
        {
            int local;
        }
        END_DECLARATIONS

        TEST(finds) {}
    """
    assert outline("a.c", source) == [
        "macro TWICE 2/2/2/2",
        "struct point 3/4/4/6",
        "struct node 7/7/7/7",
        "type node_t 7/7/7/7",
        "variable handler 9/9/9/9",
        "function find 10/10/12/14",
        "function finds 17/17/17/17",
    ]


def test_symbols_of_cpp():
    source = """
        namespace shop {
        // Sells.
        template <typename T>
        class SHOP_EXPORT Shop : public Base {
         public:
          Shop(int size);
          void add(int id) const LOCKS_EXCLUDED(mu_);
          void add(const Item& item) {}
          Db* db_ GUARDED_BY(mu_);
        };
        Shop::Shop(int size)
            : size_(size) {
        }
        using Id = int;
        TEST(ShopTest, Opens) {}
        }
    """
    assert outline("a.cc", source) == [
        "class Shop 2/3/4/10",
        "constructor Shop.Shop(int) 6/6/6/6",
        "prototype Shop.add(int) 7/7/7/7",
        "method Shop.add(Item) 8/8/8/8",
        "constructor Shop.Shop(int)#2 11/11/11/13",
        "type Id 14/14/14/14",
        "function ShopTest.Opens 15/15/15/15",
    ]


def test_a_declaration_leads_to_its_definition(project):
    files = {
        "include/tax.h": "int rate(int a);\nint elsewhere(void);\n#define ROUND(a) a\n",
        "include/all.h": '#include "tax.h" // => import include/tax.h::\n',
        "src/tax.c": """
            #include <tax.h> // => import include/tax.h::
            int rate(int a) {} // => implement include/tax.h::rate
            static void helper(void) {}
        """,
        "src/other.c": "static int rate(int a) {}\nint open(char *path) {}\n",
        "compat/win/stdio.h": "int puts(char *text);\n",
        "src/main.c": """
            #include <stdio.h>
            #include "all.h" // => import include/all.h::
            int main(void) {
                rate(ROUND(1)); // => src/tax.c::rate, include/tax.h::ROUND
                elsewhere(); // => include/tax.h::elsewhere
                helper(); open("a"); puts("a");
            }
            void shadowed(int (*rate)(int), struct ops *ops) { rate(1); ops->rate(1); }
        """,
    }
    kinds = (*CALLS, "import")
    check(project, files, kinds)
    moved = {
        "src/tax.c": "",
        "src/rate.c": "int rate(int a) {}\n",
        "src/main.c": files["src/main.c"].replace("src/tax.c", "src/rate.c"),
    }
    check(project, moved, kinds)


def test_classes_and_namespaces(project):
    files = {
        "db.h": """
            namespace shop {
            class Store { public: virtual void put(int a) = 0; void close(); };
            class Db : public Store { // => inherit Store
             public:
              void put(int a) override; // => implement Store.put
              static Db* open(int flags = 0);
              void reset() {}
            };
            namespace detail { inline void log() {} }
            inline void log() {}
            }
        """,
        "db.cc": """
            #include "db.h"
            using namespace shop;
            Db* Db::open(int flags) { return new Db(); } // => db.h::Db
            namespace shop {
            void Db::put(int a) { // => implement db.h::Db.put, implement db.h::Store.put
              close(); // => db.h::Store.close
              log(); // => db.h::log()#2
              detail::log(); // => db.h::log()
            }
            }
        """,
        "cart.h": "namespace shop { class Db; struct Cart { Db* db; }; }\n",
        "main.cc": """
            #include "cart.h"
            #include "db.h"
            template <class Db> void generic(Db db) { db.reset(); }
            void run(shop::Cart cart, std::unique_ptr<shop::Db> owned, std::vector<shop::Db*> all) {
              auto db = shop::Db::open(); // => db.cc::Db.open
              db->put(1); // => db.cc::Db.put
              cart.db->close(); // => db.h::Store.close
              owned->reset(); // => db.h::Db.reset
              owned.reset();
              for (auto each : all) each->reset(); // => db.h::Db.reset
              shop::Db local(flags); // => db.h::Db
              local.reset(); // => db.h::Db.reset
              log();
              using shop::log;
              log(); // => db.h::log()#2
              auto log = [] {};
              log();
            }
        """,
    }
    check(project, files)

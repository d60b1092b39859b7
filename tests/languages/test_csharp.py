from tests.languages.annotated import check, outline


def test_symbols():
    source = """
        namespace Acme.Store;

        /// <summary>Sells.</summary>
        [Serializable]
        public class Shop<T>
        {
            int size;
            public int Size { get; set; }
            public Shop() {}
            void Add(int id) => Add();
            void Add(List<int> ids,
                     params string[] tags)
            {
                int Local() => 1;
            }
        }
        record Item(int Id);
        interface IPricer { int Total(); }
    """
    assert outline("a.cs", source) == [
        "class Shop 3/4/6/16",
        "property Shop.Size 8/8/8/8",
        "constructor Shop.Shop 9/9/9/9",
        "method Shop.Add(int) 10/10/10/10",
        "method Shop.Add(List,string[]) 11/11/13/15",
        "function Shop.Add.Local 14/14/14/14",
        "class Item 17/17/17/17",
        "interface IPricer 18/18/18/18",
        "method IPricer.Total 18/18/18/18",
    ]


def test_namespaces_and_usings(project):
    files = {
        "lib/Tax.cs": "namespace Acme.Money { class Tax { public static int Rate() => 1; } }",
        "lib/Other.cs": "namespace Other { class Tax { public static int Rate() => 2; } class Fee {} }",
        "lib/Log.cs": "namespace Acme { class Log {} class Log<T> {} }",
        "app/Usings.cs": "global using Acme.Money;\n",
        "app/A.cs": """
            using static Other.Tax;
            using T = Other.Tax;
            namespace Acme.App;
            class A {
                void Run() {
                    Tax.Rate(); // => lib/Tax.cs::Tax.Rate
                    T.Rate(); // => lib/Other.cs::Tax.Rate
                    Rate(); // => lib/Other.cs::Tax.Rate
                    Money.Tax.Rate(); // => lib/Tax.cs::Tax.Rate
                    new Log(); // => lib/Log.cs::Log
                    new Log<int>(); // => lib/Log.cs::Log#2
                    new Fee();
                }
            }
        """,
        "tool/B.cs": "class B { void Run() => Tax.Rate(); }",
    }
    check(project, files)
    assert ("app/A.cs", "lib/Tax.cs::Tax") in project.edges("import")


def test_receivers(project):
    files = {
        "Db.cs": """
            interface IStore { void Put(int a); }
            class Base { protected Base(int a) {} public void Close() {} }
            partial class Db : Base, IStore { // => inherit Base, implement IStore
                Db() : base(1) {} // => Base.Base
                public void Put(int a) => Flush(); // => implement IStore.Put, Db.More.cs::Db.Flush
                public static async Task<Db> Open(int flags = 0) => null;
            }
        """,
        "Db.More.cs": """
            partial class Db { void Flush() => Close(); } // => Db.cs::Base.Close
            static class Extras { public static void Fill(this IStore store, int count) {} }
        """,
        "Shop.cs": """
            class Shop(IStore store) {
                Db Db { get; } = new(); // => Db.cs::Db
                void Helper() {}
                async void Run<T>(T bounded, List<Db> all, Stream stream, object any) where T : IStore {
                    store.Put(1); // => Db.cs::IStore.Put
                    bounded.Put(1); // => Db.cs::IStore.Put
                    Db?.Close(); // => Db.cs::Base.Close
                    Db.Fill(2); // => Db.More.cs::Extras.Fill
                    var db = await Db.Open().ConfigureAwait(false); // => Db.cs::Db.Open
                    db.Close(); // => Db.cs::Base.Close
                    foreach (var each in all) each.Close(); // => Db.cs::Base.Close
                    if (any is Db found) found.Close(); // => Db.cs::Base.Close
                    stream.Close();
                    all.ForEach(store => store.Put(1));
                    Later(); // => Shop.Run.Later
                    void Later() {}
                }
                void Shadowed(Action Helper) => Helper();
            }
        """,
    }
    check(project, files)

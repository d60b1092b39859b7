from tests.languages.annotated import check, outline, sync


def test_symbols():
    source = """
        /** Sells. */
        @Service
        public class Shop {
          private int size;
          Shop() {}
          // By id.
          @Override
          void add(long id,
                   List<Item> items)
          {
          }
          void add(java.lang.String... names) {}
          interface Pricer { int total(); }
          enum Size { SMALL }
          record Point(int x) {}
        }
    """
    assert outline("Shop.java", source) == [
        "class Shop 1/2/3/16",
        "constructor Shop.Shop 5/5/5/5",
        "method Shop.add(long,List) 6/7/10/11",
        "method Shop.add(String...) 12/12/12/12",
        "interface Shop.Pricer 13/13/13/13",
        "method Shop.Pricer.total 13/13/13/13",
        "enum Shop.Size 14/14/14/14",
        "class Shop.Point 15/15/15/15",
    ]


def test_a_field_leads_to_the_interface_and_the_implementation_to_that(project):
    files = {
        "Pricer.java": "interface Pricer { int total(); void set(int a); void set(String a); }",
        "Flat.java": """
            class Flat implements Pricer { // => implement Pricer.java::Pricer
              public int total() {} // => implement Pricer.java::Pricer.total
              public void set(String a) {} // => implement Pricer.java::Pricer.set(String)
              int total(int other) {}
            }
        """,
        "Shop.java": """
            class Shop {
              void sell(java.util.List<Pricer> all) {
                p.total(); // => Pricer.java::Pricer.total
                all.total();
              }
              Pricer p;
            }
        """,
    }
    check(project, files)


def test_packages_and_imports(project):
    files = {
        "a/Tax.java": """
            package com.a;
            public class Tax {
              public static void rate() {}
              public static void rate(int year) {}
              public static class Rule { public static void of() {} }
            }
        """,
        "b/Fee.java": "package com.b; public class Fee { public static void charge() {} }",
        "b/Near.java": "package com.b; public class Near {}",
        "b/List.java": "package com.b; public class List {}",
        "c/Near.java": "package com.c; class Near {}",
        "c/Use.java": """
            package com.c;
            import java.util.List;
            import com.a.Tax.Rule;
            import com.b.*;
            import static com.a.Tax.rate;
            import static com.b.Fee.*;
            class Use {
              void all() {
                rate(1); // => a/Tax.java::Tax.rate(int)
                charge(); // => b/Fee.java::Fee.charge
                Rule.of(); // => a/Tax.java::Tax.Rule.of
                com.a.Tax.rate(); // => a/Tax.java::Tax.rate()
                new Fee(); // => b/Fee.java::Fee
                new Near(); // => c/Near.java::Near
                new List();
                new Tax();
              }
            }
        """,
    }
    check(project, files)


def test_import_and_type_edges(project):
    files = {
        "a/A.java": "package a; public class A {}",
        "b/B.java": "package b; public class B {}",
        "b/Unused.java": "package b; public class Unused {}",
        "Use.java": """
            import a.A; // => import a/A.java::, import a/A.java::A
            import b.*; // => import b/B.java::, import b/B.java::B
            class Use {
              Map<String, B> field; // => type b/B.java::B
              A[] all() {} // => type a/A.java::A
              <A> A generic(A a) {}
            }
        """,
    }
    check(project, files, kinds=("import", "type"))


def test_each_module_prefers_its_own_class(project):
    files = {
        "admin/src/main/java/Db.java": "package p; class Db {}",
        "portal/src/main/java/Db.java": "package p; class Db {}",
        "admin/src/test/java/Use.java": """
            package p;
            class Use { Object o = new Db(); } // => admin/src/main/java/Db.java::Db
        """,
        "portal/src/main/java/q/Use.java": """
            import p.Db;
            class Use { Object o = new Db(); } // => portal/src/main/java/Db.java::Db
        """,
    }
    check(project, files)


def test_overloads(project):
    source = """
        class Log {
          Log() { this(1); } // => Log.Log(int)
          Log(int level) {}
          void put() {}
          void put(int a) {}
          void put(String a) {}
          void put(int a, Object... rest) {}
          void flush() {}
          void all() {
            put(/* none */); // => Log.put()
            put(1); // => Log.put(int)
            put(unknown()); // => Log.put(int)?, Log.put(String)?
            put(1, 2, 3); // => Log.put(int,Object...)
            flush(1);
            later(this::flush); // => Log.flush
            later(Log::new); // => Log
          }
        }
    """
    check(project, {"Log.java": source})


def test_nested_and_anonymous_classes(project):
    files = {
        "Base.java": "class Base { Base() {} void inherited() {} static class Part { void fit() {} } }",
        "Outer.java": """
            class Outer extends Base { // => inherit Base.java::Base
              Outer() { super(); } // => Base.java::Base.Base
              void own() {}
              void make(int a) {}
              void make(java.util.Map.Entry a, int b) {
                class Local { void run() { own(); } } // => Outer.own
                new Base() { // => Base.java::Base
                  void inherited() { // => implement Base.java::Base.inherited
                    own(); // => Outer.make.own
                    Outer.this.own(); // => Outer.own
                  }
                  void own() {}
                };
              }
              class Middle {
                class Inner {
                  void run(Part part) {
                    inherited(); // => Base.java::Base.inherited
                    part.fit(); // => Base.java::Base.Part.fit
                  }
                }
              }
            }
        """,
    }
    check(project, files)


def test_locals_have_types_and_hide_fields(project):
    source = """
        enum Kind { ONE; void save() {} }
        class Db {
          Db db;
          Db next() {}
          void save() {}
          <T extends Db> void all(Db[] all, T bound, Object o) {
            db.save(); // => Db.save
            { File db = null; db.save(); }
            for (File db : db.next()) db.save(); // => Db.next
            try (File db = open()) { db.save(); } catch (Error db) { db.save(); }
            later(db -> db.save());
            var made = next(); // => Db.next
            made.save(); // => Db.save
            all[0].save(); // => Db.save
            bound.save(); // => Db.save
            if (o instanceof Kind kind) kind.save(); // => Kind.save
            ((Db) o).save(); // => Db.save
            Kind.ONE.save(); // => Kind.save
          }
        }
    """
    check(project, {"Db.java": source})


def test_a_build_says_which_of_two_classes_is_meant(project):
    def pom(name, needs):
        dependency = f"<dependency><artifactId>{needs}</artifactId></dependency>"
        return f"<project><artifactId>{name}</artifactId><dependencies>{dependency}</dependencies></project>"

    def user(part):
        return f"class App {{ Object log = new Log(); }} // => {part}/src/main/Log.java::Log"

    files = {
        **{f"{part}/src/main/Log.java": "class Log {}" for part in ("old", "new")},
        **{f"{part}/pom.xml": pom(f"{part}-log", "junit") for part in ("old", "new")},
        "starter/pom.xml": pom("starter", "new-log"),
        "app/pom.xml": pom("app", "starter"),
        "app/src/main/App.java": user("new"),
        "tool/build.gradle": "dependencies { implementation project(':old-log') }",
        "tool/src/main/App.java": user("old"),
    }
    check(project, files)
    project.write({"starter/pom.xml": pom("starter", "old-log")})
    assert {edge.target_path for edge in sync(project)[0]} == {"old/src/main/Log.java"}

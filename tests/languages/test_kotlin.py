from tests.languages.annotated import check, outline


def test_symbols():
    source = """
        package shop

        /** Sells. */
        class Shop
        internal constructor(val size: Int) {
            val stock = 1
            val isOpen get() = true
            constructor() : this(1)
            fun add(id: Int) = 1
            fun add(
                ids: List<Int>,
            ) {
            }
            companion object {
                fun open() {}
            }
        }
        interface Pricer { fun total(): Int }
        enum class Kind { A, B }
        typealias Id = Int
        val limit = 3
    """
    assert outline("a.kt", source) == [
        "class Shop 3/4/5/17",
        "property Shop.isOpen 7/7/7/7",
        "constructor Shop.constructor 8/8/8/8",
        "method Shop.add(Int) 9/9/9/9",
        "method Shop.add(List) 10/10/12/13",
        "class Shop.Companion 14/14/14/16",
        "method Shop.Companion.open 15/15/15/15",
        "interface Pricer 18/18/18/18",
        "method Pricer.total 18/18/18/18",
        "enum Kind 19/19/19/19",
        "type Id 20/20/20/20",
        "variable limit 21/21/21/21",
    ]


def test_packages_are_shared_with_java(project):
    files = {
        "tax/Rates.kt": "package acme.tax\nfun rate(a: Int = 1) = a\nclass Fee {\n  fun due() {}\n}\n",
        "tax/Old.java": """
            package acme.tax;
            class Old { static void pay(Fee fee) { fee.due(); } } // => tax/Rates.kt::Fee.due
        """,
        "Top.kt": "package acme\nfun above() {}\n",
        "Main.kt": """
            package acme.app
            import acme.tax.rate as taxRate
            import acme.tax.*
            fun main() {
                taxRate() // => tax/Rates.kt::rate
                rate(2) // => tax/Rates.kt::rate
                Old.pay(Fee()) // => tax/Old.java::Old.pay, tax/Rates.kt::Fee
                above()
            }
        """,
    }
    check(project, files)


def test_receivers(project):
    files = {
        "Db.kt": """
            interface Store {
                fun put(a: Int)
            }
            class Db(open: Boolean) : Store { // => implement Store
                override fun put(a: Int) {} // => implement Store.put
                fun close() {}
                fun each(times: Int, action: (Int) -> Unit) {}
                companion object {
                    fun open() = Db(true) // => Db
                }
            }
            fun Store.fill() = put(1) // => Store.put
        """,
        "Shop.kt": """
            class Shop(val store: Store, all: List<Db>) {
                val first = all[0]
                val late by lazy { Db.open() } // => Db.kt::Db.Companion.open
                fun close() {}
                fun run(stream: Stream, maybe: Db?, dbs: List<Db>) {
                    store.put(1) // => Db.kt::Store.put
                    first.fill() // => Db.kt::fill
                    late.each(2) { it.close() } // => Db.kt::Db.each
                    maybe?.let { it.close() } // => Db.kt::Db.close
                    late.apply { close() } // => Db.kt::Db.close
                    close() // => Shop.close
                    for (db in dbs) db.close() // => Db.kt::Db.close
                    stream.close()
                    stream.use { store -> store.put(1) }
                }
                fun shadowed(close: () -> Unit) = close()
            }
        """,
    }
    check(project, files)

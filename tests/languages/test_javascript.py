import pytest

from tests.languages.annotated import check, outline


def test_symbols():
    source = """
        const fs = require('fs')
        exports.read = function () {}
        function Shop() {}
        Shop.prototype.open = function () {}
        test('x', () => {
          function* helper() {}
          const options = { skipped() {} }
        })
        module.exports = { close() {}, Shop }
    """
    assert outline("a.cjs", source) == [
        "function read 2/2/2/2",
        "function Shop 3/3/3/3",
        "method Shop.open 4/4/4/4",
        "function helper 6/6/6/6",
        "function close 9/9/9/9",
    ]


def test_commonjs(project):
    files = {
        "named.js": "function a() {}\nmodule.exports = { a, b() {}, c: () => {} }",
        "assigned.js": "exports.d = function () {}\nmodule.exports.e = () => exports.d() // => d",
        "whole.js": "class Shop { open() {} }\nmodule.exports = Shop\nmodule.exports.extra = () => {}",
        "again/index.js": "module.exports = require('../named')",
        "use.js": """
            const { a, b: renamed } = require('./named')
            const assigned = require('./assigned')
            const Shop = require('./whole')
            const c = require('./again').c
            a() // => named.js::a
            renamed() // => named.js::b
            c() // => named.js::c
            assigned.e() // => assigned.js::e
            new Shop().open() // => whole.js::Shop, whole.js::Shop.open
            Shop.extra() // => whole.js::extra
            require('fs').open()
        """,
        "use.mjs": """
            import Shop from './whole.js'
            import named from './named.js'
            new Shop() // => whole.js::Shop
            named.a() // => named.js::a
        """,
    }
    check(project, files)


def test_import_edges(project):
    files = {
        "a.js": "",
        "a.css": "",
        "use.jsx": """
            import './a.css' // => import a.css::
            require('./a') // => import a.js::
            const lazy = () => import('./a.js') // => import a.js::
            require('./missing')
        """,
    }
    check(project, files, kinds=("import",))


def test_members_without_types(project):
    source = """
        function Db() {}
        Db.prototype.save = function () {
          this.flush() // => Db.flush
        }
        Db.prototype.flush = function () {}
        class Shop {
          constructor() {
            this.db = new Db() // => Db
            this.sell = this.sell.bind(this)
          }
          sell() {
            this.db.save() // => Db.save
            this.#log() // => Shop.#log
          }
          #log() {}
        }
        const api = {
          list() {},
          all() { this.list() }, // => api.list
        }
    """
    check(project, {"a.js": source})


@pytest.mark.parametrize("path", ["a.js", "a.ts"])
def test_locals_hide_their_namesakes(project, path):
    source = """
        function run() {}
        function parameter(run, later = run()) { run() }
        function destructured({ a: [run = 1] }, ...rest) { run() }
        function hoisted() { run(); { var run } }
        function blocks(all) {
          { const run = all; run() }
          for (const run of all) run()
          try {} catch (run) { run() }
          all.map(run => run())
          run() // => run
        }
        function nested() {
          run() // => nested.run
          function run() {}
        }
        class Job {
          started = run() // => run
          run() { run() } // => run
        }
    """
    check(project, {path: source})

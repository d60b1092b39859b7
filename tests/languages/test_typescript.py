from tests.languages.annotated import check, extract, outline


def test_symbols():
    source = """
        /** Sells. */
        @Component()
        export abstract class Shop {
          size = 1
          constructor() {}
          @Log
          open(
            now: boolean,
          ) {
            const inner = () => {}
            const local = 1
          }
          close = () => {}
          get name() { return '' }
        }
        export interface Pricer { total(): number; round: () => number; rate: number }
        enum Size { Small }
        type Id = string
        export function parse(a: string): void
        export function parse(a: number): void
        export function parse(a) {
        }
        export const api = {
          list() {},
          limit: 3,
        }
        const { a, b: c } = api
        namespace Geo { export function area() {} }
        export default () => {}
    """
    assert outline("a.ts", source) == [
        "class Shop 1/2/3/15",
        "constructor Shop.constructor 5/5/5/5",
        "method Shop.open 6/6/9/12",
        "function Shop.open.inner 10/10/10/10",
        "method Shop.close 13/13/13/13",
        "property Shop.name 14/14/14/14",
        "interface Pricer 16/16/16/16",
        "method Pricer.total 16/16/16/16",
        "method Pricer.round 16/16/16/16",
        "enum Size 17/17/17/17",
        "type Id 18/18/18/18",
        "function parse 19/19/21/22",
        "variable api 23/23/23/26",
        "method api.list 24/24/24/24",
        "variable a 27/27/27/27",
        "variable c 27/27/27/27",
        "namespace Geo 28/28/28/28",
        "function Geo.area 28/28/28/28",
        "function default 29/29/29/29",
    ]


def test_imports_of_types_are_marked():
    source = """
        import type { A } from 'a'
        import B, { type C, type as D } from 'b'
        export type { E } from 'e'
        import 'f'
    """
    assert extract("a.ts", source).imports == [
        ("a", "A", 1, True),
        ("b", "default", 2, False),
        ("b", "C", 2, True),
        ("b", "type", 2, False),
        ("e", "E", 3, True),
        ("f", "", 4, False),
    ]


def test_exports_and_barrels(project):
    files = {
        "lib/calc.ts": "export function add() {}\nexport default function main() {}\nfunction hidden() {}",
        "lib/geo.tsx": "function area() {}\nexport { area as size }\nexport * from '.'",
        "lib/index.ts": """
            export * from './calc'
            export * as geo from './geo'
            export { default as start } from './calc.js'
            function add() {}
        """,
        "use.ts": """
            import { add, geo, start, hidden } from './lib'
            import main, * as calc from './lib/calc'
            add() // => lib/calc.ts::add
            geo.size() // => lib/geo.tsx::area
            start() // => lib/calc.ts::main
            main() // => lib/calc.ts::main
            calc.add() // => lib/calc.ts::add
            hidden()
            geo.area()
            async function later() {
              const { add: sum } = await import('./lib')
              sum() // => lib/calc.ts::add
            }
        """,
    }
    check(project, files)


def test_import_and_type_edges(project):
    files = {
        "db.ts": "export class Db {}\nexport interface T {}",
        "index.ts": "export * as all from './db' // => import db.ts::",
        "use.ts": """
            import { Db, T } from './db' // => import db.ts::, import db.ts::Db, import db.ts::T
            import { all } from '.' // => import index.ts::, import db.ts::
            import React from 'react'
            function f<T>(a: T): Map<string, Db> {} // => type db.ts::Db
            class Shop { db?: all.Db } // => type db.ts::Db
        """,
    }
    check(project, files, kinds=("import", "type"))


def test_paths_through_extends(project):
    files = {
        "config/base.json": """
            { // "paths": {},
              "compilerOptions": {
                "paths": { "@/*": ["../missing/*", "../src/*"], "@/special/*": ["../other/*"], }, /* a, */
              },
            }
        """,
        "tsconfig.json": '{"extends": "./config/base"}',
        "web/jsconfig.json": '{"references": [{"path": "./app.json"}]}',
        "web/app.json": '{"compilerOptions": {"baseUrl": "code"}}',
        "web/code/tax.ts": "export function rate() {}",
        "web/use.ts": "import { rate } from 'tax'\nrate() // => web/code/tax.ts::rate",
        "src/tax.ts": "export function rate() {}",
        "src/special/tax.ts": "export function rate() {}",
        "other/tax.ts": "export function rate() {}",
        "src/use.ts": """
            import { rate } from '@/tax'
            import { rate as special } from '@/special/tax'
            import { rate as foreign } from 'tax'
            rate() // => src/tax.ts::rate
            special() // => other/tax.ts::rate
            foreign()
        """,
    }
    check(project, files)


def test_workspace_packages(project):
    files = {
        "packages/a/package.json": '{"name": "@acme/a", "main": "dist/main.js"}',
        "packages/a/src/main.ts": "export function a() {}",
        "packages/b/package.json": '{"name": "b", "exports": {"./x/*": {"import": "./parts/*.ts"}}}',
        "packages/b/parts/y.ts": "export function y() {}",
        "packages/b/src/index.ts": "export function b() {}",
        "app/package.json": '{"imports": {"#own": "./own.js"}}',
        "app/own.ts": "export function own() {}",
        "app/use.ts": """
            import { a } from '@acme/a'
            import { b } from 'b'
            import { y } from 'b/x/y'
            import { own } from '#own'
            a() // => packages/a/src/main.ts::a
            b() // => packages/b/src/index.ts::b
            y() // => packages/b/parts/y.ts::y
            own() // => app/own.ts::own
        """,
    }
    check(project, files)


def test_methods_by_the_receivers_type(project):
    files = {
        "db.ts": """
            export interface Store { save(): void }
            export class Db implements Store { // => implement Store
              constructor() {}
              save() {} // => implement Store.save
              get(): this { return this }
              static async open(): Promise<Db> {}
            }
            export type Visitor = (db: Db) => Store
            export const shared = new Db() // => Db
            export const api: Store = { save() {} } // => implement Store.save
        """,
        "shop.ts": """
            import { Db, Store, Visitor, shared, api } from './db'
            class Shop<T extends Store> extends Db { // => inherit db.ts::Db
              all: readonly Db[]
              constructor(private db: Db | null, private bound: T) {
                super() // => db.ts::Db.constructor
              }
              async sell(cache: Map<string, Db>, unknown, visit: Visitor) {
                this.db?.save() // => db.ts::Db.save
                this.bound.save() // => db.ts::Store.save
                super.get().save() // => db.ts::Db.get, db.ts::Db.save
                const opened = await Db.open() // => db.ts::Db.open
                opened.save() // => db.ts::Db.save
                for (const db of this.all) db.save() // => db.ts::Db.save
                ;(unknown as Store).save() // => db.ts::Store.save
                visit(opened).save() // => db.ts::Store.save
                cache.get('')
                unknown.save()
                later(() => this.save()) // => db.ts::Db.save
                later(function () { this.save() })
              }
            }
            const visitor: Visitor = db => db.save() // => db.ts::Db.save
            function make(): Visitor {
              return ({ get }) => get() // => db.ts::Db.get
            }
            shared.save() // => db.ts::Db.save
            api.save() // => db.ts::api.save
        """,
    }
    check(project, files)


def test_a_type_and_a_value_may_share_a_name(project):
    source = """
        function make() {}
        const wrapped = wrap() as typeof make
        interface Thing { use(): void }
        const Thing = wrap()
        function f(thing: Thing) {
          thing.use() // => Thing.use
          new Thing() // => Thing#2
          wrapped() // => wrapped
        }
    """
    check(project, {"a.ts": source})


def test_components_and_decorators_are_calls(project):
    source = """
        function Button() {}
        function div() {}
        const ui = { Button }
        const page = <div>
          <Button>text</Button> // => Button
          <ui.Button /> // => Button
        </div>
        class Shop {
          @div // => div
          open() {}
        }
    """
    check(project, {"a.tsx": source})

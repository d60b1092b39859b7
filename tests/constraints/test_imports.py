"""`forbid_import`, on what imports resolve to."""

import pytest

from tests.constraints.support import lint, rules_page


def chains(project, *rows):
    project.write({"rules.md": rules_page(("architecture:layers", *rows))})
    return [
        " ".join([*(f"{hop.path}:{hop.line}" for hop in each.chain), each.chain[-1].imports])
        for each in lint(project).violations
    ]


@pytest.mark.parametrize(
    "ban", ["app/dto/ -> app/services/", "app.dto → app.services", "'app/dto' => '**/services/*'"]
)
def test_python_in_folders_that_are_no_packages(project, ban):
    code = """
        import app.services.pay as p
        from ..services import pay
        from app.services.pay import charge, refund
        from app import services_extra
        def late():
            from app.services.pay import (
                charge,  # ctx-ignore: architecture:layers
            )
    """
    project.write({"app/dto/a.py": code, "app/services_extra.py": "import app.services.pay\n"})
    project.write({"app/services/pay.py": "def charge(): pass\ndef refund(): pass\n"})
    assert chains(project, f"forbid_import: {ban}") == [
        f"app/dto/a.py:{n} app/services/pay.py" for n in (1, 2, 3)
    ]


def test_typescript_paths_reexports_and_types(project):
    code = """
        import { charge } from '@/services/pay'
        import { refund } from '../index'
        import { harmless } from '../index'
        import type { Receipt } from '../services/pay.js'
        import { type Receipt as R, harmless as h } from '../index'
    """
    project.write(
        {
            "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
            "src/dto/a.ts": code,
            "src/index.ts": "export const harmless = 1\nexport * from './services/pay'\n",
            "src/services/pay.ts": "export function charge() {}\nexport function refund() {}\n"
            "export type Receipt = {}",
        }
    )
    ban = "forbid_import: src/dto/ -> src/services/"
    assert len(chains(project, ban)) == 4
    assert chains(project, ban, "allow_types: true") == [
        "src/dto/a.ts:1 src/services/pay.ts",
        "src/dto/a.ts:2 src/index.ts:2 src/services/pay.ts",
    ]


def test_java_and_go(project):
    project.write(
        {
            "src/main/java/shop/dto/A.java": "package shop.dto;\nimport shop.db.Store;\nclass A { Store s; }",
            "src/main/java/shop/dto/B.java": "package shop.dto;\nclass B {\n  shop.db.Store s;\n}",
            "src/main/java/shop/db/Store.java": "package shop.db;\npublic class Store {}",
            "go.mod": "module example.com/m\n",
            "dto/a.go": 'package dto\nimport "example.com/m/db"\nvar s db.Store',
            "db/store.go": "package db\ntype Store struct{}",
            "db/more.go": "package db\n",
        }
    )
    found = chains(project, "forbid_import: shop.dto -> shop.db", "forbid_import: dto -> db")
    assert [chain.split()[0] for chain in found] == ["dto/a.go:2", "src/main/java/shop/dto/A.java:2"]


def test_third_party_modules(project):
    project.write(
        {
            "src/a.py": "import requests.adapters\nimport requests_mock\nfrom os import path\nimport os\n",
            "src/b.ts": "import fs from 'node:fs'\nimport '@aws/s3/x'\nimport './fs'\nimport 'lodash.get'\n",
        }
    )
    found = chains(project, "forbid_import: src/ -> requests, os.path, fs, @aws/*")
    assert found == [
        "src/a.py:1 requests.adapters",
        "src/a.py:3 os",
        "src/b.ts:1 node:fs",
        "src/b.ts:2 @aws/s3/x",
    ]


def test_chains_are_the_shortest_and_survive_cycles(project):
    project.write(
        {
            "dto/a.py": "import util.far\nimport util.clean\n",
            "util/far.py": "import util.loop\nimport util.near\n",
            "util/loop.py": "import util.far\n",
            "util/near.py": "import db.store\n",
            "util/clean.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import db.store\n",
            "db/store.py": "",
        }
    )
    ban = "forbid_import: dto/ -> db/"
    assert not chains(project, ban)
    assert chains(project, ban, "transitive: true", "allow_types: yes") == [
        "dto/a.py:1 util/far.py:2 util/near.py:1 db/store.py"
    ]
    assert (
        "dto/a.py:1 -> util/far.py:2 -> util/near.py:1 -> db/store.py" in lint(project).violations[0].message
    )


def test_a_ban_holds_wherever_it_is_written(project):
    block = "def f():\n    # @constraint architecture:x\n    #   forbid_import: dto/ -> db/\n    pass\n"
    project.write({"other.py": block, "dto/a.py": "import db.store\n", "db/store.py": ""})
    assert [each.path for each in lint(project).violations] == ["dto/a.py"]

"""Linting what a commit would hold, by hand and from the hooks."""

import pytest

from ctxgit.errors import CtxError
from tests.constraints.support import NO_PRINT, broken, lint, rules_page
from tests.hooks.conftest import either_git, no_worker_left, old_git  # noqa: F401
from tests.hooks.support import contents, write_hook

BAD, GOOD = "print(1)\n", "x = 1\n"


def found_in(project, **options):
    return [path for path, _, _ in broken(project, **options)]


def test_the_staged_bytes_are_judged_even_before_the_first_commit(project):
    project.write({"rules.md": NO_PRINT, "a.py": BAD, "b.py": GOOD, "gone.py": BAD})
    project.git("add", "-A")
    project.write({"a.py": GOOD, "b.py": BAD, "untracked.py": BAD, "intended.py": BAD})
    project.git("add", "-N", "intended.py")
    (project.root / "gone.py").unlink()
    before = project.git("status", "--porcelain")
    assert found_in(project, staged=True) == ["a.py", "gone.py"]
    assert project.git("status", "--porcelain") == before
    with pytest.raises(CtxError, match="--fix"):
        lint(project, staged=True, fix=True)


def test_rules_settings_and_baseline_are_the_staged_ones(project):
    project.commit({"rules.md": NO_PRINT, "old.py": BAD})
    project.write({"a.py": BAD})
    project.git("add", "a.py")
    lint(project, update_baseline=True)
    project.git("update-index", "--assume-unchanged", "rules.md")
    project.write({"rules.md": "", ".ctx.toml": 'exclude = ["a.py"]'})
    assert found_in(project, staged=True) == ["a.py"]
    project.git("add", ".ctx-baseline.json")
    assert not found_in(project, staged=True)


@pytest.mark.parametrize(
    "rules", [{"rules.md": NO_PRINT}, {".ctx.toml": '[constraints."syntax:x"]\nforbid = "print"'}]
)
def test_a_new_rule_checks_all_that_it_covers_and_an_old_one_does_not(project, rules):
    project.commit({"old.py": BAD})
    project.write(rules)
    project.git("add", "-A")
    ((name, text),) = rules.items()
    assert found_in(project, staged=True) == ["old.py"]
    assert (len(broken(project, name)), len(broken(project, name, affected=True))) == (0, 1)
    project.commit()
    project.write({name: f"\n\n# More\n{text}"})
    project.git("add", "-A")
    assert not found_in(project, staged=True)


@pytest.mark.parametrize(
    ("transitive", "helper"),
    [("true", "import db.store\ndef f(): pass\n"), ("false", "from db.store import f\n")],
)
def test_a_change_can_break_a_ban_in_a_file_that_it_leaves_alone(project, transitive, helper):
    rules = rules_page(("architecture:x", "forbid_import: dto/ -> db/", f"transitive: {transitive}"))
    files = {
        "dto/a.py": "from helper import f\n",
        "dto/old.py": "import db.store\n",
        "helper.py": "def f(): pass",
    }
    project.commit({"rules.md": rules, "db/store.py": "def f(): pass\n", **files})
    project.write({"helper.py": helper})
    assert not found_in(project, staged=True)
    project.git("add", "-A")
    assert found_in(project, staged=True) == ["dto/a.py"]


@pytest.mark.usefixtures("either_git")
def test_init_lint_guards_each_way_of_committing(project):
    project.commit({"rules.md": NO_PRINT, "a.py": GOOD, "b.py": GOOD})
    hooks = project.root / ".git" / "hooks"
    write_hook(hooks / "pre-commit", "#!/bin/sh\ntest ! -e refuse\n")
    before = contents(hooks)
    project.ctx("init", "--lint")

    project.write({"a.py": BAD, "b.py": "x = 2\n"})
    for way in (["-a"], ["a.py"]):
        assert "a.py:1:1: [syntax:no-print]" in project.run("git", "commit", "-m", "x", *way, status=1).stderr
    project.git("add", "a.py")
    project.write({"refuse": ""})
    project.git("commit", "-qm", "x", "b.py", status=1)
    (project.root / "refuse").unlink()
    assert project.run("git", "commit", "-qm", "x", "b.py").stderr == ""

    project.ctx("uninstall")
    project.git("commit", "-qm", "x")
    assert contents(hooks) == before


@pytest.mark.usefixtures("old_git")
def test_the_line_for_shared_hooks_guards_too(project):
    project.commit({"rules.md": NO_PRINT})
    project.git("config", "core.hooksPath", "shared")
    advice = project.ctx("init", "--lint").stdout
    line = next(line.split(":  ")[1] for line in advice.splitlines() if "shared/pre-commit:" in line)
    write_hook(project.root / "shared" / "pre-commit", f"#!/bin/sh\n{line}\n")
    project.write({"a.py": BAD})
    project.git("add", "a.py")
    project.git("commit", "-qm", "x", status=1)
    project.ctx("uninstall")
    project.git("commit", "-qm", "x")

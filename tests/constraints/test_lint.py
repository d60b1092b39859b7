"""Patterns, scopes, exceptions, fixes, the baseline and the output formats."""

import json

import pytest

from ctxgit.errors import CtxError
from tests.constraints.support import NO_PRINT, broken, lint, places, rules_page


def test_comments_and_documents_are_not_code(project):
    code = '''
        """Never print(this)."""
        text = "é # not a comment"; print(text)  # print(twice)
    '''
    project.write({"rules.md": NO_PRINT + "Don't print(x).", "a.py": code})
    assert [each[:3] for each in lint(project).violations] == [("a.py", 2, 29)]


def test_a_comment_hides_no_match_and_makes_none(project):
    rules = rules_page(("syntax:eval", r"forbid: eval\s*\("), ("syntax:space", "forbid: [ ]+$"))
    project.write({"rules.md": rules, "a.js": "eval /* ok */ (x) // fine\nlet y \n"})
    assert broken(project) == [("a.js", 1, "syntax:eval"), ("a.js", 2, "syntax:space")]


@pytest.mark.parametrize(
    "pattern",
    [
        "(?i)PRINT",
        "echo|print",
        "prints?",
        "(deprecated_)?print",
        r"\x70rint",
        "[(p]rint",
        "(?<!debugger)pr",
        "z{0}p",
    ],
)
def test_no_file_is_passed_over_for_lacking_a_word_that_a_match_can_do_without(project, pattern):
    project.write({"rules.md": rules_page(("syntax:x", f"forbid: {pattern}")), "a.py": "print(1)\n"})
    assert broken(project) == [("a.py", 1, "syntax:x")]


def test_rules_on_one_definition(project):
    code = r"""
        import audit

        # @constraint business:audited
        #   require: audit\.log\(
        #   forbid: float\(
        def pay(amount):
            # audit.log(amount)
            return float(amount)

        def show(amount):
            audit.log(float(amount))
    """
    project.write({"a.py": code})
    assert broken(project) == [("a.py", 6, "business:audited"), ("a.py", 8, "business:audited")]


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        ("src", "src/a.py src/b.ts src/deep/c.py"),
        (r".\src\deep", "src/deep/c.py"),
        ("src/*.py", "src/a.py"),
        ("src/**/*.{py,md}", "src/a.py src/deep/c.py src/notes.md"),
        ("*.ts", "app/[id]/e.ts src/b.ts"),
        ("app/[id]/", "app/[id]/e.ts"),
        ("src/, lib/, !*.py", "src/b.ts"),
        ("vendor/", "vendor/f.py"),
    ],
)
def test_scopes(project, scope, expected):
    paths = "src/a.py src/b.ts src/deep/c.py src/notes.md lib/src/d.py app/[id]/e.ts vendor/f.py"
    project.write(dict.fromkeys(paths.split(), "bad\n"))
    project.write({"rules.py": f"# @constraint syntax:x\n#   forbid: bad\n#   scope: {scope}\nbad\n"})
    assert [path for path, _, _ in broken(project)] == expected.split()


def test_require_asks_only_of_files_with_code(project):
    files = {"a.py": "x = 1\n", "b.py": "VERSION = 1\n", "__init__.py": "", "c.json": "{}", ".gitignore": "x"}
    project.write({"rules.md": rules_page(("syntax:x", "require: VERSION")), **files})
    assert broken(project) == [("a.py", 1, "syntax:x")]


def test_vendored_and_excluded_blocks_are_inert(project):
    project.write({"vendor/r.md": NO_PRINT, "old/r.md": NO_PRINT, ".ctx.toml": 'exclude = ["old/"]'})
    project.write({"a.py": "print(1)\n"})
    assert lint(project).rules == 0


def test_exceptions(project):
    code = """
        print(1)  # CTX-IGNORE：Syntax:No-Print, as agreed
        print("ctx-ignore: syntax:no-print")
        print(3)  # ctx-ignore: syntax:no-prnt
        x = 4  # ctx-ignore: syntax:no-print
    """
    project.write({"rules.md": NO_PRINT, "a.py": code})
    result = lint(project)
    assert [each.line for each in result.violations] == [2, 3]
    assert [each.line for each in result.warnings] == [3, 4]
    assert "did you mean syntax:no-print?" in result.warnings[0].message


def test_what_does_nothing_is_warned_about_and_passes(project):
    rules = rules_page(
        ("syntax:a", "forbid: x", "scope: nowhere/"),
        ("architecture:b", "forbid_import: nowhere/ -> requests"),
        ("architecture:c", "forbid_import: src/ -> src/nowhere"),
        ("business:d", "source: rules.md#nowhere"),
        ("syntax:e", "forbid: x", "severity: warning"),
    )
    project.write({"rules.md": rules, "src/a.py": "x = 1\n", ".ctx.toml": 'always = ["nowhere.md"]'})
    result = lint(project)
    assert [each.rule[-1] for each in result.warnings] == list("sabcd")
    assert places(result.violations) == [("src/a.py", 1, "syntax:e")]
    assert not result.failed


def test_a_runaway_pattern_is_stopped_and_the_others_still_run(project, monkeypatch):
    monkeypatch.setattr("ctxgit.constraints.matching.SECONDS_PER_FILE", 0.05)
    rules = rules_page(("syntax:slow", "forbid: (a|aa)+$")) + NO_PRINT
    project.write({"rules.md": rules, "a.py": f"print({'a' * 80})\n"})
    assert broken(project) == [("a.py", 1, "syntax:no-print"), ("rules.md", 3, "syntax:slow")]


def test_paths(project):
    project.write({"rules.md": NO_PRINT, "a.py": "print(1)", "src/b.py": "print(1)", "logo.png": b"\0"})
    assert broken(project, "src", "logo.png") == [("src/b.py", 1, "syntax:no-print")]
    assert project.ctx("lint", "b.py", cwd="src", status=1).stdout.startswith("src/b.py:1:1: ")
    with pytest.raises(CtxError, match=r"did you mean src/b\.py"):
        lint(project, "b.py")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_fix_changes_no_other_byte(project, encoding):
    text = "# 订单 print(0)\r\nprint(1)\nprint(2)  # ctx-ignore: syntax:x\r\ny = '取消'; print(3)"
    rules = rules_page(("syntax:x", r"forbid: print\((\d)\)", "fix: log($1)"))
    project.write({"rules.md": rules, "a.py": text.encode(encoding)})
    result = lint(project, fix=True)
    assert (result.fixed, result.violations) == (2, [])
    fixed = text.replace("print(1)", "log(1)").replace("print(3)", "log(3)")
    assert (project.root / "a.py").read_bytes() == fixed.encode(encoding)


@pytest.mark.parametrize("name", ["a.py", "a.ts"])
def test_a_fix_that_breaks_the_file_is_not_kept(project, name):
    project.write(
        {"rules.md": rules_page(("syntax:x", r"forbid: print\(", "fix: log((")), name: "print(1)\n"}
    )
    assert broken(project, fix=True) == [(name, 1, "syntax:x")]
    assert (project.root / name).read_text() == "print(1)\n"


def test_only_what_is_beyond_the_baseline_fails(project):
    project.commit(
        {"rules.md": NO_PRINT, "a.py": "print(1)\nx = 1\nprint(1)\nprint(2)\n", "b.py": "print(3)"}
    )
    assert lint(project, update_baseline=True).baselined == 4
    project.write({"a.py": "print(1)\ny = 0\nz = 0\nprint(1)\nx = 1\nprint(1)\nif x:\n    print(2)\n"})
    assert [each.line for each in lint(project).violations] in ([1], [4])

    project.write({"a.py": "print(1)\nx = 1\nprint(1)\n"})
    assert "1 of its violations no longer occur" in lint(project).warnings[0].message
    lint(project, "a.py", update_baseline=True)
    saved = json.loads((project.root / ".ctx-baseline.json").read_text())
    assert saved == {"syntax:no-print": {"a.py": {"print(1)": 2}, "b.py": {"print(3)": 1}}}
    assert lint(project)[:2] == ([], [])


@pytest.mark.parametrize("text", ["<<<<<<< HEAD", "[]", '{"a": {"b": {"c": "1"}}}'])
def test_a_broken_baseline_is_named_and_can_be_written_anew(project, text):
    project.write({"rules.md": NO_PRINT, ".ctx-baseline.json": text})
    with pytest.raises(CtxError, match="--update-baseline"):
        lint(project)
    assert not lint(project, update_baseline=True).failed


def test_a_baseline_is_not_written_through_a_link(project, tmp_path):
    (project.root / ".ctx-baseline.json").symlink_to(tmp_path / "outside")
    with pytest.raises(CtxError, match="symbolic link"):
        lint(project, update_baseline=True)
    assert not (tmp_path / "outside").exists()


def test_formats_mask_and_escape(project):
    secret = "AKIA" + "Q7RZ4T2WXK9BV3ND"
    rules = rules_page(("syntax:x", r"forbid: print\(", f"because: 100% \x1b[2J {secret}"))
    project.write({"rules.md": rules, "a b,c.py": f"x = 1; print('{secret}')\n"})
    out = {
        f: project.ctx("lint", "--format", f, status=1).stdout for f in ("text", "json", "sarif", "github")
    }
    assert out["text"].startswith("a b,c.py:1:8: [syntax:x] forbids print\\(; because: 100% ␛[2J [masked")
    assert out["github"].startswith("::error file=a b%2Cc.py,line=1,col=8,title=syntax%3Ax::forbids print")
    assert json.loads(out["json"])["violations"][0].keys() >= {"path", "line", "rule", "message"}
    (run,) = json.loads(out["sarif"])["runs"]
    (result,) = run["results"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "syntax:x"
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startColumn"]) == ("a%20b%2Cc.py", 8)
    lint(project, update_baseline=True)
    for text in (*out.values(), (project.root / ".ctx-baseline.json").read_text()):
        assert secret not in text
        assert "\x1b" not in text

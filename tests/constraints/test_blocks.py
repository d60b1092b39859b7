"""Reading blocks: in each comment style, as people type them, and not where they are only mentioned."""

import pytest

from ctxgit.index.facts import Facts, parse_file
from tests.constraints.support import broken, lint, rules_page


def blocks(path, text):
    return Facts(parse_file(path, text.encode()).__getitem__).marks().blocks


def said(path, text):
    return [(block.header, [entry[:2] for entry in block.entries]) for block in blocks(path, text)]


ROWS = ("@constraint syntax:x", "  forbid: a:b", "  because: why")


def each_line(mark, end=""):
    return "".join(f"{mark} {row}{end}\n" for row in ROWS)


def within(opening, closing, margin=""):
    return f"{opening}\n{each_line(margin)}{closing}\n"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        *(
            (f"a.{ending}", each_line("//"))
            for ending in ("ts", "tsx", "js", "go", "java", "rs", "c", "kt", "cs")
        ),
        *(
            (f"a.{ending}", within("/*", "*/"))
            for ending in ("ts", "go", "java", "cpp", "sql", "css", "swift")
        ),
        *((name, each_line("#")) for name in ("a.py", "a.rb", "a.yml", "a.toml", "a.sh", "Dockerfile")),
        ("A.java", within("/**", " */", " *") + "class A {}"),
        ("a.rs", each_line("///") + "fn main() {}"),
        ("a.rb", within("=begin", "=end")),
        ("a.php", "<?php\n" + each_line("#")),
        ("a.py", within('"""', '"""')),
        ("a.py", "def f():\n    '''@constraint syntax:x\n    forbid: a:b\n    because: why'''\n"),
        ("a.py", within('"""Summary.\n', '\nArgs:\n    source: a file\n"""')),
        ("a.go", "// @constraint syntax:x\n//\n//\tforbid: a:b\n//\tbecause: why\n"),
        ("a.ts", each_line("//") + "// Returns the total: never less.\n"),
        ("a.ts", "/* @constraint syntax:x\n * forbid: a:b\n * because: why */\n"),
        ("a.ts", "// @constraint syntax:x forbid: a:b\n//   because: why\n"),
        ("a.tsx", "const a = <p>\n" + each_line("{/*", " */}") + "</p>\n"),
        ("a.xml", "<a>\n" + within("<!--", "-->") + "</a>"),
        ("a.xml", each_line("<!--", " -->")),
        ("a.vue", "<script>\n" + each_line("//") + "</script>\n<template><p>it's</p></template>\n"),
        ("a.yml", "steps:\n  - run: |\n      make\n" + each_line("    #") + "    name: x\n"),
        ("a.sql", each_line("--")),
        ("a.properties", each_line("#")),
        ("run", "#!/bin/sh\n" + each_line("#")),
        ("a.md", within("```constraint", "```")),
        ("a.md", "~~~ Constraint\nsyntax:x\nforbid: a:b\nbecause: why\n~~~\n"),
        ("a.md", "1. Rules\n\n" + within("    ```constraint", "    ```", "   ")),
        ("a.md", within("<!--", "-->")),
    ],
)
def test_comment_styles(path, text):
    assert said(path, text) == [("syntax:x", [("forbid", "a:b"), ("because", "why")])]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'text = """\n' + each_line("#") + '"""\n'),
        ("a.py", 'run("# @constraint syntax:x")\n'),
        ("a.ts", "const text = `\n" + each_line("//") + "`\n"),
        ("a.go", "package a\nvar text = `\n" + each_line("//") + "`\n"),
        ("A.java", "@Constraint(validatedBy = V.class)\n@interface A {}\n"),
        ("A.java", "/**\n * @Constraint(validatedBy = V.class)\n * @constraint must be positive\n */\n"),
        ("a.ts", "// Write a @constraint syntax:x block.\n// @constraint blocks are read here.\n"),
        ("a.yml", "text: |\n" + each_line("  #")),
        ("a.toml", "text = '''\n" + each_line("#") + "'''\n"),
        ("a.sh", "cat <<EOF\n" + each_line("#") + "EOF\n"),
        ("a.sql", "select '\n" + each_line("--") + "';\n"),
        ("a.xml", "<a><![CDATA[" + within("<!--", "-->") + "]]></a>"),
        ("a.md", "```ts\n" + each_line("//") + "```\n" + each_line("#")),
        ("a.md", "````markdown\n" + within("```constraint", "```") + within("<!--", "-->") + "````\n"),
        ("a.txt", each_line("#")),
    ],
)
def test_mentions_are_no_blocks(path, text):
    assert not blocks(path, text)


@pytest.mark.parametrize(
    "data",
    [
        b"# @CONSTRAINT Syntax:Logging\n#   FORBID: print\\(\n#   Because: it leaks\n",
        b"#\t@constraint\tsyntax:logging \r\n#\t\tforbid:\tprint\\(  \r\n#\t\tbecause: it leaks\r\n",
        b"#@constraint: syntax : logging\n# forbid : 'print\\('\n# because: \"it leaks\"\n",
        b"# @constraint syntax:logging\n#   - forbid: `print\\(`\n#   - because: it\n#       leaks\n",
        "# @constraint syntax：logging\n#\u3000forbid：print\\(\n#\u3000because：“it leaks”\n".encode("gbk"),
        "# @constraint syntax:logging\n#   forbid: print\\(\n#   because: it leaks\n".encode("utf-16"),
    ],
)
def test_as_people_type_them(project, data):
    code = "print(1)\n".encode("utf-16-le" if data.startswith(b"\xff") else "ascii")
    project.write({"a.py": data + code})
    (violation,) = lint(project).violations
    assert violation[3:7] == ("syntax:logging", "forbids print\\(", "error", "it leaks")


def test_which_definition_a_block_belongs_to():
    text = '''\
#!/usr/bin/env python
# @constraint business:top
def first(): pass

# @constraint business:above
#   rule: x
# A remark.
@decorated
def second():
    # @constraint business:inside
    pass

# @constraint business:apart

class Shop:
    """
    @constraint business:docstring
    """
    def open(self): pass

    # @constraint business:method
    def close(self): pass
'''
    owners = [(block.header.partition(":")[2], block.definition) for block in blocks("a.py", text)]
    assert dict(owners) == {
        "top": "",
        "above": "second",
        "inside": "second",
        "apart": "",
        "docstring": "Shop",
        "method": "Shop.close",
    }


@pytest.mark.parametrize(
    ("rows", "line", "advice"),
    [
        (("syntx:a", "forbid: x"), 2, "did you mean syntax?"),
        (("syntax", "forbid: x"), 2, "must be KIND:NAME"),
        (("syntax:a", "forbd: x"), 3, "did you mean forbid?"),
        (("syntax:a", "forbid x"), 3, "is not `key: value`"),
        (("syntax:a", "because: why", "forbid: print("), 4, "not a valid regular expression"),
        (("syntax:a", "forbid: ((a{9999}){9999}){9999}"), 3, "too large"),
        (("syntax:a", "forbid:"), 3, "has no value"),
        (("syntax:a", "forbid: x", r"fix: \2"), 4, "not a valid replacement"),
        (("syntax:a", "rule: x", "fix: y"), 4, "nothing to replace"),
        (("syntax:a", "forbid: x", "severity: low"), 4, "error or warning"),
        (("architecture:a", "forbid_import: a/ b/"), 3, "one arrow"),
        (("architecture:a", "forbid_import: a -> b", "transitive: maybe"), 4, "true or false"),
        (("business:a", "because: why"), 2, "states no rule"),
    ],
)
def test_a_malformed_block_is_a_violation_and_no_rule(project, rows, line, advice):
    project.write({"rules.md": rules_page(rows), "a.py": "x = 1\n"})
    (violation,) = lint(project).violations
    assert (violation.path, violation.line) == ("rules.md", line)
    assert advice in violation.message


@pytest.mark.parametrize(
    ("name", "table"), [(".ctx.toml", "constraints"), ("pyproject.toml", "tool.ctx.constraints")]
)
def test_rules_in_the_settings(project, name, table):
    settings = f"""
        # @constraint syntax:comment
        #   forbid: FIXME

        [{table}."syntax:table"]
        forbid = ["TODO", '"quoted"']

        [{table}."syntax:typo"]
        forbdi = "x"
    """
    project.write({name: settings, "a.py": 'TODO = quoted\nFIXME = "quoted"\n'})
    assert set(broken(project)) == {
        (name, 7, "syntax:typo"),
        ("a.py", 1, "syntax:table"),
        ("a.py", 2, "syntax:comment"),
        ("a.py", 2, "syntax:table"),
    }


@pytest.mark.parametrize(
    "text", ['constraints = ["x"]', '[constraints."syntax:a"]\nforbid = 3', 'always = "a.md"']
)
def test_bad_settings_get_one_line(project, text):
    project.write({".ctx.toml": text})
    assert project.ctx("lint", status=2).stderr.count("\n") == 1


def test_the_same_bytes_in_another_kind_of_file_are_read_anew(project):
    project.write({"a.txt": "# @constraint syntax:x\n#   forbid: key\nkey: 1\n"})
    assert not broken(project)
    (project.root / "a.txt").rename(project.root / "a.yml")
    assert broken(project) == [("a.yml", 3, "syntax:x")]

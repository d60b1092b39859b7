import pytest

from tests.languages.annotated import extract


def hashes(path, text):
    symbol = extract(path, text).symbols[0]
    return symbol.signature_hash, symbol.tree_hash


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (
            "a.py",
            "def f(a,b): return g(a,b)",
            "def renamed(\n  a,\n  b,  # why\n):\n  # how\n  return g(a, \\\n b,)\n",
        ),
        ("a.py", "def f(): return 'it\\'s' + r'''a'''", 'def f(): return "it\'s" + r"""a"""'),
        ("a.py", "def f():\n  a = b + c; return a", "def f():\n  a = (\n    b + c\n  )\n  return (a)"),
        (
            "a.py",
            "def f():\n  '''One\n  two'''\n  if a: b",
            'def f():\n    """One\n    two"""\n    if (a):\n      b',
        ),
        (
            "a.ts",
            "function f(a: A | B) { g('a'); h(); }",
            'function f(\n a:\n | A\n | B,\n) {\n g("a") // x\n h()\n}',
        ),
        ("a.py", "def f():\n  assert a, b\n  return a, b", "def f():\n  assert a, (b)\n  return (a, b,)"),
        ("a.py", "def f():\n  from a import b\n  c: D", "def f():\n  from a import (b,)\n  c: (D)"),
        ("a.js", "function f() {\n  ;[a] = b\n}", "function f() {\n  [a] = b;\n}"),
        ("a.ts", "const f = a => `${a+1}`;", "const f = (a) => (\n  `${ a + 1 }`\n)"),
        ("a.jsx", "function f() { return <A b='c'/> }", 'function f() {\n return (\n <A b="c" />\n );\n}'),
        (
            "A.java",
            "class A { int f() { a(); return 1; } }",
            "class A {\n /** x */\n int f()\n {\n a();\n return 1;\n }\n}",
        ),
        ("a.go", "func f(a int) { g(a); h() }", "func f(\n\ta int,\n) {\n\tg(a) // x\n\th()\n}\n"),
    ],
)
def test_layout_changes_no_hash(path, before, after):
    assert hashes(path, before) == hashes(path, after)


@pytest.mark.parametrize(
    ("path", "template", "before", "after"),
    [
        ("a.py", "def f():\n  if a:\n    b\n%s", "  c", "    c"),
        ("a.py", "def f():\n  for a in b:\n    if a:\n      c\n%s", "  else: d", "    else: d"),
        ("a.py", "def f(): return %s", "'a b'", "'ab'"),
        ("a.py", "def f(): return %s", "'a\\n'", "'an'"),
        ("a.py", "def f(): return %s", "'a\"'", '"a\'"'),
        ("a.py", "def f(): return %s", "'# a'", "'# b'"),
        ("a.py", "def f(): return %s", "'(a,)'", "'(a)'"),
        ("a.py", "def f(): return g(%s)", "(a,)", "(a)"),
        ("a.py", "def f(): return %s", "not a", "nota"),
        ("a.py", "def f(): return %s", "(a + b) * c", "a + b * c"),
        ("a.js", "function f() { return%sa }", " ", "\n"),
        ("a.js", "function f() { for (%s) {} }", "a;;", ";a;"),
        ("a.js", "function f() { return %s }", "/a b/", "/a  b/"),
        ("a.ts", "function f() { return %s }", "`a ${b}`", "`a${b}`"),
        ("A.java", "class A { void f() { if (a)%s b(); } }", "", ";"),
        ("A.java", "class A { void f() { g(%s); } }", "'a'", '"a"'),
        ("a.go", "func f() { g(%s) }", "`a b`", "`a  b`"),
    ],
)
def test_a_change_of_meaning_in_a_body_changes_only_the_tree_hash(path, template, before, after):
    (old_signature, old_tree), (new_signature, new_tree) = (
        hashes(path, template % code) for code in (before, after)
    )
    assert old_signature == new_signature
    assert old_tree != new_tree


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "def f(a): ...", "def f(a=1): ..."),
        ("a.py", "def f(a): ...", "@cache\ndef f(a): ..."),
        ("a.ts", "function f() {}", "export function f() {}"),
        ("A.java", "class A {}", "class A extends B {}"),
        ("a.go", "func f() {}", "func f() error {}"),
    ],
)
def test_a_changed_signature_changes_both_hashes(path, before, after):
    assert all(old != new for old, new in zip(hashes(path, before), hashes(path, after), strict=True))


def test_a_new_method_changes_no_hash_of_the_first():
    one = "class A:\n    def first(self):\n        pass\n"
    before, after = (extract("a.py", text).symbols[1] for text in (one, one + "    def second(self): pass\n"))
    assert before == after

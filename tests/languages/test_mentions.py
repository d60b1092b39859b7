"""Uses that are no calls."""

import pytest

from tests.languages.annotated import check

SOURCES = {
    "python": {
        "m.py": "import re\nLIMIT = 1\nWORD = re.compile('')\nclass Size:\n  SMALL = 1\ndef work(): ...\n",
        "a.py": """
            import m
            from m import LIMIT, WORD, Size, work
            class Shop(Size):
                def sell(self, size: Size, most=LIMIT):  # => use m.py::LIMIT
                    later(work, self.sell)  # => use m.py::work, use Shop.sell
                    if size == m.Size.SMALL:  # => use m.py::Size
                        WORD.match("a work b")  # => use m.py::WORD
                    work(LIMIT=1)  # not work either
                def hidden(self, work):
                    LIMIT, other = 1, 2
                    return [work, LIMIT, self.size]
        """,
    },
    "typescript": {
        "m.ts": "export const LIMIT = 1\nexport enum Size { SMALL }\nexport function work() {}",
        "a.ts": """
            import { LIMIT, Size, work } from './m'
            export { work }
            function sell(size: Size) {
              later(work, { LIMIT }) // => use m.ts::work, use m.ts::LIMIT
              switch (size) { case Size.SMALL: } // => use m.ts::Size
              work({ LIMIT: 1 }, thing.work, ' work ')
            }
            const hidden = (work: Size) => later(work)
        """,
    },
    "java": {
        "Size.java": "enum Size { SMALL; static void pick() {} }",
        "A.java": """
            class A {
              void sell(Size size) {
                later(Size.SMALL); // => use Size.java::Size
                Size.pick();
              }
            }
        """,
    },
    "go": {
        "m.go": "package p\nconst limit = 1\nfunc work() {}\n",
        "a.go": """
            package p
            func sell() {
                later(work, limit) // => use m.go::work, use m.go::limit
                later(Options{limit: 1})
                work, err := open()
                later(work)
            }
        """,
    },
}


@pytest.mark.parametrize("files", SOURCES.values(), ids=SOURCES)
def test_functions_constants_and_classes_as_values(project, files):
    check(project, files, kinds=["use"])

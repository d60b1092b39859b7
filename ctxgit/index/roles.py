"""What a file is for, judged by its path. A role changes how a file ranks; it never hides one."""

import re
from functools import cache

SOURCE, TEST, DOC, VENDORED = "source", "test", "doc", "vendored"

_PATTERNS = {
    VENDORED: r"""(^|/)(_?vendor(ed)?|third_?party|node_modules|bower_components)/
        | [.-]min\.\w+$ | \.(map|lock|snap|svg|po|pot|sum)$ | -lock\.(json|yaml)$""",
    TEST: r"""(^|/)(tests?|__tests?__|testdata|e2e|[\w-]+-tests?)/ | ^(testing|spec)/
        | (^|/)(test_[^/]*|conftest\.py|tests\.py)$ | ([._-](test|spec|test-d)|[a-z0-9]Tests?)\.\w+$""",
    DOC: r"""^(docs?|documents?|documentation|examples?|changelogs?)/ | \.(md|mdx|rst|adoc|txt)$
        | (^|/)(LICEN[CS]E|COPYING|AUTHORS|CHANGES|CHANGELOG|NEWS|README|\.mailmap)$""",
}


@cache
def _compiled() -> dict[str, re.Pattern[str]]:
    return {role: re.compile(pattern, re.VERBOSE) for role, pattern in _PATTERNS.items()}


def role_of(path: str) -> str:
    return next((role for role, pattern in _compiled().items() if pattern.search(path)), SOURCE)

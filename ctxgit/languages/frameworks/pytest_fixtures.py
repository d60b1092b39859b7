"""A test or a fixture, to the fixtures that it asks for by name."""

import posixpath
import re
from collections.abc import Sequence

from tree_sitter import Node

from ctxgit.languages.base import Evaluator, Linked
from ctxgit.languages.extractor import Extractor
from ctxgit.languages.offers import offered, word
from ctxgit.languages.scopes import LOCAL, Definition
from ctxgit.model import CALL, CLASS, FUNCTION, NAME, Chain, Meaning, Meanings

_FIXTURES = "pytest fixtures"
_FIXTURE = re.compile(r"(?:pytest\w*\.)?fixture\b")
_RENAMED = re.compile(r"""\bname\s*=\s*["'](\w+)""")
_USES = re.compile(r"[\w.]*\busefixtures\(")
_PARAMETRIZED = re.compile(r"""[\w.]*\bparametrize\(\s*(?:argnames\s*=\s*)?("[^"]*"|'[^']*'|[(\[][^)\]]*)""")
_TEST_FILE = re.compile(r"(?:^|/)(?:test_[^/]*|[^/]*_test|conftest)\.py$")


class Fixtures:
    """Reads one file's definitions, in order."""

    def __init__(self, reader: Extractor) -> None:
        self._reader = reader
        self._supplied: dict[Definition | None, set[str]] = {}  # by `parametrize`, and so no fixtures
        self._user: Definition | None = None

    def read(self, definition: Definition, decorators: Sequence[Node]) -> None:
        reader, parent = self._reader, definition.parent
        is_user = definition.name.startswith("test")
        supplied = self._supplied.get(parent, set())
        for decorator in decorators:
            text = reader.text(decorator)
            if _FIXTURE.match(text) and (parent is None or parent.kind == "class"):
                is_user, renamed = True, _RENAMED.search(text)
                name = renamed[1] if renamed else definition.name
                reader.offer(_FIXTURES, name, decorator, definition.chain, parent.chain if parent else ())
            elif (listed := _PARAMETRIZED.match(text)) and "indirect" not in text:
                supplied = supplied.union(re.findall(r"\w+", listed[1]))
            elif _USES.match(text):
                for name in re.findall(r"""["'](\w+)["']""", text):
                    self._request(definition, name, decorator)
        if supplied:
            self._supplied[definition] = supplied
        self._user = definition if is_user and (parent is None or parent.kind == "class") else None

    def parameter(self, name: str, node: Node) -> Chain:
        """What the last definition is given for a parameter that has no default, if that is a fixture."""
        user = self._user
        if user is None or user is not self._reader.scope.owner or name in self._supplied.get(user, ()):
            return ()
        return (*self._request(user, name, node), CALL)

    def _request(self, user: Definition, name: str, node: Node) -> Chain:
        around = user if user.kind == "class" else user.parent
        # A fixture that asks for its own name means the one that it overrides.
        overriding = user.chain if user.name == name else ()
        chains = word(name), around.chain if around else (), (LOCAL, name), overriding
        chain = self._reader.found_by("pytest_fixtures.fixture", node, *chains)
        self._reader.use("fixture", chain, node)
        return chain


def fixture(evaluator: Evaluator, path: str, name: Chain, around: Chain, bound: Chain, own: Chain) -> Linked:
    """From the nearest of: the class, the module, the conftest.py files above it, and any plugin."""
    skipped = evaluator.values(path, own)
    offers = [
        (function, owner)
        for function, owner in evaluator.once(_fixtures_named, name[1])
        if function not in skipped
    ]
    if not offers:
        return Linked()
    for ancestor in (a for value in evaluator.values(path, around) for a in evaluator.lineage(value)):
        if found := [f for f, owner in offers if owner == Meaning(CLASS, ancestor.path, ancestor.name)]:
            return Linked((found[-1],))
    functions = [function for function, owner in offers if owner is None]
    visible = evaluator.values(path, bound)
    folder = path
    while not (found := [f for f in functions if f.path == path or f in visible]) and folder:
        folder = posixpath.dirname(folder)
        path = posixpath.join(folder, "conftest.py")
        visible = evaluator.values(path, (NAME, name[1]))
    if found:
        return Linked((found[-1],))
    # Settings and entry points decide which plugins are loaded.
    plugins: Meanings = tuple(f for f in functions if not _TEST_FILE.search(f.path))
    return Linked(plugins if len(plugins) == 1 else (), certain=False)


def _fixtures_named(evaluator: Evaluator, name: str) -> tuple[tuple[Meaning, Meaning | None], ...]:
    return tuple(
        (Meaning(FUNCTION, path, function[1]), Meaning(CLASS, path, owner[1]) if owner else None)
        for path, (function, owner) in offered(evaluator, _FIXTURES, name)
    )

"""Python's expressions as chains."""

from tree_sitter import Node

from ctxgit.languages.extractor import Extractor, children, first_child
from ctxgit.languages.python_types import annotated
from ctxgit.languages.scopes import LOCAL, MAX_CHAIN
from ctxgit.model import CALL, EACH, ELEMENT, MANY, SUPER, TUPLE, Chain

_MAX_BRANCHING = 3
_SAME_ITEMS = frozenset({"list", "tuple", "set", "sorted", "reversed", "iter"})
_KNOWN_CALLS = _SAME_ITEMS | {"cast", "TypeVar", "enumerate", "next", "super"}


class PythonExpressions(Extractor):
    def chain(self, node: Node | None, depth: int = 0) -> Chain:
        steps: list[str] = []
        for _ in range(MAX_CHAIN):
            if node is None:
                break
            kind = node.type
            if kind == "identifier":
                return (LOCAL, self.text(node), *reversed(steps))
            if kind == "attribute":
                steps.append(self.text(node.child(node.child_count - 1)))
                node = node.child(0)
            elif kind == "call":
                call, node = node, node.child(0)
                if node.end_byte - node.start_byte < 15 and depth < _MAX_BRANCHING:
                    name = self.text(node).removeprefix("typing.")
                    if name in _KNOWN_CALLS and (root := self._result(name, call, depth + 1)):
                        return (*root, *reversed(steps))
                steps.append(CALL)
            elif kind == "subscript":
                if node.child(2).type != "slice":
                    steps.append(ELEMENT)
                node = node.child(0)
            elif kind in ("await", "parenthesized_expression", "list_splat"):
                node = first_child(node)
            elif kind == "assignment":
                node = node.child_by_field_name("right")
            elif kind in ("boolean_operator", "conditional_expression") and depth < _MAX_BRANCHING:
                parts = children(node)
                root = self.branches([self.chain(part, depth + 1) for part in (parts[0], parts[-1])], node)
                return root and (*root, *reversed(steps))
            else:
                break
        return ()

    def _result(self, function: str, call: Node, depth: int) -> Chain:
        """Of the built-in functions that pass on a type."""
        if function == "super":
            scope = self.scope.enclosing("class")
            return (*scope.owner.chain, SUPER) if scope and scope.owner else ()
        arguments = children(call.child_by_field_name("arguments"))
        if function == "TypeVar":
            bounds = (part for part in arguments if self.text(part).startswith("bound"))
            return next((annotated(self, bound.child_by_field_name("value")) for bound in bounds), ())
        if function == "cast":
            return annotated(self, arguments[0]) if len(arguments) == 2 else ()
        items = self.chain(arguments[0], depth) if arguments else ()
        if not items:
            return ()
        each = (*items, EACH)
        if function == "enumerate":
            return (*self.built(TUPLE, [(), each], call), MANY)
        return each if function == "next" else (*each, MANY)

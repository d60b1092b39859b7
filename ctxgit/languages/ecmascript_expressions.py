"""JavaScript's and TypeScript's expressions as chains."""

from tree_sitter import Node

from ctxgit.languages.extractor import Extractor, children, first_child
from ctxgit.languages.javascript_modules import WHOLE
from ctxgit.languages.scopes import LOCAL, MAX_CHAIN
from ctxgit.model import CALL, ELEMENT, INSTANCE, MODULE, Chain

_WRAPPERS = frozenset({"parenthesized_expression", "non_null_expression", "satisfies_expression"})
_TRANSPARENT = _WRAPPERS | {"await_expression", "instantiation_expression", "spread_element"}
_CASTS = frozenset({"as_expression", "type_assertion"})
_SIMPLE_NAMES = ("identifier", "shorthand_property_identifier", "this", "super")
_MAX_BRANCHING = 4


class EcmaScriptExpressions(Extractor):
    def stated(self, annotation: Node | None, depth: int = 0) -> Chain:
        """What a value of this type is."""
        return ()

    def constructed(self, creation: Node) -> Chain:
        """What `new` makes, where its type arguments say so."""
        return ()

    def chain(self, node: Node | None, depth: int = 0) -> Chain:
        steps: list[str] = []
        for _ in range(MAX_CHAIN):
            if node is None:
                break
            kind = node.type
            if kind in _SIMPLE_NAMES:
                return (LOCAL, self.text(node), *reversed(steps))
            if kind == "member_expression":
                steps.append(self.text(node.child(node.child_count - 1)))
            elif kind == "call_expression":
                if module := self.loaded_module(node):
                    return (MODULE, module, WHOLE, *reversed(steps))
                steps.append(CALL)
            elif kind == "new_expression":
                if root := self.constructed(node):
                    return (*root, *reversed(steps))
                steps.append(INSTANCE)
            elif kind == "subscript_expression":
                steps.append(ELEMENT)
            elif kind not in _TRANSPARENT:
                root = self._compound(node, kind, depth + 1) if depth < _MAX_BRANCHING else ()
                return root and (*root, *reversed(steps))
            node = first_child(node)
        return ()

    def _compound(self, node: Node, kind: str, depth: int) -> Chain:
        if kind in _CASTS:
            stated = node.child(node.child_count - 1 if kind == "as_expression" else 0)
            if self.text(stated) == f"typeof {self.text(node.child(0))}":
                return self.chain(node.child(0), depth)
            return self.stated(stated)
        if kind == "array":
            first = first_child(node)
            return self.chain(first, depth) if first and first.type == "spread_element" else ()
        if kind == "ternary_expression":
            options = children(node)[1:]
        elif kind == "assignment_expression":
            options = children(node)
        elif kind == "binary_expression" and (operator := node.child(1).type) in ("||", "??", "&&"):
            options = children(node)[operator == "&&" :]
        else:
            return ()
        return self.branches([self.chain(option, depth) for option in options], node)

    def loaded_module(self, call: Node) -> str:
        """What a `require(...)` or `import(...)` names."""
        is_load = self.source.startswith((b"require(", b"import("), call.start_byte)
        if is_load and call.child(0).type in ("identifier", "import"):
            argument = first_child(call.child_by_field_name("arguments"))
            if argument and argument.type == "string":
                return self.text(argument)[1:-1]
        return ""


def unwrapped(node: Node | None) -> Node | None:
    """Without parentheses and casts."""
    while node and (node.type in _WRAPPERS or node.type == "as_expression"):
        node = first_child(node)
    return node

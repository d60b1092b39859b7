"""Go's expressions and types as chains."""

from tree_sitter import Node

from ctxgit.languages.extractor import Extractor, children, first_child
from ctxgit.languages.nesting import OF
from ctxgit.languages.scopes import LOCAL, MAX_CHAIN
from ctxgit.model import CALL, CALLABLE, ELEMENT, INSTANCE, MANY, Chain

COLLECTIONS = {
    "slice_type": "element",
    "array_type": "element",
    "map_type": "value",
    "channel_type": "value",
}
_MAX_DEPTH = 6  # of types within types
_BUILT_IN = frozenset({"string", "bool", "int", "int64", "byte", "float64", "error", "any"})


class GoExpressions(Extractor):
    def chain(self, node: Node | None) -> Chain:
        steps: list[str] = []
        for _ in range(MAX_CHAIN):
            if node is None:
                break
            kind = node.type
            if kind == "identifier":
                return (LOCAL, self.text(node), *reversed(steps))
            if kind == "selector_expression":
                steps.append(self.text(node.child_by_field_name("field")))
            elif kind == "index_expression":
                steps.append(ELEMENT)
            elif kind == "call_expression" and not self._allocates(node.child(0)):
                steps.append(CALL)
            elif kind == "unary_expression" and node.child(0).type == "<-":
                steps.append(ELEMENT)
            elif kind not in ("parenthesized_expression", "unary_expression", "slice_expression"):
                root = self._constructed(node)
                return root and (*root, *reversed(steps))
            node = first_child(node)
        return ()

    def _allocates(self, callee: Node) -> bool:
        return callee.type == "identifier" and self.text(callee) in ("new", "make")

    def _constructed(self, node: Node) -> Chain:
        if node.type == "call_expression":
            return self.instance(first_child(node.child_by_field_name("arguments")))
        named = self.named(stated := node.child_by_field_name("type"))
        if named and node.type == "type_conversion_expression":  # or a generic call, which parses alike
            return (*named, CALL)
        return self.instance(stated)

    def named(self, node: Node | None) -> Chain:
        node = bare_type(node)
        if node is None or node.type not in ("type_identifier", "qualified_type"):
            return ()
        name = self.text(node)
        return () if name in _BUILT_IN else (LOCAL, *name.split("."))

    def instance(self, stated: Node | None, depth: int = 0) -> Chain:
        while stated and stated.type in ("pointer_type", "parenthesized_type", "type_elem"):
            stated = first_child(stated)
        if stated is None or depth > _MAX_DEPTH:
            return ()
        if stated.type in COLLECTIONS:
            element = self.instance(stated.child_by_field_name(COLLECTIONS[stated.type]), depth + 1)
            return element and (*element, MANY)
        if stated.type == "function_type":
            return self.built(CALLABLE, [self.instance(r, depth + 1) for r in results(stated)[:1]], stated)
        named = self.named(stated)
        if named and stated.type == "generic_type":
            given = children(stated.child_by_field_name("type_arguments"))
            named += (self.nest(OF, [self.instance(part, depth + 1) for part in given], stated),)
        return named and (*named, INSTANCE)


def results(function: Node) -> list[Node]:
    result = function.child_by_field_name("result")
    if result is None or result.type != "parameter_list":
        return [result] if result else []
    return [
        part.child_by_field_name("type") or part
        for part in children(result)
        for _ in names_in(part) or [part]
    ]


def names_in(node: Node) -> list[Node]:
    return [name for name in node.children_by_field_name("name") if name.is_named]


def bare_type(node: Node | None) -> Node | None:
    """Without pointers, parentheses and type arguments."""
    while node and node.type in ("pointer_type", "parenthesized_type", "generic_type"):
        node = first_child(node)
    return node

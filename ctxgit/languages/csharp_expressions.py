"""C#'s names, types and expressions.

A type is bound as Name`N, by its number of type parameters, and a field or property as `Name/`, so that it
can have its own type's name.
"""

from tree_sitter import Node

from ctxgit.languages.base import OWN
from ctxgit.languages.extractor import children, first_child
from ctxgit.languages.namespaces import (
    CONSTRUCTOR,
    UNKNOWN,
    Link,
    Namespaced,
    child_of,
    extended,
    field,
    through,
)
from ctxgit.languages.scopes import LOCAL, MAX_CHAIN
from ctxgit.model import CALL, ELEMENT, INSTANCE, MANY, MODULE, SUPER, Chain

_WRAPPED_TYPES = ("nullable_type", "ref_type", "scoped_type", "pointer_type")
_AWAITED = frozenset({"Task", "ValueTask", "Nullable"})
_COLLECTIONS = frozenset(
    {"List", "IList", "IReadOnlyList", "ICollection", "IReadOnlyCollection", "IEnumerable", "HashSet", "ISet"}
)
_WRAPPERS = ("parenthesized_expression", "postfix_unary_expression")


class CSharpExpressions(Namespaced):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._conditions: dict[int, Node] = {}  # the id of the `.b` in `a?.b` -> a

    def type_step(self, name: Node | None) -> str:
        if name and name.type == "generic_name":
            return f"{self.text(name.child(0))}`{max(1, len(children(name.child(1))))}"
        return f"{self.text(name)}`0"

    def _value_step(self, name: Node | None) -> str:
        return self.type_step(name) if name and name.type == "generic_name" else f"{self.text(name)}/"

    def link(self, node: Node) -> Link:
        kind = node.type
        if kind in ("identifier", "generic_name"):
            return None, self.named(self.text(node), self._value_step(node))
        if kind in ("this", "base"):
            return None, self.this(INSTANCE if kind == "this" else SUPER)
        if kind in ("member_access_expression", "member_binding_expression"):
            return through(self._receiver(node), self._value_step(field(node, "name")))
        if kind == "invocation_expression":
            return self._invocation(node)
        if kind == "conditional_access_expression":
            self.on_conditional(node)
            return through(node.child(node.child_count - 1))
        if kind in ("element_access_expression", "await_expression"):  # a task is read as a collection of one
            return through(node.child(0 if kind.startswith("element") else 1), ELEMENT)
        if kind in ("object_creation_expression", "cast_expression", "as_expression"):
            return None, self.instance(field(node, "type") or field(node, "right"))
        if kind == "alias_qualified_name":
            return None, (MODULE, OWN, self._value_step(field(node, "name")))
        return through(first_child(node)) if kind in _WRAPPERS else UNKNOWN

    def _receiver(self, access: Node) -> Node | None:
        return field(access, "expression") or self._conditions.get(access.id)

    def _invocation(self, node: Node) -> Link:
        callee = node.child(0)
        if callee.type == "conditional_access_expression":
            self.on_conditional(callee)
            callee = callee.child(callee.child_count - 1)
        name = field(callee, "name") or callee
        if name.type not in ("identifier", "generic_name"):
            return UNKNOWN
        bare = self.text(name.child(0) if name.type == "generic_name" else name)
        step = f"{bare}/{_arity(node)}"
        if name == callee:
            return None, (*self.named(bare, step), CALL)
        return through(self._receiver(callee), *(() if bare == "ConfigureAwait" else (step, CALL)))

    def on_conditional(self, node: Node) -> None:
        binding: Node | None = node.child(node.child_count - 1)
        for _ in range(MAX_CHAIN):
            if binding and binding.type != "member_binding_expression":
                binding = first_child(binding)
        if binding:
            self._conditions[binding.id] = node.child(0)

    def type_named(self, node: Node | None) -> Chain:
        steps: list[str] = []
        while node and node.type == "qualified_name" and len(steps) < MAX_CHAIN:
            steps.insert(0, self.type_step(field(node, "name")))
            node = field(node, "qualifier")
        if node and node.type == "alias_qualified_name":
            return (MODULE, OWN, self.type_step(field(node, "name")), *steps)
        if node is None or node.type not in ("identifier", "generic_name"):
            return ()
        return (*self.named(self.type_step(node)), *steps)

    def instance(self, stated: Node | None) -> Chain:
        steps: Chain = (INSTANCE,)
        while stated and len(steps) < 3:
            if stated.type in _WRAPPED_TYPES or stated.type == "array_type":
                steps += (MANY,) if stated.type == "array_type" else ()
                stated = field(stated, "type")
            elif stated.type == "generic_name" and self.text(stated.child(0)) in _AWAITED | _COLLECTIONS:
                stated, steps = first_child(stated.child(1)), (*steps, MANY)
            else:
                return extended(self.type_named(stated), *steps)
        return ()

    def note_type(self, stated: Node | None) -> Chain:
        """Notes the use of a type, and returns what a value of it is."""
        named = stated
        while named and (named.type in _WRAPPED_TYPES or named.type == "array_type"):
            named = field(named, "type")
        if named:
            self.use("type", self.type_named(named), named)
        return self.instance(stated)

    def on_typed(self, node: Node) -> None:
        self.note_type(field(node, "type"))

    def on_type_arguments(self, node: Node) -> None:
        for argument in children(node):
            self.note_type(argument)

    def on_call(self, node: Node) -> None:
        name = field(node.child(0), "name") or node
        if self.text(name if name != node else None) != "ConfigureAwait":
            self.use("call", self.chain(node)[:-1], name)

    def on_delegation(self, node: Node) -> None:
        owner = self.this(SUPER if child_of(node, "base") else INSTANCE)
        self.use("call", extended(owner, f"{CONSTRUCTOR}/{_arity(node)}"), node)

    def on_new(self, node: Node) -> None:
        self.use("call", self.type_named(field(node, "type")), node)

    def on_attribute(self, node: Node) -> None:
        if (chain := self.type_named(field(node, "name"))) and chain[0] != LOCAL:
            name = chain[-1].partition("`")[0].removesuffix("Attribute")
            self.use("call", (*chain[:-1], f"{name}Attribute`0"), node)


def _arity(call: Node) -> int:
    return len(children(child_of(call, "argument_list")))

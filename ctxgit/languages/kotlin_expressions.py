"""Kotlin's names, types and expressions."""

from tree_sitter import Node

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
from ctxgit.languages.scopes import LOCAL
from ctxgit.model import (
    CALL,
    CLASS,
    ELEMENT,
    INSTANCE,
    MANY,
    MODULE,
    SUPER,
    Chain,
    bases_key,
)

TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type")
_COLLECTIONS = frozenset(
    {"List", "MutableList", "Set", "MutableSet", "Collection", "Iterable", "Array", "Sequence"}
)
_BUILT_IN = frozenset({"String", "Int", "Long", "Boolean", "Double", "Unit", "Any"})
OF_CLASS = "<class>"  # from an instance to its class
TYPE = "type "  # begins the name of a type parameter or a local class
PARAMETER = "parameter "  # and that of a primary constructor's, which methods don't see
# What the standard library's functions hand to their lambda, as steps from their receiver.
_AS_THIS = ("apply", "run")
_AS_IT = dict.fromkeys(("let", "also", "takeIf"), ()) | dict.fromkeys(
    ("forEach", "map", "flatMap", "mapNotNull", "filter", "any", "all", "none", "find"), (ELEMENT,)
)


class KotlinExpressions(Namespaced):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.imported: dict[str, Chain] = {}
        self.given: dict[int, tuple[str, Chain]] = {}  # a lambda's id -> `this` or `it`, and what that is
        self._lambdas = 0

    def named(self, name: str, step: str = "") -> Chain:
        in_initializer = self.scope.owner is not None and self.scope.owner.root == CLASS
        if in_initializer and not step and not self.is_local(name) and self.is_local(PARAMETER + name):
            return (LOCAL, PARAMETER + name)
        return super().named(name, step)

    def link(self, node: Node) -> Link:
        kind = node.type
        if kind == "identifier":
            return None, self.named(self.text(node))
        if kind in ("this_expression", "super_expression"):
            is_plain = not node.named_child_count
            return None, self.this(INSTANCE if kind == "this_expression" else SUPER) if is_plain else ()
        if kind == "navigation_expression":
            is_reference = child_of(node, "::") is not None
            return UNKNOWN if is_reference else through(node.child(0), self._last_text(node))
        if kind == "call_expression":
            return self._call(node)
        if kind == "infix_expression":
            return through(node.child(0), f"{self.text(node.child(1))}/1", CALL)
        if kind == "as_expression":
            return None, self.instance(field(node, "right"))
        if kind == "index_expression":
            return through(node.child(0), ELEMENT)
        if kind == "binary_expression":
            return through(node.child(0) if self.text(field(node, "operator")) == "?:" else None)
        # The grammar reads `!a.b()` as `(!a).b()`.
        if kind == "unary_expression":
            return through(field(node, "argument"))
        return through(first_child(node)) if kind == "parenthesized_expression" else UNKNOWN

    def _last_text(self, node: Node) -> str:
        return self.text(node.child(node.child_count - 1))

    def _callee(self, call: Node) -> tuple[Node, int]:
        """And the number of arguments. A lambda after the parentheses parses as a second call."""
        callee, arguments = call.child(0), child_of(call, "value_arguments")
        count = len(children(arguments)) + (child_of(call, "annotated_lambda") is not None)
        if (
            arguments is None
            and callee.type == "call_expression"
            and not child_of(callee, "annotated_lambda")
        ):
            self.claim(callee)
            return callee.child(0), count + len(children(child_of(callee, "value_arguments")))
        return callee, count

    def _call(self, node: Node) -> Link:
        callee, count = self._callee(node)
        if callee.type == "unary_expression":
            callee = field(callee, "argument") or callee
        if callee.type not in ("identifier", "navigation_expression"):
            return UNKNOWN
        name = self.text(callee) if callee.type == "identifier" else self._last_text(callee)
        step = name if name[:1].isupper() else f"{name}/{count}"
        if callee.type != "identifier":
            return through(callee.child(0), *(() if name in ("apply", "also") else (step, CALL)))
        if (imported := self.imported.get(name)) and step not in self.file_scope.names:
            self.declare_global(step, (*imported[:-1], f"{imported[-1]}/{count}"))
        return None, (*self.named(TYPE + name if self.is_local(TYPE + name) else name, step), CALL)

    def type_named(self, node: Node | None) -> Chain:
        names = [self.text(part) for part in children(node) if part.type == "identifier"]
        if node is None or node.type != "user_type" or not names or names[0] in _BUILT_IN:
            return ()
        package, members = split_package(names)
        if package and members and names[0].islower():
            return (MODULE, package, *members)
        return (*self.named(TYPE + names[0], names[0]), *names[1:])

    def instance(self, stated: Node | None) -> Chain:
        stated = unwrapped(stated)
        if self.text(first_child(stated)) in _COLLECTIONS:
            element = child_of(first_child(child_of(stated, "type_arguments")), *TYPES)
            return extended(self.type_named(unwrapped(element)), INSTANCE, MANY)
        return extended(self.type_named(stated), INSTANCE)

    def unnamed_context(self, outer: str, base: Chain) -> str:
        self._lambdas += 1
        return self.new_context(outer, str(self._lambdas), base=base)

    def enter_receiver(self, node: Node, receiver: Chain) -> None:
        """Inside an extension or a scope function, the receiver's members come first."""
        context, owner = self.context, extended(receiver, OF_CLASS)
        context_id = self.unnamed_context(context.id, ())
        self.declare(bases_key(context_id), self.value(owner, node), self.file_scope)
        self.enter(node, "function")
        self.contexts[self.scope] = context._replace(id=context_id, owner=receiver)

    def on_call(self, node: Node) -> None:
        if not self.claim(node):
            return
        callee = self._callee(node)[0] if node.type == "call_expression" else node
        is_member = callee.type == "navigation_expression"
        name = (
            self._last_text(callee)
            if is_member
            else self.text(callee if callee.type == "identifier" else None)
        )
        if literal := child_of(child_of(node, "annotated_lambda"), "lambda_literal"):
            if is_member and name in _AS_THIS:
                self.given[literal.id] = ("this", self.chain(callee.child(0)))
            elif is_member and name in _AS_IT:
                self.given[literal.id] = ("it", extended(self.chain(callee.child(0)), *_AS_IT[name]))
            elif name == "with":
                argument = first_child(first_child(child_of(node.child(0), "value_arguments")))
                self.given[literal.id] = ("this", self.chain(argument))
        if name not in ("apply", "also") and (chain := self.chain(node))[-1:] == (CALL,):
            self.use("call", chain[:-1], callee.child(callee.child_count - 1) if is_member else node)

    def on_delegation(self, node: Node) -> None:
        owner = self.this(SUPER if child_of(node, "super") else INSTANCE)
        self.use(
            "call", extended(owner, f"{CONSTRUCTOR}/{len(children(child_of(node, 'value_arguments')))}"), node
        )

    def on_annotation(self, node: Node) -> None:
        if named := child_of(child_of(node, "constructor_invocation") or node, "user_type"):
            self.claim(named)
            self.use("call", self.type_named(named), named)

    def on_type(self, node: Node) -> None:
        if self.claim(node):
            self.use("type", self.type_named(node), node)


def split_package(names: list[str]) -> tuple[str, list[str]]:
    """Only convention tells a package from a class around a nested one."""
    count = next((index for index, name in enumerate(names) if name[:1].isupper()), len(names))
    return ".".join(names[:count]), names[count:]


def unwrapped(stated: Node | None) -> Node | None:
    return child_of(stated, "user_type") if stated and stated.type == "nullable_type" else stated

"""Java's expressions and types as chains."""

import re
from functools import lru_cache

from tree_sitter import Node

from ctxgit.languages.extractor import Extractor, children, first_child
from ctxgit.languages.nesting import ARGUMENTS, OF
from ctxgit.languages.scopes import LOCAL, MAX_CHAIN, Scope
from ctxgit.model import BUILT_IN, CALL, EACH, ELEMENT, INSTANCE, MANY, MODULE, SUPER, TEXT, TUPLE, Chain

TYPE_ARGUMENTS = re.compile(r"<.*>|\s|@[\w.]+", re.DOTALL)


def built_in(name: str) -> Chain:
    return (BUILT_IN, name, INSTANCE)


STRING = built_in("String")

# Most of the type names in a project are these, so looking them up would be most of the work.
COMMON_TYPES = frozenset({"String", "Object", "Integer", "Long", "Boolean", "Double"})
_PRIMITIVES = frozenset({"integral_type", "floating_point_type", "boolean_type"})
_LITERALS = {
    "string_literal": STRING,
    "character_literal": built_in("char_"),
    "null_literal": built_in("null_"),
    **dict.fromkeys(("true", "false", "instanceof_expression"), built_in("boolean_")),
    "method_reference": built_in("lambda_"),
}
_OF_EVERY_OBJECT = {"toString/0": STRING, "getClass/0": built_in("Class"), "hashCode/0": built_in("int_")}
_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||", "!"})
_MAX_DEPTH = 6  # of calls within arguments, and of types within types
_LONGEST_TEXT = 200


class JavaExpressions(Extractor):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.static_imports: dict[str, list[Chain]] = {}
        self.anonymous: dict[Scope, Chain] = {}  # a class without a name -> its base
        self._callees: dict[int, Chain] = {}  # a call's node id -> the steps to its method

    def chain(self, node: Node | None, depth: int = 0) -> Chain:
        steps: list[str] = []
        for _ in range(MAX_CHAIN):
            if node is None:
                break
            kind = node.type
            if kind == "identifier":
                return _named([self.text(node), *reversed(steps)]) if steps else (LOCAL, self.text(node))
            if kind == "method_invocation":
                method = self._callees.get(node.id) or self._method_steps(node, depth)
                if depth and method[0] in _OF_EVERY_OBJECT:
                    return (*_OF_EVERY_OBJECT[method[0]], *reversed(steps))
                steps += (CALL, *reversed(method))
                node = node.child_by_field_name("object")
                if node is None:
                    self._import_overload(method[0])
                    return (LOCAL, *reversed(steps))
            elif kind == "field_access":
                field = self.text(node.child_by_field_name("field"))
                steps.append(INSTANCE if field == "this" else field)
                node = node.child(0)
            elif kind == "array_access":
                steps.append(ELEMENT)
                node = node.child(0)
            elif kind in ("parenthesized_expression", "assignment_expression", "update_expression"):
                node = first_child(node)
            else:
                root = _LITERALS.get(kind) or self._compound(node, kind, depth + 1)
                return root and (*root, *reversed(steps))
        return ()

    def _compound(self, node: Node, kind: str, depth: int) -> Chain:
        if kind in ("this", "super"):
            return self.this(INSTANCE if kind == "this" else SUPER)
        if kind in ("object_creation_expression", "cast_expression"):
            return self.instance(node.child_by_field_name("type"))
        if kind == "array_creation_expression":
            element = self.instance(node.child_by_field_name("type"))
            return element and (*element, MANY)
        if kind == "lambda_expression":  # with a place for its result and for each parameter
            count = 1 if node.child(0).type == "identifier" else len(children(node.child(0)))
            return (*built_in("lambda_"), self.nest(OF, [()] * (count + 1), node))
        if kind == "class_literal":
            return (*built_in("Class"), self.nest(OF, [self.instance(node.child(0))], node))
        if kind.endswith("integer_literal"):
            return built_in("long_" if self.text(node)[-1] in "lL" else "int_")
        if kind.endswith("point_literal"):
            return built_in("float_" if self.text(node)[-1] in "fF" else "double_")
        if depth > _MAX_DEPTH:
            return ()
        if kind == "ternary_expression":
            options = [part for part in children(node)[1:] if part.type != "null_literal"]
            return self.either([self.chain(option, depth) for option in options], node)
        if kind not in ("binary_expression", "unary_expression"):
            return ()
        if self.text(node.child_by_field_name("operator")) in _TESTS:
            return built_in("boolean_")
        operands = children(node)
        if any(operand.type == "string_literal" for operand in operands):
            return STRING
        return self.built(TUPLE, [self.chain(operand, depth) for operand in operands], node)

    def _method_steps(self, call: Node, depth: int) -> Chain:
        steps = self.overload(self.text(call.child_by_field_name("name")), call, depth)
        if depth < _MAX_DEPTH - 1:
            self._callees[call.id] = steps
        return steps

    def overload(self, name: str, call: Node, depth: int = 0) -> Chain:
        """The steps to the method of this name that a call's arguments select."""
        arguments = children(call.child_by_field_name("arguments"))
        if not arguments:
            return (f"{name}/0",)
        given = [self.chain(argument, depth + 1) if depth < _MAX_DEPTH else () for argument in arguments]
        return (f"{name}/{len(arguments)}", self.nest(ARGUMENTS, given, call))

    def _import_overload(self, step: str) -> None:
        """A static import brings in every overload of a name: bind those that are called."""
        owners = self.static_imports.get(step.partition("/")[0])
        if owners and step not in self.file_scope.names:
            for owner in owners:
                self.declare_global(step, (*owner, step))

    def constant(self, node: Node | None, depth: int = 0) -> Chain:
        """An expression that may be a constant string. Such a string has its parts as type arguments."""
        if node is None or depth > _MAX_DEPTH:
            return ()
        if node.type == "string_literal":
            text = self.text(node).strip('"')
            return (*STRING, self.nest(OF, [(TEXT, text)], node)) if len(text) < _LONGEST_TEXT else ()
        if node.type == "binary_expression":
            return (*STRING, self.nest(OF, [self.constant(part, depth + 1) for part in children(node)], node))
        return self.chain(node)

    def class_named(self, node: Node | None) -> Chain:
        """Without its type arguments."""
        if node is None or not node.type.endswith(("identifier", "generic_type")):
            return ()
        named = _class_spelled(self.text(node))
        return (
            (LOCAL, named[1])
            if named and named[0] == BUILT_IN and named[1] in self.file_scope.names
            else named
        )

    def class_of(self, node: Node, depth: int = 0) -> Chain:
        named = self.class_named(node)
        if named and node.type == "generic_type" and depth < _MAX_DEPTH:
            given = [self.instance(part, depth + 1) for part in children(node.child(node.child_count - 1))]
            return (*named, self.nest(OF, given, node)) if any(given) else named
        return named

    def instance(self, stated: Node | None, depth: int = 0) -> Chain:
        if stated is None:
            return ()
        kind = stated.type
        if kind == "type_identifier":
            named = self.class_named(stated)
            return named and (*named, INSTANCE)
        if kind in _PRIMITIVES:
            return built_in(f"{self.text(stated)}_")
        if kind == "array_type":
            element = self.instance(stated.child(0), depth + 1)
            return element and (*element, *[MANY] * self.text(stated.child(1)).count("["))
        if kind in ("wildcard", "annotated_type"):
            parts = children(stated)
            return self.instance(parts[-1], depth + 1) if parts and depth < _MAX_DEPTH else ()
        named = self.class_of(stated, depth)
        return named and (*named, INSTANCE)

    def each(self, items: Node | None) -> Chain:
        chain = self.chain(items)
        return chain and (*chain, EACH)

    def this(self, step: str = INSTANCE) -> Chain:
        scope: Scope | None = self.scope
        while scope and scope.kind != "class" and scope not in self.anonymous:
            scope = scope.parent
        if scope is None or scope.owner is None:
            return ()
        return self.anonymous.get(scope, (*scope.owner.chain, step))


@lru_cache(4096)
def _class_spelled(text: str) -> Chain:
    name = TYPE_ARGUMENTS.sub("", text)
    return (BUILT_IN, name) if name in COMMON_TYPES else () if name == "var" else _named(name.split("."))


def _named(names: list[str]) -> Chain:
    """A dotted name, which may begin with a package: `com.acme.Shop.open`."""
    if len(names) > 2 and names[0].islower():
        for count, name in enumerate(names):
            if not name.isidentifier():
                break
            if not name.islower():
                if count > 1 and name[0].isupper() and not name.isupper():
                    return (MODULE, ".".join(names[:count]), *names[count:])
                break
    return (LOCAL, *names)

"""Expressions, functions, classes and variables, as JavaScript and TypeScript share them."""

from functools import partial
from typing import ClassVar, NamedTuple

from tree_sitter import Node

from ctxgit.languages.ecmascript_expressions import EcmaScriptExpressions, unwrapped
from ctxgit.languages.extractor import children, first_child
from ctxgit.languages.mentions import mention_pattern
from ctxgit.languages.scopes import LOCAL, MAX_CHAIN, Definition, Scope, ScopeRules
from ctxgit.model import (
    CALL,
    CALLABLE,
    ELEMENT,
    INSTANCE,
    MODULE,
    SUPER,
    UNTYPED,
    Chain,
    item_key,
    parameter_key,
)

FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
_METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
# Methods of arrays, sets and maps whose callback takes an element first.
_VISITORS = frozenset({"forEach", "map", "flatMap", "filter", "find", "findIndex", "some", "every", "sort"})


class Naming(NamedTuple):
    """How the code around a function, class or value makes a symbol of it."""

    name: Node
    whole: Node  # its last node too
    first: Node | None = None


class EcmaScript(EcmaScriptExpressions):
    """`this` and `super` are declared like any other name, so that arrow functions inherit them."""

    scope_rules = ScopeRules(bare_members="nowhere", hoisting=True)
    mention_pattern = mention_pattern(rb"[ (\[{!.](?<!new )(?<![^.]\.)", rb"|\??:|<|!\(|\?\.\(|`")
    receiver = b"this"
    unstated: ClassVar[Chain] = (UNTYPED, "")  # what a parameter without a type is
    query = """
        [(function_declaration) (generator_function_declaration) (class_declaration)
         (lexical_declaration) (variable_declaration)] @declaration
        [(arrow_function) (function_expression) (generator_function) (method_definition)] @function
        (class) @class
        [(statement_block) (switch_body) (for_statement)] @block
        (for_in_statement) @loop
        (catch_clause) @catch
        [(call_expression) (new_expression)] @call
        (decorator) @decorator
        (return_statement) @return
        (comment) @comment
        (string) @string
        [(template_string) (regex)] @verbatim
        (template_substitution) @code
        (statement_block) @shape
        (empty_statement) @empty
        (for_statement) @header
    """

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._overload: tuple[Scope, str, int] | None = None  # the last symbol, if it had no body
        self._expected: dict[int, Chain] = {}  # a function's node id -> the type that its context states

    def on_declaration(self, node: Node) -> None:
        if self.claim(node):
            self.read_declaration(node, node)

    def read_declaration(self, node: Node, whole: Node) -> list[str]:
        """Returns the names that it declares. `whole` includes an `export` before it."""
        name, outer = node.child_by_field_name("name"), self.scope
        if name is None:
            return self._read_variables(node, whole)
        self.claim(name)
        definition = self.define_declared(node, Naming(name, whole))
        self.declare(definition.name, self.value(definition.chain, name, hoisted=True), outer)
        return [definition.name]

    def define_declared(self, node: Node, naming: Naming) -> Definition:
        if "class" in node.type:
            return self._define_class(node, naming)
        return self.define_function(node, naming, "function")

    def define_value(self, value: Node | None, naming: Naming, stated: Chain = ()) -> Definition:
        """A function or class if the value is one, or else a variable."""
        inner = unwrapped(value)
        if inner and (inner.type in FUNCTIONS or inner.type == "class"):
            self.claim(inner)
            self._expected[inner.id] = stated
            definition = self.define_declared(inner, naming)
            if own_name := inner.child_by_field_name("name"):
                self.declare(self.text(own_name), self.value(definition.chain, own_name, hoisted=True))
            return definition
        is_object = inner is not None and inner.type == "object"
        held = self.value(stated or self.chain(value), naming.name, typed=bool(stated))
        scope_kind = "class" if is_object else ""
        definition = self.define(naming.whole, naming.name, "variable", value, scope_kind=scope_kind)
        definition.values.append(held)
        if is_object:
            self.read_members(inner, definition.chain, stated and held.chain)
        return definition

    def _read_variables(self, node: Node, whole: Node) -> list[str]:
        declarators = [child for child in node.named_children if child.type == "variable_declarator"]
        is_var = node.type == "variable_declaration"
        home = (self.scope.enclosing("function", "namespace", "file") if is_var else None) or self.scope
        for declarator in declarators:
            extent = whole if len(declarators) == 1 else declarator
            self.defer(declarator, partial(self._read_variable, declarator, extent, home))
        if whole is node:
            return []
        return [self.text(name) for each in declarators for name, _ in self._pattern(each.child(0), ())]

    def _read_variable(self, node: Node, whole: Node, home: Scope) -> None:
        target, value = node.child(0), node.child_by_field_name("value")
        self.loosen(value)
        stated, inner, outer = self.stated(node.child_by_field_name("type")), unwrapped(value), self.scope
        chain = stated or self.chain(value)
        is_import = chain[:1] == (MODULE,) and CALL not in chain and INSTANCE not in chain
        is_top = outer.kind in ("file", "namespace") and not is_import
        is_named = inner is not None and (inner.type in FUNCTIONS or inner.type == "class")
        if target.type == "identifier" and (is_top or is_named):
            definition = self.define_value(value, Naming(target, whole), stated)
            self.declare(definition.name, self.value(definition.chain, target, hoisted=True), home)
            return
        for name, part in self._pattern(target, chain):
            declaration = self.value(part, target, typed=bool(stated))
            if is_top:
                definition = self.define(name, name, "variable", None)
                definition.values.append(declaration)
                declaration, self.scope = self.value(definition.chain, target), outer
            self.declare(self.text(name), declaration, home)

    def _pattern(self, pattern: Node | None, chain: Chain) -> list[tuple[Node, Chain]]:
        """The names in a destructuring pattern, each with the part of `chain` that it takes."""
        names = []
        pending = [(pattern, chain)]
        while pending:
            node, chain = pending.pop()
            if node is None:
                continue
            kind, chain = node.type, chain if len(chain) < MAX_CHAIN else ()
            if kind == "identifier":
                names.append((node, chain))
            elif kind == "shorthand_property_identifier_pattern":
                names.append((node, chain and (*chain, self.text(node))))
            elif kind == "pair_pattern":
                pending.append(
                    (node.child_by_field_name("value"), chain and (*chain, self.text(node.child(0))))
                )
            elif kind.endswith("assignment_pattern"):
                pending.append((node.child(0), chain))
            elif kind in ("object_pattern", "array_pattern", "rest_pattern"):
                pending += [
                    (child, chain and (*chain, item_key(index)) if kind == "array_pattern" else chain)
                    for index, child in reversed(list(enumerate(node.named_children)))
                ]
        return names

    def declare_pattern(self, pattern: Node | None, chain: Chain) -> None:
        for name, part in self._pattern(pattern, chain):
            self.declare(self.text(name), self.value(part, name, typed=True))

    def define_function(self, node: Node, naming: Naming, kind: str, this: Chain = ()) -> Definition:
        """Overload signatures and the implementation after them make one symbol."""
        body, first = node.child_by_field_name("body"), naming.first
        key = (self.scope, self.text(naming.name))
        if self._overload == (*key, len(self.definitions)):
            first = self.retract()
        definition = self.define(naming.whole, naming.name, kind, body, first=first)
        self._overload = None if body or kind == "property" else (*key, len(self.definitions))
        self.scope.start = node.start_byte
        self._read_function(node, this)
        if returns := node.child_by_field_name("return_type"):
            definition.values.append(self.value(self.stated(returns), returns, typed=True))
        elif body and body.type != "statement_block":
            self.note_result(self.chain(body), body)
        return definition

    def on_function(self, node: Node) -> None:
        if not self.claim(node):
            return
        name = node.child_by_field_name("name")
        if name and node.type in FUNCTIONS:
            self.define_value(node, Naming(name, node))
        else:
            self.enter(node, "function")
            self._read_function(node, ())

    def _read_function(self, node: Node, this: Chain) -> None:
        parameters = node.child_by_field_name("parameters")
        listed = children(parameters)
        expected = self._expected.get(node.id, ())
        if node.type == "arrow_function":
            self.declare_pattern(
                node.child_by_field_name("parameter"), expected and (*expected, parameter_key(0))
            )
            self.loosen(node.child_by_field_name("body"))
            if parameters and len(listed) == 1 and self.text(listed[0]).replace("$", "_").isidentifier():
                self.mark("loose", parameters)
        else:
            self.declare("this", self.value(this, node, hoisted=True))
        for index, parameter in enumerate(listed):
            self.read_parameter(parameter, expected and (*expected, parameter_key(index)))

    def read_parameter(self, parameter: Node, expected: Chain) -> None:
        self.declare_pattern(parameter, expected or self.unstated)

    def on_class(self, node: Node) -> None:
        if self.claim(node):
            self._define_class(node, Naming(node.child_by_field_name("name") or node.child(0), node))

    def _define_class(self, node: Node, naming: Naming) -> Definition:
        body = node.child_by_field_name("body")
        definition = self.define(naming.whole, naming.name, "class", body)
        for heritage in node.named_children:
            if heritage.type == "class_heritage":
                self.read_heritage(definition, heritage)
        this = (*definition.chain, INSTANCE)
        self.read_members(body, this, (*definition.chain, SUPER) if definition.bases else ())
        return definition

    def read_heritage(self, definition: Definition, heritage: Node) -> None:
        if base := first_child(heritage):
            self.add_base(definition, "inherit", self.chain(base), base)

    def read_members(self, body: Node | None, this: Chain, inherited: Chain) -> None:
        """Of the class, interface or object that was just defined."""
        members, first = self.scope, None
        if body is None:
            return
        self.scope = Scope("block", members, members.owner, body.start_byte, members.end)
        if this[-1] == INSTANCE:
            self.declare("this", self.value(this, body, hoisted=True))
            self.declare("super", self.value(inherited, body, hoisted=True))
        for member in children(body):
            first = first or member
            if member.type != "decorator":
                self.defer(first, partial(self._read_member, member, first, members, this, inherited))
                first = None

    def _read_member(self, node: Node, first: Node, members: Scope, this: Chain, inherited: Chain) -> None:
        if node.type == "shorthand_property_identifier":
            self.declare(self.text(node), self.value(self.chain(node), node), members)
        field = "key" if node.type == "pair" else "property" if node.type == "field_definition" else "name"
        name = node.child_by_field_name(field)
        if name is None or not name.type.endswith("identifier"):
            return
        key, value = self.text(name), node.child_by_field_name("value")
        function = node if node.type in _METHODS else self.member_function(node)
        if function is None:
            stated = self.field_type(node, name)
            if (chain := stated or self.chain(value)) or node.type != "pair":
                self.declare(key, self.value(chain, node, typed=bool(stated)), members)
            return
        words = {word.type for word in node.children}
        kind = "property" if words & {"get", "set"} else "constructor" if key == "constructor" else "method"
        self.claim(function)
        if inherited and this[-1] != INSTANCE:  # an object's stated type gives its methods' parameters
            self._expected[function.id] = (*inherited, key)
        definition = self.define_function(function, Naming(name, node, first), kind, this)
        if kind == "method" and function.child_by_field_name("body"):
            self.note_method(definition)
        if "set" not in words:
            self.declare(key, self.value(definition.chain, name, typed=True), members)
        if inherited and kind != "constructor":
            self.use("implement", (*inherited, key), name)

    def field_type(self, field: Node, name: Node) -> Chain:
        return ()

    def member_function(self, field: Node) -> Node | None:
        value = unwrapped(field.child_by_field_name("value"))
        return value if value and value.type in FUNCTIONS else None

    def on_loop(self, node: Node) -> None:
        if node.child_by_field_name("kind"):
            self.enter(node)
            is_of = self.text(node.child_by_field_name("operator")) == "of"
            items = self.chain(node.child_by_field_name("right")) if is_of else ()
            self.declare_pattern(node.child_by_field_name("left"), items and (*items, ELEMENT))

    def on_catch(self, node: Node) -> None:
        self.enter(node)
        self.declare_pattern(node.child_by_field_name("parameter"), ())

    def on_call(self, node: Node) -> None:
        callee = node.child(0)
        kind = callee.type
        if kind == "member_expression":  # of all nodes that are read, these two kinds are the most common
            chain, name = self.dotted(callee) or self.chain(callee), callee.child(callee.child_count - 1)
        elif kind in ("identifier", "import") and (module := self.loaded_module(node)):
            self.add_import(module, "", node)
            return
        elif kind == "identifier":
            chain, name = (LOCAL, self.text(callee)), callee
        else:
            callee = first_child(node) or node
            chain = (LOCAL, "super", "constructor") if kind == "super" else self.chain(callee)
            name = callee.child_by_field_name("property") or callee
        if chain:
            self.use("call", chain, name)
            arrow = self.source.find(b"=>", callee.end_byte, node.end_byte)
            if arrow > 0 and not self.source.endswith(b"() ", 0, arrow):
                self._expect_callbacks(node, chain)

    def _expect_callbacks(self, call: Node, callee: Chain) -> None:
        for index, argument in enumerate(children(call.child_by_field_name("arguments"))):
            if argument.type == "arrow_function" and not self.source.startswith(b"()", argument.start_byte):
                expected = (*callee, parameter_key(index))
                if callee[-1] in _VISITORS and len(callee) > 2:
                    visitor = self.built(CALLABLE, [(), (*callee[:-1], ELEMENT)], call)
                    expected = self.either([expected, visitor], call)
                self._expected[argument.id] = expected

    def on_decorator(self, node: Node) -> None:
        if (named := first_child(node)) and named.type != "call_expression":
            self.use("call", self.chain(named), named)
            self.mentions_nothing(named)

    def on_element(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        if name and not (name.type == "identifier" and self.text(name)[:1].islower()):  # else an HTML tag
            self.use("call", self.chain(name), name)

    def on_return(self, node: Node) -> None:
        if (result := first_child(node)) and result.type not in ("null", "undefined"):
            self.loosen(result)
            self.note_result(self.chain(result), result)
            if result.type in FUNCTIONS and (function := self.named_function()) and function.values[0].typed:
                self._expected[result.id] = function.values[0].chain

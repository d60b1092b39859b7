"""Java."""

import re

import tree_sitter_java
from tree_sitter import Node

from ctxgit.languages.base import Language
from ctxgit.languages.extractor import Extractor, children, first_child
from ctxgit.languages.java_modules import PACKAGE, JavaModules
from ctxgit.languages.scopes import LOCAL, MAX_CHAIN, Definition, Scope, ScopeRules
from ctxgit.model import CALL, ELEMENT, INSTANCE, MANY, MODULE, SUPER, WILDCARD, Chain

_KINDS = {
    "class_declaration": "class",
    "record_declaration": "class",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
}
_BASE_LISTS = {"superclass": "inherit", "extends_interfaces": "inherit", "super_interfaces": "implement"}
_CONSTRUCTOR = "<init>"
# Most of the type names in a project are these, so looking them up would be most of the work.
_BUILT_IN = frozenset({"String", "Object", "Integer", "Long", "Boolean", "Double", "var"})
_ARGUMENTS = re.compile(r"<.*>|\s", re.DOTALL)


class _Java(Extractor):
    grammar = staticmethod(tree_sitter_java.language)
    scope_rules = ScopeRules(bare_members="everywhere", hoisting=False)
    optional_semicolons = False
    query = f"""
        (package_declaration) @package
        (import_declaration) @import
        [{" ".join(f"({kind})" for kind in _KINDS)}] @class
        [(method_declaration) (annotation_type_element_declaration)
         (constructor_declaration) (compact_constructor_declaration)] @method
        [(field_declaration) (constant_declaration) (local_variable_declaration)] @variables
        [(resource) (instanceof_expression) (type_pattern) (record_pattern_component)] @variable
        (enum_constant) @constant
        (enhanced_for_statement) @loop
        (catch_clause) @catch
        (lambda_expression) @lambda
        [(block) (switch_block) (for_statement) (try_with_resources_statement)] @block
        (method_invocation) @call
        (method_reference) @method_reference
        (explicit_constructor_invocation) @delegation
        (object_creation_expression) @new
        [(annotation) (marker_annotation)] @annotation
        [(type_identifier) (scoped_type_identifier)] @type
        (type_parameter) @type_parameter
        [(line_comment) (block_comment)] @comment
        [(string_literal) (character_literal)] @verbatim
    """

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._static_imports: dict[str, list[Chain]] = {}
        self._anonymous: dict[Scope, Chain] = {}  # a class without a name -> its base
        self.declare_global(WILDCARD, (MODULE, ""))  # until a package is declared

    def chain(self, node: Node | None) -> Chain:
        steps: list[str] = []
        for _ in range(MAX_CHAIN):
            if node is None:
                break
            kind = node.type
            if kind == "identifier":
                return _named([self.text(node), *reversed(steps)])
            if kind == "method_invocation":
                steps += (CALL, self._method_step(node))
                node = node.child_by_field_name("object")
                if node is None:
                    self._import_overload(steps[-1])
                    return (LOCAL, *reversed(steps))
            elif kind == "field_access":
                field = self.text(node.child_by_field_name("field"))
                steps.append(INSTANCE if field == "this" else field)
                node = node.child(0)
            elif kind == "array_access":
                steps.append(ELEMENT)
                node = node.child(0)
            elif kind == "parenthesized_expression":
                node = first_child(node)
            else:
                if kind in ("this", "super"):
                    root = self._this() if kind == "this" else self._super()
                elif kind in ("object_creation_expression", "cast_expression"):
                    root = self._instance(node.child_by_field_name("type"))
                else:
                    break
                return root and (*root, *reversed(steps))
        return ()

    def _method_step(self, call: Node) -> str:
        return f"{self.text(call.child_by_field_name('name'))}/{_arity(call)}"

    def _class(self, node: Node | None) -> Chain:
        if node is None or not node.type.endswith(("identifier", "generic_type")):
            return ()
        name = self.text(node)
        if node.type != "type_identifier":
            name = _ARGUMENTS.sub("", name)
        return () if name in _BUILT_IN and name not in self.file_scope.names else _named(name.split("."))

    def _instance(self, stated: Node | None) -> Chain:
        if stated and stated.type == "array_type":
            element = self._class(stated.child(0))
            return element and (*element, INSTANCE, MANY)
        named = self._class(stated)
        return named and (*named, INSTANCE)

    def _class_scope(self) -> Scope | None:
        scope: Scope | None = self.scope
        while scope and scope.kind != "class" and scope not in self._anonymous:
            scope = scope.parent
        return scope

    def _this(self, step: str = INSTANCE) -> Chain:
        scope = self._class_scope()
        if scope is None or scope.owner is None:
            return ()
        return self._anonymous.get(scope, (*scope.owner.chain, step))

    def _super(self) -> Chain:
        return self._this(SUPER)

    def on_package(self, node: Node) -> None:
        if names := [child for child in node.named_children if child.type.endswith("identifier")]:
            del self.file_scope.names[WILDCARD]
            for key in (WILDCARD, PACKAGE):
                self.declare_global(key, (MODULE, self.text(names[0])))

    def on_import(self, node: Node) -> None:
        names = self.text(first_child(node)).split(".")
        is_wildcard = children(node)[-1].type == "asterisk" if node.named_child_count else False
        is_static = node.child_count > 1 and node.child(1).type == "static"
        # Only convention tells a package from a class around a nested one.
        last = len(names) if is_wildcard and not is_static else len(names) - 1
        count = next((index for index, name in enumerate(names) if name[:1].isupper()), last)
        package, members = ".".join(names[:count]), names[count:]
        chain = (MODULE, package, *members)
        self.declare_global(WILDCARD if is_wildcard else names[-1], chain)
        if is_static and not is_wildcard:
            self._static_imports.setdefault(names[-1], []).append(chain[:-1])
            members = members[:-1]
        self.add_import(package, ".".join(members), node)

    def _import_overload(self, step: str) -> None:
        """A static import brings in every overload of a name: bind those that are called."""
        owners = self._static_imports.get(step.partition("/")[0])
        if owners and step not in self.file_scope.names:
            for owner in owners:
                self.declare_global(step, (*owner, step))

    def on_class(self, node: Node) -> None:
        name, outer = node.child_by_field_name("name"), self.scope
        if name is None:
            return
        definition = self.define(node, name, _KINDS[node.type], node.child_by_field_name("body"))
        self.declare(definition.name, self.value(definition.chain, node, hoisted=True), outer)
        for clause in node.named_children:
            if kind := _BASE_LISTS.get(clause.type):
                for base in children(clause if clause.type == "superclass" else first_child(clause)):
                    self.claim(_raw_type(base))
                    self.add_base(definition, kind, self._class(base), base)
        self._read_parameters(node.child_by_field_name("parameters"))  # a record's fields

    def on_method(self, node: Node) -> None:
        name, outer = node.child_by_field_name("name"), self.scope
        if name is None:
            return
        is_constructor = node.type.endswith("constructor_declaration")
        kind = "constructor" if is_constructor else "method"
        definition = self.define(node, name, kind, node.child_by_field_name("body"))
        types = self._read_parameters(node.child_by_field_name("parameters"))
        definition.parameter_types = ",".join(types)
        arity = "" if definition.parameter_types.endswith("...") else len(types)
        key = f"{_CONSTRUCTOR if is_constructor else definition.name}/{arity}"
        self._declare_overload(definition, key, outer, name)
        if result := self._instance(node.child_by_field_name("type")):
            definition.values.append(self.value(result, name, typed=True))
        modifiers = node.child(0)
        words = {word.type for word in modifiers.children} if modifiers.type == "modifiers" else set()
        if not is_constructor and words.isdisjoint(("static", "private")):
            member = f"{key}/{definition.parameter_types}" if types else key
            if base := self._anonymous.get(outer):
                self.use("implement", (*base, member), name)
            elif outer.kind == "class":
                self.note_override(definition, member, name)

    def _declare_overload(self, method: Definition, key: str, scope: Scope, name: Node) -> None:
        """Overloads of one arity are also bound by their types, which an overriding method repeats."""
        self.declare(key, self.value(method.chain, name, hoisted=True), scope)
        declarations = scope.names[key]
        if len(declarations) > 1:
            for declaration in declarations if len(declarations) == 2 else declarations[-1:]:
                types = self.definitions[int(declaration.chain[1])].parameter_types
                self.declare(f"{key}/{types}", declaration, scope)

    def _read_parameters(self, parameters: Node | None) -> list[str]:
        """Declares them, and returns their types as an overload's id spells them."""
        types = []
        for parameter in children(parameters):
            if parameter.type == "formal_parameter":
                stated = parameter.child_by_field_name("type")
                name, chain = parameter.child_by_field_name("name"), self._instance(stated)
                suffix = self.text(parameter.child_by_field_name("dimensions"))
            elif parameter.type == "spread_parameter":
                parts = [part for part in children(parameter) if part.type != "modifiers"]
                stated, name, suffix = parts[0], first_child(parts[-1]), "..."
                element = self._instance(stated)
                chain = element and (*element, MANY)
            else:
                continue
            self.declare(self.text(name), self.value(chain, parameter, typed=True))
            types.append(_ARGUMENTS.sub("", self.text(stated)).rpartition(".")[2] + suffix)
        return types

    def _declare_variable(self, stated: Node | None, name: Node | None, value: Node | None) -> None:
        if name:
            chain = self.chain(value) if self.text(stated) == "var" else self._instance(stated)
            is_field = self.scope in self._anonymous
            self.declare(self.text(name), self.value(chain, name, typed=True, hoisted=is_field))

    def on_variables(self, node: Node) -> None:
        stated = node.child_by_field_name("type")
        for declarator in node.children_by_field_name("declarator"):
            self._declare_variable(stated, declarator.child(0), declarator.child_by_field_name("value"))

    def on_variable(self, node: Node) -> None:
        name, parts = node.child_by_field_name("name"), children(node)
        if "pattern" in node.type and len(parts) > 1:
            self._declare_variable(parts[-2], parts[-1], None)
        elif name:
            stated = node.child_by_field_name("type") or node.child_by_field_name("right")
            self._declare_variable(stated, name, node.child_by_field_name("value"))

    def on_constant(self, node: Node) -> None:
        this = self._this()
        self.declare(self.text(node.child_by_field_name("name")), self.value(this, node))
        self._enter_anonymous(node.child_by_field_name("body"), this)

    def on_loop(self, node: Node) -> None:
        self.enter(node)
        self.scope.start = (node.child_by_field_name("body") or node).start_byte
        self._declare_variable(node.child_by_field_name("type"), node.child_by_field_name("name"), None)

    def on_catch(self, node: Node) -> None:
        self.enter(node)
        if parameter := first_child(node):
            types = [
                kind for part in children(parameter) if part.type == "catch_type" for kind in children(part)
            ]
            stated = types[0] if len(types) == 1 else None
            self._declare_variable(stated, parameter.child_by_field_name("name"), None)

    def on_lambda(self, node: Node) -> None:
        self.enter(node, "function")
        parameters = node.child(0)
        self._read_parameters(parameters)
        for name in (parameters, *parameters.named_children):
            if name.type == "identifier":
                self._declare_variable(None, name, None)

    def on_call(self, node: Node) -> None:
        self.use("call", self.chain(node)[:-1], node.child_by_field_name("name") or node)

    def on_method_reference(self, node: Node) -> None:
        left, name = node.child(0), node.child(node.child_count - 1)
        if receiver := self.chain(left) or self._class(left):
            self.use("call", receiver if name.type == "new" else (*receiver, f"{self.text(name)}/?"), name)

    def on_delegation(self, node: Node) -> None:
        is_super = self.text(node.child_by_field_name("constructor")) == "super"
        if receiver := self._super() if is_super else self._this():
            self.use("call", (*receiver, f"{_CONSTRUCTOR}/{_arity(node)}"), node)

    def on_new(self, node: Node) -> None:
        if stated := node.child_by_field_name("type"):
            self.claim(_raw_type(stated))
            self.use("call", self._class(stated), stated)
            if (body := node.child(node.child_count - 1)).type == "class_body":
                self._enter_anonymous(body, self._instance(stated))

    def _enter_anonymous(self, body: Node | None, base: Chain) -> None:
        if body:

            def enter() -> None:
                self.enter(body)
                self._anonymous[self.scope] = base

            self.defer(body, enter)

    def on_annotation(self, node: Node) -> None:
        self.use("call", self._class(node.child_by_field_name("name")), node)

    def on_type(self, node: Node) -> None:
        self.use_type(node, self._class)

    def on_type_parameter(self, node: Node) -> None:
        parts = {part.type: part for part in node.named_children}
        if name := parts.get("type_identifier"):
            self.declare_type_parameter(name, self._instance(first_child(parts.get("type_bound"))))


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


def _raw_type(node: Node) -> Node:
    return node.child(0) if node.type == "generic_type" else node


def _arity(call: Node) -> int:
    return len(children(call.child_by_field_name("arguments")))


JAVA = Language(_Java.extract, JavaModules(), _Java.grammar)

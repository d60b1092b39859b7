"""TypeScript: what types add to JavaScript."""

import tree_sitter_typescript
from tree_sitter import Node

from ctxgit.languages.base import Language
from ctxgit.languages.ecmascript import EcmaScript, Naming, parameter_key
from ctxgit.languages.extractor import children, first_child
from ctxgit.languages.javascript import JSX_QUERY, MODULES_QUERY, JavaScript
from ctxgit.languages.javascript_modules import JavaScriptModules
from ctxgit.languages.scopes import LOCAL, MAX_CHAIN, Definition
from ctxgit.model import CALL, INSTANCE, LIKE, MANY, SUPER, Chain

_NAMES = ("type_identifier", "nested_type_identifier")
_WRAPPERS = frozenset(
    {"type_annotation", "parenthesized_type", "readonly_type", "type_arguments", "constraint"}
)
# Built-in generic types whose first argument says which members a value has, once awaited.
_TRANSPARENT = frozenset({"Promise", "Partial", "Required", "Readonly", "NonNullable", "Omit", "Pick"})
_COLLECTIONS = frozenset({"Array", "ReadonlyArray", "Set", "ReadonlySet", "Iterable"})
_PROPERTY_MARKS = frozenset({"accessibility_modifier", "readonly"})


class _TypeScript(JavaScript):
    grammar = staticmethod(tree_sitter_typescript.language_typescript)
    query = f"""{EcmaScript.query} {MODULES_QUERY}
        [(function_signature) (abstract_class_declaration) (interface_declaration) (type_alias_declaration)
         (enum_declaration) (internal_module)] @declaration
        [(type_identifier) (nested_type_identifier)] @type
        [(type_parameter) (infer_type) (mapped_type_clause)] @type_parameter
    """

    def _named(self, node: Node) -> Chain:
        return (LOCAL, *self.text(node).split(".")) if node.type in _NAMES else ()

    def stated(self, annotation: Node | None) -> Chain:
        node: Node | None = annotation
        steps: Chain = ()
        for _ in range(MAX_CHAIN):
            if node is None:
                break
            kind = node.type
            if kind in _NAMES:
                return (*self._named(node), INSTANCE, *steps)
            if kind in ("this_type", "type_query"):
                root = (LOCAL, "this") if kind == "this_type" else self.chain(first_child(node))
                return root and (*root, LIKE, *steps)
            if kind == "generic_type":
                name = self.text(node.child(0))
                steps += (MANY,) if name in _COLLECTIONS else ()
                looks_inside = name in _TRANSPARENT or name in _COLLECTIONS
                node = node.child_by_field_name("type_arguments" if looks_inside else "name")
            elif kind == "union_type":
                options = [part for part in children(node) if self.text(part) not in ("null", "undefined")]
                node = options[0] if len(options) == 1 else None
            elif kind in _WRAPPERS or kind in ("array_type", "intersection_type"):
                steps += (MANY,) if kind == "array_type" else ()
                node = first_child(node)
            else:
                break
        return ()

    def read_declaration(self, node: Node, whole: Node) -> list[str]:
        if node.type == "ambient_declaration" and (inner := first_child(node)):
            if inner.type in ("module", "statement_block"):  # these describe other modules, or globals
                return []
            self.claim(inner)
            node = inner
        return super().read_declaration(node, whole)

    def define_declared(self, node: Node, naming: Naming) -> Definition:
        body = node.child_by_field_name("body")
        if node.type == "interface_declaration":
            return self._define_interface(node, naming, body)
        if node.type == "type_alias_declaration":
            return self._define_alias(naming, node.child_by_field_name("value"))
        if node.type == "enum_declaration":
            return self.define(naming.whole, naming.name, "enum", body)
        if node.type in ("internal_module", "module"):
            return self.define(naming.whole, naming.name, "namespace", body, scope_kind="namespace")
        return super().define_declared(node, naming)

    def _define_interface(self, node: Node, naming: Naming, body: Node | None) -> Definition:
        definition = self.define(naming.whole, naming.name, "interface", body)
        for clause in node.named_children:
            if clause.type == "extends_type_clause":
                self._read_bases(definition, "inherit", clause)
        inherited = (*definition.chain, SUPER) if definition.bases else ()
        self.read_members(body, (*definition.chain, INSTANCE), inherited)
        return definition

    def _define_alias(self, naming: Naming, value: Node | None) -> Definition:
        """It has the members of the object types in it, and of the types that it intersects."""
        parts, pending = [], [value] if value else []
        while pending:
            part = pending.pop()
            if part.type == "intersection_type":
                pending += reversed(children(part))
            else:
                parts.append(part)
        body = next((part for part in parts if part.type == "object_type"), None)
        definition = self.define(naming.whole, naming.name, "type", body)
        for part in parts:
            if (chain := self.stated(part))[-1:] == (INSTANCE,):
                definition.bases.append(self.value(chain[:-1], part))
        if value and value.type == "function_type":
            self._read_function_type(value)
        self.read_members(body, (*definition.chain, INSTANCE), ())
        return definition

    def _read_function_type(self, node: Node) -> None:
        self.declare(CALL, self.value(self.stated(node.child_by_field_name("return_type")), node))
        for index, parameter in enumerate(children(node.child_by_field_name("parameters"))):
            stated = self.stated(parameter.child_by_field_name("type"))
            self.declare(parameter_key(index), self.value(stated, parameter))

    def read_heritage(self, definition: Definition, heritage: Node) -> None:
        for clause in children(heritage):
            if clause.type == "implements_clause":
                self._read_bases(definition, "implement", clause)
            else:
                super().read_heritage(definition, clause)

    def _read_bases(self, definition: Definition, kind: str, clause: Node) -> None:
        for base in children(clause):
            self.claim(base.child(0) if base.type == "generic_type" else base)
            if (chain := self.stated(base))[-1:] == (INSTANCE,):
                self.add_base(definition, kind, chain[:-1], base)

    def member_function(self, field: Node) -> Node | None:
        stated = first_child(field.child_by_field_name("type"))
        if field.type == "property_signature" and stated and stated.type == "function_type":
            return stated
        return super().member_function(field)

    def read_parameter(self, parameter: Node, expected: Chain) -> None:
        pattern = parameter.child_by_field_name("pattern")
        stated = self.stated(parameter.child_by_field_name("type"))
        chain = stated or expected or self.chain(parameter.child_by_field_name("value"))
        if pattern and pattern.type == "this":
            self.declare("this", self.value(chain, pattern, typed=True))
        self.declare_pattern(pattern, chain)
        is_property = pattern and pattern.start_byte > parameter.start_byte
        if is_property and not _PROPERTY_MARKS.isdisjoint(part.type for part in parameter.children):
            field = self.value(chain, parameter, typed=True)
            self.declare(self.text(pattern), field, self.scope.enclosing("class"))

    def on_type(self, node: Node) -> None:
        self.use_type(node, self._named)

    def on_type_parameter(self, node: Node) -> None:
        if name := first_child(node):
            self.declare_type_parameter(name, self.stated(node.child_by_field_name("constraint")))


class _Tsx(_TypeScript):
    grammar = staticmethod(tree_sitter_typescript.language_tsx)
    query = _TypeScript.query + JSX_QUERY


TYPESCRIPT = Language(_TypeScript.extract, JavaScriptModules(), _TypeScript.grammar)
TSX = Language(_Tsx.extract, JavaScriptModules(), _Tsx.grammar)

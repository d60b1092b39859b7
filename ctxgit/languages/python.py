"""Python."""

import re

import tree_sitter_python
from tree_sitter import Node

from ctxgit.languages.base import Language
from ctxgit.languages.extractor import Extractor, children, first_child
from ctxgit.languages.python_modules import PythonModules
from ctxgit.languages.scopes import LOCAL, MAX_CHAIN, Declaration, Definition, Scope, ScopeRules
from ctxgit.model import CALL, ELEMENT, INSTANCE, MANY, MODULE, SUPER, WILDCARD, Chain

_PATTERNS = frozenset(
    {"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "dictionary_splat_pattern"}
    | {"tuple", "list", "as_pattern_target", "parenthesized_expression"}
)
_COLLECTIONS = frozenset(
    {"list", "List", "set", "Set", "frozenset", "tuple", "Tuple", "deque"}
    | {"Sequence", "Iterable", "Iterator", "Collection"}
)
_DOTTED_NAME = re.compile(r"[^\W\d]\w*(?:\.\w+)*")
# Annotations that say nothing of their own about which methods a value has.
_WRAPPERS = re.compile(r"""["'\s]|\|\s*None\b|\bNone\s*\||\b(?:\w+\.)?(?:Optional|Final|ClassVar)\[""")


class _Python(Extractor):
    grammar = staticmethod(tree_sitter_python.language)
    scope_rules = ScopeRules(bare_members="body", hoisting=True)
    query = """
        [(function_definition) (class_definition) (decorated_definition)] @definition
        (call) @call
        (assignment) @assignment
        (named_expression) @walrus
        (as_pattern) @as
        [(for_statement) (for_in_clause)] @loop
        (lambda) @lambda
        [(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @inline
        (return_statement) @return
        (type) @type
        (import_statement) @import
        (import_from_statement) @import_from
        (comment) @comment
        (string) @string
        (block) @shape
        (tuple) @tuple
        [(assert_statement) (augmented_assignment) (except_clause) (for_statement) (type)] @wrappable
        [(if_statement) (elif_clause) (while_statement)] @condition
        [(global_statement) (nonlocal_statement)] @outer_names
        (case_clause) @case
    """

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._annotation_end = -1
        self._type_checking_end = -1
        self._outer_names: set[tuple[Scope | None, str]] = set()

    def chain(self, node: Node | None) -> Chain:
        steps: list[str] = []
        for _ in range(MAX_CHAIN):
            if node is None:
                break
            kind = node.type
            if kind == "identifier":
                name = self.text(node)
                if name == "super" and steps[-1:] == [CALL] and (owner := self._enclosing_class()):
                    return (*owner.chain, SUPER, *reversed(steps[:-1]))
                return (LOCAL, name, *reversed(steps))
            if kind == "attribute":
                steps.append(self.text(node.child(node.child_count - 1)))
                node = node.child(0)
            elif kind == "call":
                steps.append(CALL)
                node = node.child(0)
            elif kind == "subscript" and node.child(2).type != "slice":
                steps.append(ELEMENT)
                node = node.child(0)
            elif kind in ("await", "parenthesized_expression", "list_splat"):
                node = first_child(node)
            elif kind == "assignment":
                node = node.child_by_field_name("right")
            else:
                break
        return ()

    def annotated(self, annotation: Node | None) -> Chain:
        """What a value with this annotation is."""
        if annotation is None:
            return ()
        text = _WRAPPERS.sub("", self.text(annotation))
        head, _, arguments = text.partition("[")
        steps: Chain = (INSTANCE,)
        if head.rpartition(".")[2] in ("type", "Type"):
            head, steps = arguments.partition("[")[0], ()
        elif head.rpartition(".")[2] in _COLLECTIONS and "|" not in arguments:
            head, steps = arguments.removesuffix("]").replace(",...", "").partition("[")[0], (INSTANCE, MANY)
        head = head.rstrip("]")
        if head.rpartition(".")[2] == "Self" and (owner := self._enclosing_class()):
            return (*owner.chain, *steps)
        return (LOCAL, *head.split("."), *steps) if _DOTTED_NAME.fullmatch(head) else ()

    def _enclosing_class(self) -> Definition | None:
        scope = self.scope.enclosing("class")
        return scope.owner if scope else None

    def on_definition(self, whole: Node) -> None:
        node = whole.child_by_field_name("definition") or whole
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or not self.claim(node):
            return
        decorators = [child.named_child(0) for child in whole.children if _is_decorator(child)]
        marks = {self.text(decorator).rpartition(".")[2] for decorator in decorators}
        outer = self.scope
        if node.type == "class_definition":
            kind = "class"
        elif outer.kind != "class":
            kind = "function"
        else:
            kind = "property" if marks & {"property", "cached_property"} else "method"
        definition = self.define(whole, name, kind, _body_with_comments(node))
        if docstring := _docstring(body):
            definition.doc = docstring.start_point[0] + 1, docstring.end_point[0] + 1
            self.mark("prose", docstring)
        if not marks & {"overload", "setter", "deleter"}:
            self.declare(definition.name, self.value(definition.chain, whole), outer)
        for decorator in decorators:
            if decorator.type != "call":
                self.use("call", self.chain(decorator), decorator)
        if kind == "class":
            self._read_bases(definition, node)
            return
        receiver: Chain = ()
        if outer.kind == "class" and outer.owner and "staticmethod" not in marks:
            on_class = "classmethod" in marks or definition.name in ("__new__", "__init_subclass__")
            receiver = outer.owner.chain if on_class else (*outer.owner.chain, INSTANCE)
        self._read_parameters(node, receiver)
        if returns := node.child_by_field_name("return_type"):
            definition.values.append(self.value(self.annotated(returns), returns, typed=True))
        if outer.kind == "class" and definition.name not in ("__init__", "__new__"):
            self.note_override(definition, definition.name, name)

    def _read_bases(self, definition: Definition, node: Node) -> None:
        arguments = node.child_by_field_name("superclasses")
        for base in arguments.named_children if arguments else ():
            named = base.child(0) if base.type == "subscript" else base
            self.add_base(definition, "inherit", self.chain(named), base)

    def _read_parameters(self, function: Node, receiver: Chain) -> None:
        parameters = function.child_by_field_name("parameters")
        for parameter in parameters.named_children if parameters else ():
            if parameter.is_extra:
                continue
            name = parameter.child(0) if parameter.type.endswith("_parameter") else parameter
            if name.type == "identifier":
                stated = self.annotated(parameter.child_by_field_name("type"))
                self.declare(self.text(name), self.value(receiver or stated, parameter, typed=bool(stated)))
            else:
                self._declare_unknown(name, parameter)
            receiver = ()

    def _declare_unknown(self, target: Node | None, place: Node, hoisted: bool = False) -> None:
        """Names whose values we can't tell still hide their namesakes further out."""
        pending = [target] if target else []
        while pending:
            node = pending.pop()
            if node.type == "identifier":
                self._assign(self.text(node), self.value((), place, hoisted=hoisted), self.scope)
            elif node.type in _PATTERNS:
                pending += node.named_children

    def _assign(self, name: str, value: Declaration, scope: Scope | None) -> None:
        if (scope, name) not in self._outer_names:
            self.declare(name, value, scope)

    def on_outer_names(self, node: Node) -> None:
        self._outer_names.update((self.scope, self.text(name)) for name in node.named_children)

    def on_case(self, node: Node) -> None:
        pending = [child for child in node.named_children if child.type == "case_pattern"]
        while pending:
            pattern = pending.pop()
            parts = pattern.named_children
            if pattern.type == "identifier":
                self._declare_unknown(pattern, pattern)
            elif pattern.type in ("class_pattern", "keyword_pattern"):
                pending += parts[1:]
            elif pattern.type != "dotted_name" or len(parts) == 1:
                pending += parts

    def loosen(self, node: Node | None) -> None:
        if node and node.type in ("tuple", "tuple_pattern") and len(children(node)) > 1:
            self.mark("loose", node)
        super().loosen(node)

    def on_wrappable(self, node: Node) -> None:
        for part in node.named_children:
            self.loosen(part)

    def on_tuple(self, node: Node) -> None:
        if len(children(node)) == 1:  # its comma is the one that isn't optional
            self.mark("shape", node)

    def on_condition(self, node: Node) -> None:
        condition = node.named_child(0) if node.named_child_count else None
        self.loosen(condition)
        if condition and self.source.endswith(b"TYPE_CHECKING", 0, condition.end_byte):
            block = node.child_by_field_name("consequence")
            if block and condition.type != "not_operator":
                self._type_checking_end = block.end_byte

    def on_call(self, node: Node) -> None:
        callee = node.child(0)
        if callee.type == "identifier":
            self.use("call", (LOCAL, self.text(callee)), callee)
        elif callee.type == "attribute":
            self.use("call", self.chain(callee), callee.child(callee.child_count - 1))

    def on_assignment(self, node: Node) -> None:
        target, right = node.child(0), node.child_by_field_name("right")
        self.loosen(target)
        self.loosen(right)
        if target.type not in ("identifier", "attribute"):
            self._declare_unknown(target, node)
            return
        stated = self.annotated(node.child_by_field_name("type"))
        value = self.value(stated or self.chain(right), node, typed=bool(stated))
        name = self.text(target)
        if target.type == "attribute":
            receiver, _, field = name.partition(".")
            if receiver == "self" and field.isidentifier() and (scope := self.scope.enclosing("class")):
                self.declare(field, value, scope)
        elif self.scope is not self.file_scope:
            self._assign(name, value, self._statement_scope())
        elif name not in self.file_scope.names:
            definition = self.define(node, target, "variable", right)
            definition.values.append(value)
            self.declare(name, self.value(definition.chain, node), self.file_scope)

    def on_walrus(self, node: Node) -> None:
        value = self.value(self.chain(node.child_by_field_name("value")), node)
        self.declare(self.text(node.child(0)), value, self._statement_scope())

    def _statement_scope(self) -> Scope | None:
        return self.scope.enclosing("function", "class", "file")

    def on_as(self, node: Node) -> None:
        target = node.child_by_field_name("alias")
        if target and self.text(target).isidentifier():
            source = self.chain(node.child(0))
            before = self.source[max(0, node.start_byte - 10) : node.start_byte].rstrip(b" *")
            steps = (INSTANCE,) if before.endswith(b"except") else ("__enter__", CALL)
            self.declare(self.text(target), self.value(source and (*source, *steps), node))
        else:
            self._declare_unknown(target, node)

    def on_loop(self, node: Node) -> None:
        target, items = node.child_by_field_name("left"), node.child_by_field_name("right")
        if target is None or items is None:
            return
        is_clause = node.type == "for_in_clause"
        if target.type == "identifier":
            source = self.chain(items)
            value = self.value(source and (*source, ELEMENT), items, hoisted=is_clause)
            self._assign(self.text(target), value, self.scope)
        else:
            self._declare_unknown(target, items, hoisted=is_clause)

    def on_lambda(self, node: Node) -> None:
        self.enter(node, "function")
        self._read_parameters(node, ())

    def on_inline(self, node: Node) -> None:
        self.enter(node)

    def on_return(self, node: Node) -> None:
        if (result := first_child(node)) and result.type != "none":
            self.loosen(result)
            self.note_result(self.chain(result), node)

    def on_type(self, node: Node) -> None:
        if node.start_byte >= self._annotation_end:
            self._annotation_end = node.end_byte
            for name in _DOTTED_NAME.findall(self.text(node).partition("Literal[")[0]):
                self.use("type", (LOCAL, *name.split(".")), node)

    def on_import(self, node: Node) -> None:
        for module, alias in self._imported_names(node):
            self._note_import(node, module, "")
            bound = module if alias else module.partition(".")[0]
            self.declare(alias or bound, self.value((MODULE, bound), node))

    def on_import_from(self, node: Node) -> None:
        module_node = node.child_by_field_name("module_name")
        if module_node is None:
            return
        module = "".join(self.text(module_node).split())
        for part in node.children:
            if part.type in ("(", ",", ")"):
                self.mark("blank", part)
        names = self._imported_names(node)
        for name, alias in names:
            self._note_import(node, module, name)
            self.declare(alias or name, self.value((MODULE, module, name), node))
        if not names:
            self._note_import(node, module, "")
            self.declare(WILDCARD, self.value((MODULE, module), node), self.file_scope)

    def _imported_names(self, node: Node) -> list[tuple[str, str]]:
        names = []
        for child in node.children_by_field_name("name"):
            alias = child.child_by_field_name("alias")
            names.append((self.text(child.child(0)), self.text(alias)) if alias else (self.text(child), ""))
        return names

    def _note_import(self, node: Node, module: str, name: str) -> None:
        self.add_import(module, name, node, type_only=node.start_byte < self._type_checking_end)


def _is_decorator(node: Node) -> bool:
    return node.type == "decorator" and node.named_child_count > 0


def _body_with_comments(definition: Node) -> Node | None:
    """The parser leaves a body's leading comments outside it, where they would pass for signature."""
    *head, start = definition.children
    while head and head[-1].is_extra:
        start = head.pop()
    return start


def _docstring(body: Node | None) -> Node | None:
    first = first_child(body)
    if first and first.type == "expression_statement" and first.child(0).type == "string":
        return first
    return None


PYTHON = Language(_Python.extract, PythonModules(), _Python.grammar)

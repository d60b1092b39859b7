"""Python."""

import posixpath
import re
import sys
from collections.abc import Iterable, Sequence

import tree_sitter_python
from tree_sitter import Node

from ctxgit.languages.base import Language, Modules
from ctxgit.languages.extractor import Extractor
from ctxgit.languages.scopes import LOCAL, Definition, Scope
from ctxgit.model import CALL, INSTANCE, MODULE, SUPER, WILDCARD, Bindings, Chain, Import, Project

_PACKAGES = "python packages"
_PATTERNS = frozenset(
    {"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "dictionary_splat_pattern"}
    | {"tuple", "list", "as_pattern_target", "parenthesized_expression"}
)
_DOTTED_NAME = re.compile(r"[^\W\d]\w*(?:\.\w+)*")
# Annotations that say nothing of their own about which methods a value has.
_WRAPPERS = re.compile(r"""["'\s]|\|\s*None\b|\bNone\s*\||\b(?:\w+\.)?(?:Optional|Final|ClassVar)\[""")


class _Python(Extractor):
    grammar = staticmethod(tree_sitter_python.language)
    query = """
        [(function_definition) (class_definition) (decorated_definition)] @definition
        (call) @call
        (assignment) @assignment
        (named_expression) @walrus
        (as_pattern) @as
        [(for_statement) (for_in_clause)] @loop
        (lambda) @lambda
        [(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @block
        (return_statement) @return
        (type) @type
        (import_statement) @import
        (import_from_statement) @import_from
        (comment) @comment
        (string) @string
        [(block) (tuple)] @shape
        (return_statement (parenthesized_expression) @loose)
        (assignment (parenthesized_expression) @loose)
        (if_statement (parenthesized_expression) @loose)
        (assert_statement (parenthesized_expression) @loose)
    """

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._defined_by_decorator = -1
        self._annotation_end = -1

    def chain(self, node: Node | None) -> Chain:
        steps: list[str] = []
        while node is not None:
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
            elif kind in ("await", "parenthesized_expression", "list_splat") and node.named_child_count:
                node = node.named_child(0)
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
        if name is None or node.start_byte == self._defined_by_decorator:
            return
        self._defined_by_decorator = node.start_byte
        decorators = [child.named_child(0) for child in whole.children if _is_decorator(child)]
        marks = {self.text(decorator).rpartition(".")[2] for decorator in decorators}
        outer = self.scope
        if node.type == "class_definition":
            kind = "class"
        elif outer.kind != "class":
            kind = "function"
        else:
            kind = "property" if marks & {"property", "cached_property"} else "method"
        definition = self.define(whole, name, kind, _first_comment_before(body) or body)
        definition.doc = _docstring_lines(body)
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
                self.declare(self.text(node), self.value((), place, hoisted=hoisted))
            elif node.type in _PATTERNS:
                pending += node.named_children

    def on_call(self, node: Node) -> None:
        callee = node.child(0)
        if callee.type == "identifier":
            self.use("call", (LOCAL, self.text(callee)), callee)
        elif callee.type == "attribute":
            self.use("call", self.chain(callee), callee.child(callee.child_count - 1))

    def on_assignment(self, node: Node) -> None:
        target, right = node.child(0), node.child_by_field_name("right")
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
            self.declare(name, value, self._statement_scope())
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
        if target and self.text(target).isidentifier() and node.parent:
            source = self.chain(node.child(0))
            steps = ("__enter__", CALL) if node.parent.type == "with_item" else (INSTANCE,)
            self.declare(self.text(target), self.value(source and (*source, *steps), node))
        else:
            self._declare_unknown(target, node)

    def on_loop(self, node: Node) -> None:
        if target := node.child_by_field_name("left"):
            self._declare_unknown(target, target, hoisted=node.type == "for_in_clause")

    def on_lambda(self, node: Node) -> None:
        self.enter(node, "function")
        self._read_parameters(node, ())

    def on_block(self, node: Node) -> None:
        self.enter(node)

    def on_return(self, node: Node) -> None:
        function = self.scope.owner
        if function and node.named_child_count and (result := node.named_child(0)).type != "none":
            function.values.append(self.value(self.chain(result), node))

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
        row, column = node.start_point
        guard = node.parent.parent if column and node.parent else None
        condition = guard.child_by_field_name("condition") if guard else None
        type_only = condition is not None and self.text(condition).rpartition(".")[2] == "TYPE_CHECKING"
        self.imports.append(Import(module, name, row + 1, type_only))


def _is_decorator(node: Node) -> bool:
    return node.type == "decorator" and node.named_child_count > 0


def _first_comment_before(body: Node | None) -> Node | None:
    """The parser leaves a body's leading comments outside it, where they would pass for signature."""
    first = None
    while body and (body := body.prev_sibling) and body.is_extra:
        first = body
    return first


def _docstring_lines(body: Node | None) -> tuple[int, int] | None:
    first = body.named_child(0) if body and body.named_child_count else None
    if first and first.type == "expression_statement" and first.child(0).type == "string":
        return first.start_point[0] + 1, first.end_point[0] + 1
    return None


class _PythonModules(Modules):
    """A module is its dotted name as a path from the repository's root, without an extension."""

    def locate(self, project: Project, importer: str, spelling: str) -> str | None:
        parts = spelling.lstrip(".").split(".")
        module: str | None
        if level := len(spelling) - len(spelling.lstrip(".")):
            folders = importer.split("/")
            module = "/".join(folders[:-level]) if level <= len(folders) else None
        else:
            module = self._top_level(project, importer, parts.pop(0))
        for part in filter(None, parts):
            module = None if module is None else self.submodule(project, module, part)
        return module

    def _top_level(self, project: Project, importer: str, name: str) -> str | None:
        # Python's path holds a script's own folder, but never a folder inside a package.
        folders = importer.split("/")[:-1]
        around = ["/".join(folders[:depth]) for depth in range(len(folders), 0, -1)]
        roots = [folder for folder in around if not project.exists(f"{folder}/__init__.py")] + [""]
        if name in sys.stdlib_module_names:
            roots = roots[:1] if roots[0] == posixpath.dirname(importer) else []
        else:
            roots += [posixpath.join(root, "src") for root in roots]
        candidates = [posixpath.join(root, name) for root in roots]
        for module in candidates:
            if self.files(project, module):
                return module
        if name in sys.stdlib_module_names:
            return None
        return self._installed(project, name) or next(filter(project.has_folder, candidates), None)

    def _installed(self, project: Project, name: str) -> str | None:
        """A package of another part of a monorepo, if there is only one by that name."""
        packages = [
            posixpath.dirname(path)
            for path in project.providers(_PACKAGES, name)
            if not project.exists(posixpath.join(posixpath.dirname(posixpath.dirname(path)), "__init__.py"))
        ]
        return packages[0] if len(packages) == 1 else None

    def files(self, project: Project, module: str) -> Sequence[str]:
        stems = [posixpath.join(module, "__init__")] if not module or project.has_folder(module) else []
        paths = (stem + extension for stem in (*stems, module) for extension in (".py", ".pyi"))
        return next(([path] for path in paths if project.exists(path)), [])

    def submodule(self, project: Project, module: str, name: str) -> str | None:
        child = posixpath.join(module, name)
        return child if project.has_folder(child) or self.files(project, child) else None

    def provides(self, path: str, bindings: Bindings) -> Iterable[tuple[str, str]]:
        folder, name = posixpath.split(path)
        return [(_PACKAGES, posixpath.basename(folder))] if name == "__init__.py" else []


PYTHON = Language(_Python.extract, _PythonModules())

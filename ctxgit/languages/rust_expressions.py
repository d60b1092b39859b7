"""Rust's paths, types, expressions and patterns."""

from tree_sitter import Node

from ctxgit.languages.base import OWN
from ctxgit.languages.extractor import children, first_child
from ctxgit.languages.namespaces import UNKNOWN, Link, Namespaced, child_of, extended, field, through
from ctxgit.languages.rust_modules import MACRO
from ctxgit.languages.scopes import LOCAL, MAX_CHAIN
from ctxgit.model import CALL, ELEMENT, INSTANCE, MANY, MODULE, Chain

FIELD = "field "  # begins its key, since a method may have the same name

_PATHS = ("scoped_identifier", "scoped_type_identifier")
_NAMES = frozenset({"identifier", "type_identifier", "self", "super", "crate"})
_WRAPPED_TYPES = {
    "reference_type": "type",
    "pointer_type": "type",
    "dynamic_type": "trait",
    "abstract_type": "trait",
}
_POINTERS = frozenset({"Box", "Rc", "Arc", "Pin", "Cow", "Ref", "RefMut", "MutexGuard"})
# An option or a result is read as a collection of one.
_HOLDERS = frozenset({"Option", "Result", "Vec", "VecDeque", "HashSet", "BTreeSet"})
_WRAPPERS = frozenset({"parenthesized_expression", "await_expression", "unary_expression"})
_SAME_HOLDER = ("iter", "iter_mut", "into_iter", "as_ref", "as_mut", "map_err", "ok_or", "context")
# Methods of the standard library, as the steps that their results are from their receivers.
_STANDARD_METHODS: dict[str, Chain] = {
    "clone": (),
    **dict.fromkeys(("unwrap", "expect", "unwrap_or", "unwrap_or_default"), (ELEMENT,)),
    **dict.fromkeys(_SAME_HOLDER, (ELEMENT, MANY)),
}


class RustExpressions(Namespaced):
    """A variable is declared as `$name`, since it doesn't hide a module or a type."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.imported: dict[str, Chain] = {}
        self.opaque_end = -1  # of an attribute or a macro's definition, whose tokens are no calls

    def segments(self, node: Node | None) -> list[str]:
        """Of a path, without type arguments. Empty for what is no path."""
        names: list[str] = []
        while node and len(names) < MAX_CHAIN:
            if node.type in _NAMES:
                return [self.text(node), *reversed(names)]
            if node.type in _PATHS:
                names.append(self.text(field(node, "name")))
                if (node := field(node, "path")) is None:
                    return names[::-1]
            elif node.type.startswith("generic_") or node.type == "qualified_type":
                node = node.child(0)
            else:
                node = first_child(node) if node.type == "bracketed_type" else None
        return []

    def inline_modules(self) -> list[Chain]:
        return [scope.owner.chain for scope in self.scopes() if scope.kind == "namespace" and scope.owner]

    def path(self, names: list[str], *, is_value: bool = False) -> Chain:
        if not names:
            return ()
        first, rest = names[0], names[1:]
        if is_value and not rest and self.is_local(f"${first}"):
            return (LOCAL, f"${first}")
        if first == "Self":
            return extended(self.context.owner, *rest)
        if first == "crate":
            return (MODULE, OWN + first, *rest)
        if first not in ("self", "super"):
            return (LOCAL, *names)
        rest = [name for name in names if name not in ("self", "super")]
        modules, levels = self.inline_modules(), names.count("super")
        if levels < len(modules):
            return (*modules[levels], *rest)
        return (MODULE, OWN + "::".join(["super"] * (levels - len(modules)) or ["self"]), *rest)

    def link(self, node: Node) -> Link:
        kind = node.type
        if kind in _NAMES or kind in _PATHS:
            return None, self.path(self.segments(node), is_value=True)
        if kind == "field_expression":
            return through(node.child(0), FIELD + self.text(field(node, "field")))
        if kind == "call_expression":
            receiver, name = self.callee(node)
            if receiver:
                return through(receiver, *_STANDARD_METHODS.get(self.text(name), (self.text(name), CALL)))
            names, argument = self.segments(name), first_child(field(node, "arguments"))
            if len(names) == 2 and names[0] in _POINTERS and names[1] in ("new", "clone"):
                return through(argument)
            if names[-1:] == ["default"] and len(names) > 1:  # usually derived
                return None, extended(self.path(names[:-1]), INSTANCE)
            return None, extended(self.path(names, is_value=True), CALL)
        if kind in ("try_expression", "index_expression"):
            is_slice = child_of(node, "range_expression") is not None
            return through(node.child(0), *(() if is_slice else (ELEMENT,)))
        if kind in ("struct_expression", "type_cast_expression"):
            return None, self.instance(field(node, "name") or field(node, "type"))
        if kind == "reference_expression":
            return through(field(node, "value"))
        return through(first_child(node)) if kind in _WRAPPERS else UNKNOWN

    def callee(self, call: Node) -> tuple[Node | None, Node | None]:
        """A receiver and a method's name, or else None and a path."""
        callee = call.child(0)
        callee = callee.child(0) if callee.type == "generic_function" else callee
        return (
            (callee.child(0), field(callee, "field")) if callee.type == "field_expression" else (None, callee)
        )

    def instance(self, stated: Node | None) -> Chain:
        steps: Chain = (INSTANCE,)
        for _ in range(MAX_CHAIN):
            if stated is None:
                break
            name = self.segments(stated)[-1:] if stated.type == "generic_type" else []
            if stated.type in _WRAPPED_TYPES:
                stated = field(stated, _WRAPPED_TYPES[stated.type])
            elif stated.type in ("bounded_type", "array_type"):
                steps += (MANY,) if stated.type == "array_type" else ()
                stated = first_child(stated)
            elif name and (name[0] in _POINTERS or name[0] in _HOLDERS):
                arguments = [
                    each for each in children(field(stated, "type_arguments")) if each.type != "lifetime"
                ]
                stated, steps = next(iter(arguments), None), (*steps, MANY) if name[0] in _HOLDERS else steps
            else:
                return extended(self.path(self.segments(stated)), *steps)
        return ()

    def declare_pattern(self, pattern: Node | None, chain: Chain, place: Node) -> None:
        """Its variables, each as its part of `chain`. They take effect after `place`."""
        pending = [(pattern, chain)] if pattern else []
        for node, whole in pending:
            kind, chain = node.type, whole if len(whole) < MAX_CHAIN else ()
            if kind in ("identifier", "shorthand_field_identifier"):
                if not (name := self.text(node))[:1].isupper():  # else a constant or a variant
                    self.declare(f"${name}", self.value(chain, place, typed=True))
            elif kind in ("struct_pattern", "tuple_struct_pattern"):
                pending += self._fields(node, chain)
            elif kind in ("mut_pattern", "ref_pattern", "reference_pattern", "match_pattern"):
                pending += [(part, chain) for part in children(node) if part != field(node, "condition")]
            elif kind.endswith("_pattern"):
                pending += [(part, ()) for part in children(node)]

    def _fields(self, pattern: Node, chain: Chain) -> list[tuple[Node, Chain]]:
        names, parts = self.segments(pattern.child(0)), children(pattern)[1:]
        if names in (["Some"], ["Ok"]):
            return [(part, extended(chain, ELEMENT)) for part in parts]
        # A variant's fields are bound in its enum.
        owner = extended(self.path(names[:-1]), INSTANCE) if names[-2:-1] and names[-2][0].isupper() else ()
        prefix = f"{FIELD}{names[-1]} " if owner else FIELD
        owner = owner or extended(self.path(names), INSTANCE)
        fields = []
        for index, part in enumerate(parts):
            if part.type == "remaining_field_pattern":
                owner = ()
            key = self.text(field(part, "name")) if part.type == "field_pattern" else str(index)
            inner = field(part, "pattern") or field(part, "name") if part.type == "field_pattern" else part
            fields.append((inner or part, extended(owner, prefix + key)))
        return fields

    def on_call(self, node: Node) -> None:
        receiver, name = self.callee(node)
        if receiver and name:
            self.use("call", extended(self.chain(receiver), self.text(name)), name)
        elif name:
            self.use("call", self.path(self.segments(name), is_value=True), name)

    def use_macro(self, names: list[str], node: Node) -> None:
        path = (
            self.path(names)
            if len(names) > 1
            else self.imported.get("".join(names), (MODULE, f"{OWN}self", *names))
        )
        if len(path) > 2:
            self.use("call", (*path[:-1], path[-1] + MACRO), node)

    def on_invocation(self, node: Node) -> None:
        self.use_macro(self.segments(node.child(0)), node)

    def on_tokens(self, node: Node) -> None:
        """A macro's arguments aren't parsed, but most are expressions: find the calls among their tokens."""
        if node.start_byte < self.opaque_end:
            return
        self.enter(node)
        names: list[str] = []
        chain: Chain = ()
        previous, before, is_binding = "", node, False
        for token in node.children:
            kind = token.type
            if kind in _NAMES:
                text = self.text(token)
                if previous == ".":
                    names, chain = [], extended(chain[:MAX_CHAIN], FIELD + text)
                elif is_binding or previous in ("fn", "let", "for", "mut", "struct"):
                    self.declare(f"${text}", self.fixed((), typed=True))
                    names, chain = [], ()
                else:
                    names = [*names[:MAX_CHAIN], text] if previous == "::" else [text]
                    is_whole = previous != "::" or len(names) > 1
                    chain, names = (self.path(names, is_value=True), names) if is_whole else ((), [])
            elif kind == "token_tree" and previous == "!":
                self.use_macro(names, before)
                names, chain = [], ()
            elif kind == "token_tree" and previous in _NAMES and self.source[token.start_byte] == ord("("):
                method = chain[-1].removeprefix(FIELD) if chain and not names else ""
                callee = (*chain[:-1], method) if method else chain
                self.use("call", callee, before)
                standard = _STANDARD_METHODS.get(method)
                names, chain = [], extended(callee, CALL) if standard is None else (*chain[:-1], *standard)
            elif kind not in (".", "::", "!") or previous not in (*_NAMES, "token_tree"):
                is_binding = (kind == "|" and not is_binding and previous not in (*_NAMES, "token_tree")) or (
                    is_binding and kind != "|"
                )
                names, chain = [], extended(chain, ELEMENT) if kind == "?" else ()
            previous, before = kind, token

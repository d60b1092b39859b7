"""The accessors, builders and constructors that Lombok generates. Using one is a use of its class."""

from ctxgit.languages.java_expressions import JavaExpressions
from ctxgit.languages.java_members import Member, Owner, elements
from ctxgit.model import CLASS, INSTANCE, Chain

_GETTERS = frozenset({"Getter", "Data", "Value"})
_SETTERS = frozenset({"Setter", "Data"})
_BUILDERS = frozenset({"Builder", "SuperBuilder"})
_BUILDER = "<builder>"


def constructor_fields(owner: Owner) -> list[Member]:
    """The fields that a generated constructor takes."""
    marks = owner.member.annotations
    fields = [field for field in owner.fields if "static" not in field.words]
    if "AllArgsConstructor" in marks or "Value" in marks:
        return [field for field in fields if not (field.has_value and "final" in field.words)]
    if "RequiredArgsConstructor" in marks or "Data" in marks:
        return [f for f in fields if not f.has_value and ("final" in f.words or "NonNull" in f.annotations)]
    return []


def read_class(reader: JavaExpressions, owner: Owner) -> None:
    if b"lombok" not in reader.source:
        return
    marks, this = owner.member.annotations, (*owner.definition.chain, INSTANCE)

    def generate(name: str, result: Chain) -> None:
        reader.generate(owner.definition, name, result, owner.member.node)

    def is_set(option: str) -> bool:
        return any(reader.text(node) == "true" for node in elements(reader, marks.get("Accessors"), option))

    is_fluent, is_chained = is_set("fluent"), is_set("chain") or is_set("fluent")
    has_builder = not _BUILDERS.isdisjoint(marks)
    builder = (*owner.definition.chain, _BUILDER)
    for field in owner.fields:
        is_static, name = "static" in field.words, field.name
        applied = {*field.annotations, *(() if is_static else marks)} - ({"Value"} & field.annotations.keys())
        is_flag = field.type_name == "boolean"
        title = (
            name[2:] if is_flag and name[:2] == "is" and name[2:3].isupper() else name[:1].upper() + name[1:]
        )
        if applied & _GETTERS:
            generate(f"{name if is_fluent else ('is' if is_flag else 'get') + title}/0", field.stated)
        if applied & _SETTERS and "final" not in field.words:
            generate(f"{name if is_fluent else 'set' + title}/1", this if is_chained else ())
        if "With" in applied:
            generate(f"with{title}/1", this)
        if has_builder and not is_static:
            generate(f"{_BUILDER}.{name}/1", builder)
    if has_builder:
        inner = (CLASS, f"{owner.definition.qualified}.{_BUILDER}", INSTANCE)
        reader.declare(_BUILDER, reader.value(inner, owner.member.node))
        for name, result in (("builder/0", builder), ("toBuilder/0", builder), (f"{_BUILDER}.build/0", this)):
            generate(name, result)
    counts = [len(constructor_fields(owner))] if constructor_fields(owner) else []
    for count in counts + [0] * ("NoArgsConstructor" in marks):
        generate(f"<init>/{count}", ())

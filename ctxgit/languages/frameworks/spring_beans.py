"""A field or a parameter that Spring injects, to the components and `@Bean` methods that can fill it."""

from ctxgit.languages.base import Evaluator, Linked, nearest
from ctxgit.languages.frameworks.lombok import constructor_fields
from ctxgit.languages.java_expressions import JavaExpressions
from ctxgit.languages.java_members import Member, Owner, literal
from ctxgit.languages.offers import offered, word
from ctxgit.model import FOREIGN, INSTANCE, MANY, Chain, Meaning

_BEANS = "spring beans"  # by the simple name of a type that they have
_SUBTYPES = "java subtypes"
_COMPONENTS = ("Component", "Service", "Repository", "Controller", "RestController", "Configuration", "Named")
_INJECTED = frozenset({"Autowired", "Inject", "Resource"})
_GATHERING = frozenset({"List", "Set", "Collection", "Map"})  # these get every bean of a type
_MAX_SUBTYPES = 200
_MAX_RIVALS = 6


def read_class(reader: JavaExpressions, owner: Owner) -> None:
    marks, node = owner.member.annotations, owner.member.node
    stereotype = next(filter(None, map(marks.get, _COMPONENTS)), None)
    name = owner.member.name
    if stereotype:
        bean = literal(reader, stereotype, "value") or name[:1].lower() + name[1:]
        this = (*owner.definition.chain, INSTANCE)
        for type_name in (name, *(base for base, _ in owner.bases)):
            _offer(reader, type_name, owner.member, bean, owner.definition.chain, this)
    elif owner.definition.kind == "interface" or "abstract" in owner.member.words:
        for base, _ in owner.bases:
            reader.offer(_SUBTYPES, base, node, word(name))

    wanted = [(field, field) for field in owner.fields if not _INJECTED.isdisjoint(field.annotations)]
    makers = [
        method for method in owner.methods if method.definition and method.definition.kind == "constructor"
    ]
    if stereotype and not makers:
        wanted += [(field, field) for field in constructor_fields(owner) if (field, field) not in wanted]
    for method in owner.methods:
        if "Bean" in method.annotations and method.definition:
            bean = literal(reader, method.annotations["Bean"], "value", "name") or method.name
            _offer(reader, method.type_name, method, bean, method.definition.chain, method.stated)
        is_only_maker = stereotype and makers == [method]
        if is_only_maker or "Bean" in method.annotations or not _INJECTED.isdisjoint(method.annotations):
            wanted += [(parameter, method) for parameter in method.parameters]
    for point, user in wanted:
        marks = point.annotations
        if "Value" not in marks:
            named = literal(reader, marks.get("Qualifier") or marks.get("Named"), "value")
            named = named or literal(reader, marks.get("Resource"), "name")
            chain = reader.found_by(
                "spring_beans.beans", point.node, point.stated, word(named), word(point.name)
            )
            reader.use_from(user.definition or owner.definition, "inject", chain, point.node)


def _offer(
    reader: JavaExpressions, type_name: str, member: Member, bean: str, target: Chain, made: Chain
) -> None:
    names = f"{bean} {literal(reader, member.annotations.get('Qualifier'), 'value')}"
    is_primary = word("primary") if "Primary" in member.annotations else ()
    reader.offer(_BEANS, type_name, member.node, target, made, word(names), is_primary)


def beans(evaluator: Evaluator, path: str, stated: Chain, qualifier: Chain, variable: Chain) -> Linked:
    wanted = evaluator.values(path, stated)
    takes_all = len(wanted) == 1 and bool(wanted[0].arguments) and _is_gathering(wanted[0])
    wanted = wanted[0].arguments[-1] if takes_all else wanted
    if len(wanted) != 1 or wanted[0].kind not in (INSTANCE, FOREIGN):
        return Linked()
    found = list(evaluator.once(_beans_of_type, wanted[0]._replace(arguments=())))
    if qualifier[1]:
        found = [bean for bean in found if qualifier[1] in bean[1]]
    if not takes_all:
        closest = nearest(sorted({target.path for target, _, _ in found}), _module(path))
        found = [bean for bean in found if bean[0].path in closest]
        found = (
            [bean for bean in found if bean[2]] or [bean for bean in found if variable[1] in bean[1]] or found
        )
    if not takes_all and len(found) > _MAX_RIVALS:
        return Linked()
    return Linked(tuple(target for target, _, _ in found), takes_all or len(found) == 1)


def _module(path: str) -> str:
    """Within one part of a build, no bean is nearer than another."""
    return path[: path.find("src/main/") + 9] if "src/main/" in path else path[: path.find("src/") + 4]


def _is_gathering(value: Meaning) -> bool:
    return value.kind == MANY or (not value.is_own and value.name in _GATHERING)


def _beans_of_type(
    evaluator: Evaluator, wanted: Meaning
) -> tuple[tuple[Meaning, tuple[str, ...], bool], ...]:
    names = [wanted.name.rpartition(".")[2]]
    for name in names:
        below = {subtype[1] for _, (subtype,) in offered(evaluator, _SUBTYPES, name)}
        names += sorted(below.difference(names))[: max(0, _MAX_SUBTYPES - len(names))]
    found = {}
    for name in names:
        for path, (target, made, bean, is_primary) in offered(evaluator, _BEANS, name):
            for value in evaluator.values(path, made):
                types = evaluator.lineage(value) if value.kind == INSTANCE else (value,)
                if any(kind[1:3] == wanted[1:3] for kind in types):
                    found[Meaning(target[0], path, target[1])] = tuple(bean[1].split()), bool(is_primary)
    return tuple((target, *rest) for target, rest in found.items())

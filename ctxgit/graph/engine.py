"""Following a chain through imports, classes and declared types to the definitions that it can mean."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from ctxgit.graph.generics import in_context, nearest_last, seen_from, substituted
from ctxgit.graph.lookups import Recorder
from ctxgit.languages import language_name, load_language
from ctxgit.languages.base import OWN, Linked, Modules, Place
from ctxgit.languages.frameworks import load_link
from ctxgit.languages.nesting import ARGUMENTS, BRANCHES, EITHER, MARKS, OF, OVERRIDDEN, unnested
from ctxgit.model import (
    BUILT_IN,
    CALL,
    CALLABLE,
    CLASS,
    EACH,
    ELEMENT,
    ENTERED,
    FOREIGN,
    FREE,
    FUNCTION,
    INSTANCE,
    LIBRARY,
    LIKE,
    LINK,
    MANY,
    MAPPING,
    MODULE,
    NAME,
    PARAMETER,
    RECORD,
    SUPER,
    TUPLE,
    UNTYPED,
    VARIABLE,
    WILDCARD,
    Chain,
    Meaning,
    Meanings,
    bases_key,
    generic_bases_key,
    parameters_key,
    value_key,
)

T = TypeVar("T")

_UNKNOWN = Meaning("unknown", "", "")  # a name that is bound, but to nothing of the project's
_OTHER = Meaning("other", "", "")  # beside the options of a union that are known, those that aren't

_CONTAINERS = (MANY, MAPPING, TUPLE, RECORD)

# (kind of value, step) -> the kind that it leads to, of the same class
_CONVERSIONS = {
    (CLASS, CALL): INSTANCE,
    (CLASS, INSTANCE): INSTANCE,
    (CLASS, SUPER): SUPER,
    (CLASS, ELEMENT): CLASS,  # type arguments, where they look like an index
    (FUNCTION, ELEMENT): FUNCTION,
    (FUNCTION, INSTANCE): INSTANCE,  # a function used as a constructor
    # A type parameter or an alias, which stands for an instance already.
    **{
        (kind, INSTANCE): kind for kind in (INSTANCE, PARAMETER, FOREIGN, CALLABLE, _OTHER.kind, *_CONTAINERS)
    },
}
_CONVERTING_STEPS = frozenset({CALL, INSTANCE, SUPER, ELEMENT, EACH, ENTERED, MANY})
_OF_CLASS = (CLASS, INSTANCE, SUPER)
_VAGUE = (_UNKNOWN.kind, UNTYPED)
_ARITIES = ("", *map(str, range(8)))


class Engine:
    def __init__(self, project: Recorder) -> None:
        self.project = project
        self._once = project.once

    def values(self, path: str, chain: Chain) -> Meanings:
        """More than one means that the chain is ambiguous."""
        if not chain:
            return ()
        root, argument, start = chain[0], chain[1], 2
        if root == NAME:
            values = self._once(self._bound, path, argument)
        elif root == MODULE:
            importer = path if argument.startswith(OWN) else path[: path.rfind("/") + 1]
            language = language_name(path)
            values = self._once(self._import, language, importer, argument)
            if len(chain) > 2 and values and "/" not in chain[2] and load_language(language).modules.library:
                values, start = self._once(self._step, values[0], chain[2]), 3
                values = values or self._once(self._foreign, language, chain[2])
        elif root == BUILT_IN:
            values = self._once(self._foreign, language_name(path), argument)
        elif root == LINK:
            targets, certain = self.linked(path, chain)
            values, start = targets if certain else (), 3
        else:
            values = (Meaning(root, path, argument),)
        for step in chain[start:]:
            if not values:
                break
            if step[-1:] in MARKS:
                member, _, step = step.partition(step[-1])
                values = self.step(values, member[:-1]) if member else values
                values = values and self._nested(path, values, step)
            elif len(values) == 1:
                values = self._once(self._step, values[0], step)
            else:
                values = self.step(values, step)
        return values

    def linked(self, path: str, chain: Chain) -> Linked:
        return load_link(chain[1])(self, path, *unnested(chain[2])[1])

    def once(self, compute: Callable[..., tuple[T, ...]], *arguments: Hashable) -> tuple[T, ...]:
        return self._once(compute, self, *arguments)

    def step(self, values: Meanings, *steps: str) -> Meanings:
        for step in steps:
            values = _distinct([self._once(self._step, value, step) for value in values])
        return values

    def held(self, variable: Meaning) -> Meanings:
        """What a variable holds, or a function returns."""
        return in_context(variable, self._once(self._bound, variable.path, value_key(variable.name)))

    def parameters(self, function: Meaning) -> tuple[Meanings, ...]:
        stated = self._once(self._parameters, function.path, function.name)
        return tuple([in_context(function, values) for values in stated]) if function.arguments else stated

    def _parameters(self, path: str, function_id: str) -> tuple[Meanings, ...]:
        chains = self.project.binding(path, parameters_key(function_id)) or ()
        return tuple([self.values(path, chain) for chain in chains])

    def files(self, module: Meaning) -> Sequence[str]:
        return self._once(self._files, module)

    def _files(self, module: Meaning) -> tuple[str, ...]:
        return tuple(_rules(module).files(self.project, module.name))

    def submodule(self, module: Meaning, name: str) -> Meanings:
        found = _rules(module).submodule(self.project, module.name, name)
        return () if found is None else (Meaning(MODULE, module.path, found),)

    def _import(self, language: str, importer: str, spelling: str) -> Meanings:
        module = load_language(language).modules.locate(self.project, importer, spelling)
        return () if module is None else (Meaning(MODULE, language, module),)

    def _foreign(self, language: str, name: str) -> Meanings:
        """A type from outside the project, where the language has a library that may describe it."""
        library = load_language(language).modules.library
        if not library or not name.isidentifier():
            return ()
        return self._once(self._bound, library, name) or (Meaning(FOREIGN, LIBRARY + name, name),)

    def _bound(self, path: str, key: str) -> Meanings:
        chains = self.project.binding(path, key)
        if chains is None:
            return ()
        return _distinct([self.values(path, chain) for chain in chains]) or (_UNKNOWN,)

    def _bound_at(self, places: Iterable[Place]) -> Meanings:
        found: Meanings = ()
        for path, key in places:
            if self.project.binding(path, key) is not None:
                found += self._once(self._bound, path, key)
        return found if len(found) < 2 else _distinct([found])

    def _nested(self, path: str, values: Meanings, step: str) -> Meanings:
        label, chains = unnested(step)
        if label in (ARGUMENTS, OVERRIDDEN):
            rules = _rules_at(path)
            choose = rules.applicable if label == ARGUMENTS else rules.overridden
            return choose(self, values, lambda: [self._known(path, chain) for chain in chains])
        parts = tuple([self._known(path, chain) for chain in chains])
        if label in (EITHER, BRANCHES):
            known = _distinct(parts)
            if label == BRANCHES and not all(parts):
                known = tuple([value for value in known if value.kind not in (FUNCTION, CLASS, MODULE)])
            return known if all(parts) or not known else (*known, _OTHER)
        if label == OF:
            return tuple(
                [v._replace(arguments=parts) if v.kind in (CLASS, INSTANCE, FOREIGN) else v for v in values]
            )
        if label.isdigit():
            return (Meaning(PARAMETER, path, f"{values[0].name}/{label}", parts),)
        return (Meaning(label, path, values[0].name, parts),)

    def _known(self, path: str, chain: Chain) -> Meanings:
        return tuple([value for value in self.values(path, chain) if value.kind not in _VAGUE])

    def _step(self, value: Meaning, step: str) -> Meanings:
        kind = value.kind
        if step == LIKE:
            return () if kind == FUNCTION else (value,)
        if kind == VARIABLE:
            own = () if step in _CONVERTING_STEPS else self._member(value, step)
            return own or self.step(self.held(value), step)
        if kind == UNTYPED:
            return (Meaning(UNTYPED, "", "" if step in _CONVERTING_STEPS else step),)
        if converted := _CONVERSIONS.get((kind, step)):
            return (Meaning(converted, value.path, value.name, () if kind == FUNCTION else value.arguments),)
        if step == MANY:
            return () if value is _UNKNOWN else (Meaning(MANY, value.path, "", ((value,),)),)
        if kind == PARAMETER:
            return self.step(value.arguments[0], step) if value.arguments else ()
        if kind == FOREIGN:
            # With no type to take from its arguments, foreign code can't give one of the project's.
            is_plain = not value.arguments and (step == CALL or step.endswith("/0") or step.isidentifier())
            return (Meaning(FOREIGN, value.path, ""),) if is_plain else ()
        if kind in _CONTAINERS:
            return self._in_container(value, step)
        if kind in (FUNCTION, CALLABLE) and (found := self._of_function(value, step)) is not None:
            return found
        found = self._of_overloads(value, step) if "/" in step else self._member(value, step)
        if found or kind != INSTANCE:
            return found
        # A class may be a container by its own methods, or by being another name for one.
        protocol = _rules_at(value.path).container_protocol.get(step)
        return (protocol and self.step((value,), *protocol)) or self.step(self._aliased(value), step)

    def _of_function(self, function: Meaning, step: str) -> Meanings | None:
        is_defined = function.kind == FUNCTION
        if step == CALL:
            return self.held(function) if is_defined else _at(function.arguments, 0)
        if step.startswith("<parameter "):
            return _at(self.parameters(function) if is_defined else function.arguments[1:], int(step[11:-1]))
        return None

    def _in_container(self, container: Meaning, step: str) -> Meanings:
        kind, parts = container.kind, container.arguments
        if kind == RECORD:
            return _distinct([parts[n + 1] for n in range(0, len(parts), 2) if parts[n][0].name == step])
        if step.startswith("<item "):
            return _at(parts, int(step[6:-1]) if kind == TUPLE else 0)
        if step in (ELEMENT, EACH, ENTERED):
            return () if kind == TUPLE else _at(parts, int(kind == MAPPING and step == ELEMENT))
        result = _rules_at(container.path).container_method(container, step)
        return (Meaning(CALLABLE, container.path, "", (result,)),) if result else ()

    def _aliased(self, instance: Meaning) -> Meanings:
        """What else an instance is, where a type is another name for a union or a container."""
        classes = [value for value in self.lineage(instance) if value.kind == CLASS]
        keys = [(owner, (owner.path, value_key(owner.name))) for owner in classes]
        return _distinct([seen_from(owner, self._bound_at([place])) for owner, place in keys])

    def _of_overloads(self, value: Meaning, step: str) -> Meanings:
        name, _, overload = step.partition("/")
        if overload == "?":
            return _distinct([self._member(value, f"{name}/{arity}") for arity in _ARITIES])
        keys = dict.fromkeys((step, f"{name}/{overload.partition('/')[0]}", f"{name}/"))
        if overload != "0" and value.kind != MODULE and _rules_at(value.path).inherits_overloads:
            return _distinct([self._member(value, key) for key in keys])
        return next(filter(None, (self._member(value, key) for key in keys)), ())

    def _member(self, value: Meaning, name: str) -> Meanings:
        if value.kind == MODULE:
            return self._module_member(value, name)
        if value.kind == FREE:
            return self._free_name(value, name)
        if value.kind in (VARIABLE, FUNCTION):
            return self._once(self._bound, value.path, f"{value.name}.{name}")
        if value.kind not in _OF_CLASS:
            return ()
        members: Meanings = ()
        for owner in self.lineage(value)[value.kind == SUPER :]:
            rules = _rules_at(owner.path)
            places = rules.member_places(self.project, owner.path, f"{owner.name}.{name}")
            if owner.kind == CLASS and (found := self._bound_at(places)):
                found = seen_from(owner, found)
                if not rules.inherits_overloads or "/" not in name or name.endswith("/0") or name[0] == "<":
                    return found
                members += rules.not_overridden(self, found, members)
        return members

    def lineage(self, value: Meaning) -> Meanings:
        """A class and its ancestors, each before its own bases and in the order written."""
        classes = self._once(self._lineage, value.path, value.name)
        if not value.arguments:
            return classes
        own = Meaning(CLASS, value.path, value.name, value.arguments)
        return (own, *substituted(classes[1:], (own,)))

    def _lineage(self, path: str, class_id: str) -> Meanings:
        classes = [Meaning(CLASS, path, class_id)]
        generic = self._bound_at([(path, generic_bases_key(class_id))])
        for base in generic or self._once(self._bound, path, bases_key(class_id)):
            for held in self.held(base) if base.kind == VARIABLE else (base,):
                if held.kind == CLASS:
                    classes += self.lineage(held)
                elif held.kind == FOREIGN:
                    classes.append(held)
        return nearest_last(classes)

    def _module_member(self, module: Meaning, name: str) -> Meanings:
        own = self._bound_at(_rules(module).places(self.project, module.name, name))
        if own and own != (_UNKNOWN,):
            return own
        if found := self.submodule(module, name) or own:
            return found
        # Modules that re-export one another whole often form cycles.
        sources, seen = [module], {module}
        for source in sources:
            for inner in self._once(self._wildcard_sources, source):
                if inner not in seen and _rules(inner).shares(self.project, inner.name, name):
                    if found := self._bound_at(_rules(inner).places(self.project, inner.name, name)):
                        return found
                    sources.append(inner)
                seen.add(inner)
        return ()

    def _wildcard_sources(self, module: Meaning) -> Meanings:
        places = _rules(module).places(self.project, module.name, WILDCARD)
        return tuple([value for value in self._bound_at(places) if value.kind == MODULE])

    def _free_name(self, scope: Meaning, name: str) -> Meanings:
        class_id = scope.name
        while class_id:
            if found := self._member(Meaning(CLASS, scope.path, class_id), name):
                return found
            class_id = class_id.rpartition(".")[0]
        if found := self._bound_at([(scope.path, name)]):
            return found
        for source in self._once(self._bound, scope.path, WILDCARD):
            is_shared = source.kind != MODULE or _rules(source).shares(self.project, source.name, name)
            if is_shared and source.kind != FOREIGN and (found := self._once(self._step, source, name)):
                return found
        return self._once(self._foreign, language_name(scope.path), name) if name[:1].isupper() else ()


def _rules(module: Meaning) -> Modules:
    return load_language(module.path).modules


def _rules_at(path: str) -> Modules:
    return load_language(language_name(path)).modules


def _at(parts: Sequence[Meanings], index: int) -> Meanings:
    return parts[index] if index < len(parts) else ()


def _distinct(groups: Sequence[Meanings]) -> Meanings:
    values = groups[0] if len(groups) == 1 else tuple([value for group in groups for value in group])
    if len(values) < 2:
        return values
    known = tuple([value for value in dict.fromkeys(values) if value.kind not in _VAGUE])
    return known or (min(values),)

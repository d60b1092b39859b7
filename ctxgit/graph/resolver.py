"""Following a chain through imports, classes and declared types to the definitions that it can mean."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ctxgit.graph.lookups import Recorder
from ctxgit.languages import language_name, load_language
from ctxgit.languages.base import OWN, Modules, Place
from ctxgit.model import (
    CALL,
    CLASS,
    ELEMENT,
    FREE,
    FUNCTION,
    INSTANCE,
    LIKE,
    MANY,
    MODULE,
    NAME,
    SUPER,
    VARIABLE,
    WILDCARD,
    Chain,
    bases_key,
    value_key,
)


class Value(NamedTuple):
    """What a chain stands for. `kind` is a chain's root, or INSTANCE, MANY or SUPER of the class `name`."""

    kind: str
    path: str  # for a module, its language
    name: str


Values = tuple[Value, ...]

_UNKNOWN = Value("unknown", "", "")  # a name that is bound, but to nothing of the project's

# (kind of value, step) -> the kind that it leads to, of the same class
_CONVERSIONS = {
    (CLASS, CALL): INSTANCE,
    (CLASS, INSTANCE): INSTANCE,
    (CLASS, SUPER): SUPER,
    (CLASS, ELEMENT): CLASS,  # type arguments, where they look like an index
    (FUNCTION, ELEMENT): FUNCTION,
    (FUNCTION, INSTANCE): INSTANCE,  # a function used as a constructor
    (INSTANCE, INSTANCE): INSTANCE,  # a type parameter, which stands for an instance of its bound
    (INSTANCE, MANY): MANY,
    (MANY, ELEMENT): INSTANCE,
}
_CONVERTING_STEPS = frozenset(step for _, step in _CONVERSIONS)
_ARITIES = ("", *map(str, range(8)))


class Resolver:
    def __init__(self, project: Recorder) -> None:
        self._project = project
        self._once = project.once

    def evaluate(self, path: str, chain: Chain) -> Values:
        """More than one value means that the chain is ambiguous."""
        root, argument = chain[0], chain[1]
        if root == NAME:
            values = self._once(self._bound, path, argument)
        elif root == MODULE:
            importer = path if argument.startswith(OWN) else path[: path.rfind("/") + 1]
            values = self._once(self._import, language_name(path), importer, argument)
        else:
            values = (Value(root, path, argument),)
        for step in chain[2:]:
            if len(values) == 1:
                values = self._once(self._step, values[0], step)
            else:
                values = _distinct(self._once(self._step, value, step) for value in values)
        return values

    def held(self, variable: Value) -> Values:
        """What a variable holds, or a function returns."""
        return self._once(self._bound, variable.path, value_key(variable.name))

    def files(self, module: Value) -> Sequence[str]:
        return self._once(self._files, module)

    def _files(self, module: Value) -> tuple[str, ...]:
        return tuple(_rules(module).files(self._project, module.name))

    def submodule(self, module: Value, name: str) -> Values:
        found = _rules(module).submodule(self._project, module.name, name)
        return () if found is None else (Value(MODULE, module.path, found),)

    def _import(self, language: str, importer: str, spelling: str) -> Values:
        module = load_language(language).modules.locate(self._project, importer, spelling)
        return () if module is None else (Value(MODULE, language, module),)

    def _bound(self, path: str, key: str) -> Values:
        chains = self._project.binding(path, key)
        if chains is None:
            return ()
        return _distinct(self.evaluate(path, chain) for chain in chains) or (_UNKNOWN,)

    def _bound_at(self, places: Iterable[Place]) -> Values:
        return _distinct(
            self._once(self._bound, path, key)
            for path, key in places
            if self._project.binding(path, key) is not None
        )

    def _step(self, value: Value, step: str) -> Values:
        if step == LIKE:
            return () if value.kind == FUNCTION else (value,)
        if value.kind == VARIABLE:
            own = () if step in _CONVERTING_STEPS else self._member(value, step)
            return own or _distinct(self._once(self._step, held, step) for held in self.held(value))
        if step == CALL and value.kind == FUNCTION:
            return self.held(value)
        if step == CALL and value.kind == INSTANCE:
            return self._member(value, CALL)
        if step in _CONVERTING_STEPS:
            kind = _CONVERSIONS.get((value.kind, step))
            return (Value(kind, value.path, value.name),) if kind else ()
        name, slash, overload = step.partition("/")
        if overload == "?":
            return _distinct(self._member(value, f"{name}/{arity}") for arity in _ARITIES)
        for key in dict.fromkeys((step, name + slash + overload.partition("/")[0], name + slash)):
            if found := self._member(value, key):
                return found
        return ()

    def _member(self, value: Value, name: str) -> Values:
        if value.kind == MODULE:
            return self._module_member(value, name)
        if value.kind == FREE:
            return self._free_name(value, name)
        if value.kind in (VARIABLE, FUNCTION):
            return self._once(self._bound, value.path, f"{value.name}.{name}")
        if value.kind not in (CLASS, INSTANCE, SUPER):
            return ()
        lineage = self._once(self._lineage, value.path, value.name)
        for _, path, class_id in lineage[value.kind == SUPER :]:
            rules = load_language(language_name(path)).modules
            if found := self._bound_at(rules.member_places(self._project, path, f"{class_id}.{name}")):
                return found
        return ()

    def _lineage(self, path: str, class_id: str) -> Values:
        """A class and its ancestors, each before its own bases and in the order written."""
        classes = [Value(CLASS, path, class_id)]
        for base in self._once(self._bound, path, bases_key(class_id)):
            for held in self.held(base) if base.kind == VARIABLE else (base,):
                if held.kind == CLASS:
                    classes += self._once(self._lineage, held.path, held.name)
        return tuple(reversed(dict.fromkeys(reversed(classes))))

    def _module_member(self, module: Value, name: str) -> Values:
        rules = _rules(module)
        own = self._bound_at(rules.places(self._project, module.name, name))
        if own and own != (_UNKNOWN,):
            return own
        if found := self.submodule(module, name) or own:
            return found
        for source in self._once(self._wildcard_sources, module):
            if found := self._bound_at(_rules(source).places(self._project, source.name, name)):
                return found
        return ()

    def _wildcard_sources(self, module: Value) -> Values:
        """All that a module re-exports whole, however indirectly. Such modules often form cycles."""
        sources, seen = [module], {module}
        for source in sources:
            places = _rules(source).places(self._project, source.name, WILDCARD)
            new = [value for value in self._bound_at(places) if value.kind == MODULE and value not in seen]
            sources += new
            seen.update(new)
        return tuple(sources[1:])

    def _free_name(self, scope: Value, name: str) -> Values:
        class_id = scope.name
        while class_id:
            if found := self._member(Value(CLASS, scope.path, class_id), name):
                return found
            class_id = class_id.rpartition(".")[0]
        if found := self._bound_at([(scope.path, name)]):
            return found
        for source in self._once(self._bound, scope.path, WILDCARD):
            if found := self._once(self._step, source, name):
                return found
        return ()


def _rules(module: Value) -> Modules:
    return load_language(module.path).modules


def _distinct(groups: Iterable[Values]) -> Values:
    values = [value for group in groups for value in group]
    if len(values) < 2:
        return tuple(values)
    return tuple([value for value in dict.fromkeys(values) if value is not _UNKNOWN]) or (_UNKNOWN,)

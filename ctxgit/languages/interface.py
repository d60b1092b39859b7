"""A file's bindings: what its scopes and definitions show to other files."""

from collections.abc import Sequence

from ctxgit.languages.nesting import MARKS
from ctxgit.languages.scopes import Declaration, Definition, NameResolver, Scope
from ctxgit.model import (
    FUNCTION,
    NOTHING,
    UNTYPED,
    WILDCARD,
    Bindings,
    Chain,
    bases_key,
    generic_bases_key,
    parameters_key,
    value_key,
)

_MAX_MEANINGS = 4  # of a name that is assigned over and over
_MAX_OVERLOADS = 20


def bindings_of(definitions: Sequence[Definition], scopes: Sequence[Scope], names: NameResolver) -> Bindings:
    def meaning(declaration: Declaration) -> Chain:
        chain = names.meaning(declaration)
        return chain[:2] if chain and chain[0] == UNTYPED else chain

    def meanings(declarations: list[Declaration]) -> tuple[Chain, ...]:
        if len(declarations) == 1:
            only = meaning(declarations[0])
            return (only,) if only else ()
        stated = [declaration for declaration in declarations if declaration.typed]
        return tuple(dict.fromkeys(filter(None, map(meaning, stated or declarations))))

    bindings: Bindings = {}
    for scope in scopes:
        prefix = f"{scope.owner.id}." if scope.owner else ""
        for name, declarations in scope.names.items():
            chains = meanings(declarations)
            is_list = name.endswith(WILDCARD) or (name.startswith("<") and not prefix)
            if len(chains) > _MAX_MEANINGS and not is_list:
                chains = chains[: _MAX_OVERLOADS if chains[0][0] == FUNCTION else _MAX_MEANINGS]
            bindings[prefix + name] = chains
    for definition in definitions:
        if definition.bases and (bases := meanings(definition.bases)):
            plain = tuple(
                [base[:-1] if base[-1][:1] in MARKS and base[0] != NOTHING else base for base in bases]
            )
            bindings[bases_key(definition.id)] = plain
            if plain != bases:
                bindings[generic_bases_key(definition.id)] = bases
        for name, declarations in definition.members.items():
            bindings[f"{definition.id}.{name}"] = meanings(declarations)
        if definition.parameters:
            bindings[parameters_key(definition.id)] = tuple(map(meaning, definition.parameters))
        values = meanings(definition.values) if definition.values else ()
        # One stated type, or every return and assignment agreeing: anything else would be a guess.
        if len(values) == 1 and values[0][0] != UNTYPED:
            is_stated = any(value.typed for value in definition.values)
            if is_stated or all(map(names.meaning, definition.values)):
                bindings[value_key(definition.id)] = values
    return bindings

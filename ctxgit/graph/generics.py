"""Putting type arguments in the place of type parameters."""

from ctxgit.model import CLASS, FUNCTION, PARAMETER, VARIABLE, Meaning, Meanings

_MAX_SIZE = 40  # of a type, in values: `Box<Pair<T, T>>` doubles with each step


def seen_from(owner: Meaning, members: Meanings) -> Meanings:
    """Members as they are in a class that has type arguments. Definitions keep these for later."""
    if not owner.arguments:
        return members
    owners = (owner,)
    return tuple(
        value
        for member in members
        for value in (
            (member._replace(arguments=(owners,)),)
            if member.kind in (FUNCTION, VARIABLE)
            else substituted((member,), owners)
        )
    )


def substituted(values: Meanings, owners: Meanings) -> Meanings:
    """`owners` are generic classes and functions, each with its type arguments."""
    given = {
        (owner.path, f"{owner.name}/{index}"): argument
        for owner in owners
        for index, argument in enumerate(owner.arguments)
    }

    def replace(values: Meanings) -> Meanings:
        replaced: list[Meaning] = []
        for value in values:
            if value.kind == PARAMETER and (argument := given.get((value.path, value.name))):
                replaced += argument
            elif value.arguments and value.kind != PARAMETER:
                replaced.append(value._replace(arguments=tuple(map(replace, value.arguments))))
            else:
                replaced.append(value)
        return tuple(replaced)

    return tuple([v if _size(v) <= _MAX_SIZE else v._replace(arguments=()) for v in replace(values)])


def in_context(definition: Meaning, values: Meanings) -> Meanings:
    """What a function or variable states, with the type arguments that it was reached with."""
    return substituted(values, definition.arguments[0]) if definition.arguments and values else values


def nearest_last(classes: list[Meaning]) -> Meanings:
    """Each class once, at its last place, so that a shared ancestor follows all who inherit from it."""
    last = {value[:3] if value.kind == CLASS else value: value for value in reversed(classes)}
    return tuple(reversed(last.values()))


def _size(value: Meaning) -> int:
    return 1 + sum([_size(inner) for argument in value.arguments for inner in argument])

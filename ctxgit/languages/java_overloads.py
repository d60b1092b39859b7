"""Choosing among Java's overloads, with what is known of the arguments' types."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxgit.languages.base import Evaluator
from ctxgit.languages.java_library import BOXED
from ctxgit.model import (
    BUILT_IN,
    CLASS,
    FOREIGN,
    FUNCTION,
    INSTANCE,
    MANY,
    PARAMETER,
    TUPLE,
    Meaning,
    Meanings,
)

NO, MAYBE, YES = range(3)
FUNCTIONAL = "<functional>"  # the member that is an interface's one abstract method
VARIADIC = "<variadic>"  # a member of each method that takes any number of arguments

_PRIMITIVES = ("byte_", "short_", "char_", "int_", "long_", "float_", "double_", "boolean_")
_FINAL = frozenset({"String", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double", "Boolean"})


class _Candidate(NamedTuple):
    function: Meaning
    parameters: Sequence[Meaning | None]  # one for each argument
    fits: list[int]


def applicable(evaluator: Evaluator, functions: Meanings, given: Sequence[Meanings]) -> Meanings:
    """The compiler's three rounds: as given, with boxing, and with a variable number of arguments."""
    arguments = [_argument(evaluator, values) for values in given]
    candidates: list[_Candidate] = []
    for may_box, may_spread in ((False, False), (True, False), (True, True)):
        for function in functions:
            parameters = _parameters(evaluator, function, len(arguments), may_spread)
            if parameters is not None and all(function != known.function for known in candidates):
                fits = [_fits(evaluator, *pair, may_box) for pair in zip(arguments, parameters, strict=True)]
                if NO not in fits:
                    candidates.append(_Candidate(function, parameters, fits))
        if any(MAYBE not in candidate.fits for candidate in candidates):
            break
    best = [
        candidate.function
        for candidate in candidates
        if not any(_beats(evaluator, other, candidate, arguments) for other in candidates)
    ]
    return tuple(best) or functions


def has_same_parameters(evaluator: Evaluator, one: Meaning, other: Meaning) -> bool:
    """A type parameter, or a type that isn't known, is taken to match."""
    ours, theirs = evaluator.parameters(one), evaluator.parameters(other)
    return len(ours) == len(theirs) and all(
        a is None or b is None or _is_same(a, b) or b.kind == PARAMETER
        for a, b in zip(map(_only, ours), map(_only, theirs), strict=True)
    )


def inferred(evaluator: Evaluator, function: Meaning, given: Sequence[Meanings]) -> Meaning:
    """A generic method, with the type arguments that its own arguments imply."""
    found: dict[int, Meanings] = {}
    pending = list(zip(map(_only, evaluator.parameters(function)), map(_only, given), strict=False))
    for parameter, argument in pending:
        if parameter is None or argument is None or _library_name(argument) in ("null_", "lambda_"):
            continue
        if parameter.kind == PARAMETER and parameter.name.rpartition("/")[0] == function.name:
            boxed = evaluator.step((argument,), BOXED) if _is_primitive(argument) else ()
            found.setdefault(int(parameter.name.rpartition("/")[2]), boxed or (argument,))
        elif parameter.kind == MANY:
            element = _only(argument.arguments[0]) if argument.kind == MANY else argument
            pending.append((_only(parameter.arguments[0]), element))
        elif parameter.kind == argument.kind == INSTANCE:
            seen = [value for value in evaluator.lineage(argument) if value[1:3] == parameter[1:3]]
            inner = seen[0].arguments if seen else ()
            pending += zip(map(_only, parameter.arguments), map(_only, inner), strict=False)
    if not found:
        return function
    own = function._replace(arguments=tuple(found.get(index, ()) for index in range(max(found) + 1)))
    return function._replace(arguments=((*(function.arguments[0] if function.arguments else ()), own),))


def _only(values: Meanings) -> Meaning | None:
    is_type = len(values) == 1 and values[0].kind in (INSTANCE, FOREIGN, MANY, PARAMETER, TUPLE)
    return values[0] if is_type else None


def _argument(evaluator: Evaluator, values: Meanings) -> Meaning | None:
    """A tuple stands for arithmetic on its parts."""
    value = _only(values)
    if value is None or value.kind != TUPLE:
        return value
    parts = [_argument(evaluator, part) for part in value.arguments]
    if strings := [part for part in parts if part and _library_name(part) == "String"]:
        return strings[0]
    if not all(part and _is_primitive(part) for part in parts):
        return None
    widest = max("int_", *(part.name for part in parts if part), key=_PRIMITIVES.index)
    return _only(evaluator.values(value.path, (BUILT_IN, widest, INSTANCE)))


def _parameters(
    evaluator: Evaluator, function: Meaning, count: int, spread: bool
) -> list[Meaning | None] | None:
    if function.kind != FUNCTION:
        return [None] * count
    parameters = list(map(_only, evaluator.parameters(function)))
    if not spread:
        return parameters if len(parameters) == count else None
    if not _is_variadic(evaluator, function):
        return None
    *fixed, rest = parameters
    element = _only(rest.arguments[0]) if rest and rest.kind == MANY else None
    return [*fixed, *[element] * (count - len(fixed))] if count >= len(fixed) else None


def _beats(evaluator: Evaluator, one: _Candidate, other: _Candidate, arguments: list[Meaning | None]) -> bool:
    """Whether `one` surely applies wherever they differ, and is the more specific there."""
    differences = [
        (ours, theirs, fit, argument)
        for ours, theirs, fit, argument in zip(
            one.parameters, other.parameters, one.fits, arguments, strict=True
        )
        if not (ours and theirs and _is_same(ours, theirs)) and ours != theirs
    ]
    if not differences:
        return _is_variadic(evaluator, other.function) and not _is_variadic(evaluator, one.function)
    return all(
        fit == YES
        and ours
        and ((argument and _is_same(argument, ours)) or _fits(evaluator, ours, theirs) == YES)
        for ours, theirs, fit, argument in differences
    )


def _is_variadic(evaluator: Evaluator, function: Meaning) -> bool:
    return evaluator.project.binding(function.path, f"{function.name}.{VARIADIC}") is not None


def _library_name(value: Meaning) -> str:
    return "" if value.is_own or value.kind not in (INSTANCE, CLASS) else value.name


def _is_primitive(value: Meaning) -> bool:
    return _library_name(value) in _PRIMITIVES


def _is_same(one: Meaning, other: Meaning) -> bool:
    """But for type arguments."""
    if one.kind == other.kind == MANY:
        a, b = _only(one.arguments[0]), _only(other.arguments[0])
        return a is not None and b is not None and _is_same(a, b)
    return one[1:3] == other[1:3] and bool(one.name)


def _fits(
    evaluator: Evaluator, argument: Meaning | None, parameter: Meaning | None, may_box: bool = False
) -> int:
    if argument is None or parameter is None:
        return MAYBE
    if _is_same(argument, parameter):
        return YES
    if parameter.kind == PARAMETER:
        return _fits(evaluator, argument, _only(parameter.arguments[0]), may_box)
    if argument.kind == PARAMETER:
        return YES if _fits(evaluator, _only(argument.arguments[0]), parameter, may_box) == YES else MAYBE
    given, wanted = _library_name(argument), _library_name(parameter)
    if argument.kind == FOREIGN and not argument.name:  # whatever foreign code returned
        return NO if parameter.is_own else MAYBE
    if _is_primitive(argument) != _is_primitive(parameter):
        converted = _only(evaluator.step((argument,), BOXED)) if may_box and given else None
        return _fits(evaluator, converted, parameter) if converted else NO
    if given == "lambda_":
        counts = [
            len(evaluator.parameters(method)) + 1 for method in evaluator.step((parameter,), FUNCTIONAL)
        ]
        is_shaped = counts and len(argument.arguments) in (0, *counts)
        return MAYBE if is_shaped or parameter.kind == FOREIGN else NO
    if given == "null_" or wanted == "Object":
        return YES
    if MANY in (argument.kind, parameter.kind):
        if argument.kind != parameter.kind:
            return NO
        ours, theirs = _only(argument.arguments[0]), _only(parameter.arguments[0])
        return NO if any(v and _is_primitive(v) for v in (ours, theirs)) else _fits(evaluator, ours, theirs)
    ancestors = evaluator.lineage(argument) if argument.kind == INSTANCE else (argument,)
    if any(_is_same(ancestor, parameter) for ancestor in ancestors):
        return YES
    is_open = any(ancestor.kind == FOREIGN for ancestor in ancestors)
    return MAYBE if is_open and not parameter.is_own and wanted not in _FINAL else NO

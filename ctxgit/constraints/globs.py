"""The paths that a rule names. Unlike gitignore's patterns, they start at the root and may hold braces."""

import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import cache

_MOST_ALTERNATIVES = 256


def split_list(text: str) -> list[str]:
    """At the commas outside braces."""
    return [part.strip() for part in re.split(r"[,，](?![^{]*\})", text) if part.strip()]


def has_wildcard(glob: str) -> bool:
    return any(mark in glob for mark in "*?[{")


@cache
def matcher(globs: tuple[str, ...]) -> Callable[[str], bool]:
    """A folder stands for all that is under it. A glob with `!` before it takes paths away."""
    wanted = [_one(each) for glob in globs if not glob.startswith("!") for each in _expanded(glob)]
    unwanted = [_one(each) for glob in globs if glob.startswith("!") for each in _expanded(glob[1:])]

    def matches(path: str) -> bool:
        return (not wanted or any(fits(path) for fits in wanted)) and not any(fits(path) for fits in unwanted)

    return wanted[0] if len(wanted) == 1 and not unwanted else matches


def _expanded(glob: str) -> Iterator[str]:
    pending = [glob]
    for each in pending:
        braces = re.search(r"\{([^{}]*)\}", each)
        if braces and len(pending) < _MOST_ALTERNATIVES:
            before, after = each[: braces.start()], each[braces.end() :]
            pending += [before + option.strip() + after for option in braces[1].split(",")]
        else:
            yield each


def _one(glob: str) -> Callable[[str], bool]:
    glob = glob.replace("\\", "/")
    anywhere = "/" not in glob and has_wildcard(glob)  # `*.ts`
    parts = ["**"] * anywhere + [part for part in glob.split("/") if part not in ("", ".")]
    literal = "/".join(parts)
    folder = f"{literal}/" if literal else ""
    if not has_wildcard(literal):
        return lambda path: path == literal or path.startswith(folder)
    if glob.endswith("/"):
        parts.append("*")
    return lambda path: _fits(parts, path.split("/"))


def _fits(parts: list[str], names: list[str]) -> bool:
    reached = {0}  # how many of the names the parts so far can account for
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            # A folder may really be called `[id]`.
            reached = {
                n + 1 for n in reached if n < len(names) and (part == names[n] or fnmatchcase(names[n], part))
            }
        if not reached:
            return False
    return True


@cache
def module_matcher(names: tuple[str, ...]) -> Callable[[str], bool]:
    """As `matcher`, but a file needs no extension, and `shop.dto` is `shop/dto` under any source folder."""
    globs = []
    for name in names:
        sign, name = "!" * name.startswith("!"), name.removeprefix("!")
        forms = [name]
        if re.fullmatch(r"[\w*]+(?:\.[\w*]+)+", name) and not name.startswith("*"):
            forms.append(f"**/{name.replace('.', '/')}")
        files = [f"{form}.*" for form in forms if "/" in form and not form.endswith(("/", "*"))]
        globs += [sign + form for form in forms + files]
    return matcher(tuple(globs))

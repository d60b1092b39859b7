"""Where JavaScript's and TypeScript's imports lead, and the JSON files that decide it."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ctxgit.languages.base import OWN, Language, Modules, Place, nearest, settings_syntax
from ctxgit.languages.guesses import only_method, provided_methods
from ctxgit.model import MANY, MAPPING, TUPLE, Bindings, Chain, Meaning, Meanings, Project, Syntax

DEFAULT = "default"
WHOLE = "="  # the export that `require` yields: what `module.exports` was set to

_PACKAGES, _METHODS = "npm packages", "javascript methods"
_BUILT_IN_METHODS = frozenset(
    {"toString", "toJSON", "valueOf", "hasOwnProperty", "forEach", "indexOf", "startsWith", "endsWith"}
    | {"addEventListener", "removeEventListener", "appendChild", "removeChild", "setAttribute"}
)
_ONE_OF = frozenset({"find", "findLast", "pop", "shift", "at"})
_SOME_OF = frozenset({"filter", "slice", "splice", "concat", "sort", "toSorted", "reverse", "values"})
_EXTENSIONS = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".vue")
# An import names the compiler's output, and the repository holds its source.
_SOURCES = {
    ".js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    ".jsx": (".tsx", ".jsx"),
    ".mjs": (".mts", ".mjs", ".d.mts"),
    ".cjs": (".cts", ".cjs", ".d.cts"),
}
_BUILT = re.compile(r"(?:\./)?(?:dist|lib|build|out)/(?:esm/|cjs/|types/)?(.*?)(?:\.d)?(?:\.[cm]?[jt]sx?)?")
_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENTS = re.compile(_STRING + r"|//.*|/\*(?s:.*?)(?:\*/|\Z)")
_TRAILING_COMMAS = re.compile(_STRING + r"|,(?=\s*+[}\]])")


def export_key(name: str) -> str:
    """Exports are bound apart from the file's own names, which they may rename or leave out."""
    return f"export {name}"


class JavaScriptModules(Modules):
    """A module is a file's path."""

    def locate(self, project: Project, importer: str, spelling: str) -> str | None:
        if spelling == OWN:
            return importer
        folder = posixpath.dirname(importer)
        spelling = spelling.partition("?")[0]  # a bundler's options
        if spelling.startswith("."):
            return _module_at(project, _join(folder, spelling))
        for find in (_aliased, _in_package):
            for path in find(project, folder, spelling):
                if module := _module_at(project, path):
                    return module
        return None

    def places(self, project: Project, module: str, name: str) -> Sequence[Place]:
        return [(module, export_key(name))]

    def submodule(self, project: Project, module: str, name: str) -> str | None:
        return module if name in (WHOLE, DEFAULT) else None

    def provides(self, path: str, bindings: Bindings) -> Iterable[tuple[str, str]]:
        return provided_methods(_METHODS, path, bindings)

    def guesses(self, project: Project, name: str) -> Meanings:
        return () if name in _BUILT_IN_METHODS else only_method(project, _METHODS, name)

    def container_method(self, container: Meaning, name: str) -> Meanings:
        parts, path = container.arguments, container.path
        if container.kind == MANY:
            return parts[0] if name in _ONE_OF else (container,) if name in _SOME_OF else ()
        if container.kind != MAPPING or len(parts) != 2:
            return ()
        each = {"keys": parts[0], "values": parts[1], "entries": (Meaning(TUPLE, path, "", parts),)}.get(name)
        return parts[1] if name == "get" else (Meaning(MANY, path, "", (each,)),) if each else ()


def _join(folder: str, path: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined


def _file_at(project: Project, path: str) -> str | None:
    stem, extension = posixpath.splitext(path)
    candidates = [stem + source for source in _SOURCES.get(extension, (extension,))]
    candidates += [path + extension for extension in _EXTENSIONS]
    return next(filter(project.exists, candidates), None)


def _module_at(project: Project, path: str) -> str | None:
    if found := _file_at(project, path):
        return found
    if not project.has_folder(path):
        return None
    manifest = posixpath.join(path, "package.json")
    entries = [*_entries(project, manifest, "exports", "."), posixpath.join(path, "index")]
    return next(filter(None, (_file_at(project, entry) for entry in entries)), None)


def _closest(project: Project, folder: str, *names: str) -> str | None:
    while True:
        if found := next(filter(project.exists, [posixpath.join(folder, name) for name in names]), None):
            return found
        if not folder:
            return None
        folder = posixpath.dirname(folder)


def _mapped(rows: Iterable[Chain], spelling: str) -> list[str]:
    """The targets of the (pattern, *targets) row that fits best: an exact one, else the longest prefix."""
    best: list[str] = []
    longest = -1
    for pattern, *targets in rows:
        if pattern == spelling:
            return targets
        prefix, star, suffix = pattern.partition("*")
        if star and len(prefix) > longest and spelling.startswith(prefix) and spelling.endswith(suffix):
            middle = spelling.removeprefix(prefix).removesuffix(suffix)
            best, longest = [target.replace("*", middle) for target in targets], len(prefix)
    return best


def _aliased(project: Project, folder: str, spelling: str) -> Iterator[str]:
    """By `paths` and `baseUrl`. A config may leave these to the configs that it references."""
    closest = _closest(project, folder, "tsconfig.json", "jsconfig.json")
    for config in (closest, *_linked(project, closest, "references")) if closest else ():
        base_folder, base_url = _option(project, config, "baseUrl")
        paths_folder, paths = _option(project, config, "paths")
        base = _join(base_folder, base_url[0][0]) if base_url else paths_folder
        yield from (_join(base, target) for target in _mapped(paths, spelling))
        if base_url:
            yield _join(base, spelling)


def _option(project: Project, config: str, name: str) -> tuple[str, tuple[Chain, ...]]:
    """An option's value, own or inherited, with the folder of the config that sets it."""
    pending, seen = [config], set()
    while pending:
        if (path := pending.pop()) not in seen:
            seen.add(path)
            if (value := project.binding(path, name)) is not None:
                return posixpath.dirname(path), value
            pending += _linked(project, path, "extends")
    return "", ()


def _linked(project: Project, config: str, key: str) -> Iterator[str]:
    folder = posixpath.dirname(config)
    for (spelling,) in project.binding(config, key) or ():
        is_path = spelling.startswith(".") or key == "references"
        paths = [_join(folder, spelling)] if is_path else _in_package(project, folder, spelling)
        candidates = (c for path in paths for c in (path, f"{path}.json", _join(path, "tsconfig.json")))
        if found := next(filter(project.exists, candidates), None):
            yield found


def _in_package(project: Project, folder: str, spelling: str) -> Iterator[str]:
    """In a package of this repository, found by the name in its package.json."""
    if spelling.startswith("#"):
        if manifest := _closest(project, folder, "package.json"):
            yield from _entries(project, manifest, "imports", spelling)
        return
    names = spelling.split("/")
    count = 2 if spelling.startswith("@") else 1
    for manifest in nearest(project.providers(_PACKAGES, "/".join(names[:count])), f"{folder}/")[:1]:
        subpath = "/".join([".", *names[count:]])
        yield from _entries(project, manifest, "exports", subpath)
        yield from (_join(posixpath.dirname(manifest), path) for path in (f"src/{subpath}", subpath))


def _entries(project: Project, manifest: str, key: str, subpath: str) -> Iterator[str]:
    folder = posixpath.dirname(manifest)
    for target in _mapped(project.binding(manifest, key) or (), subpath):
        if built := _BUILT.fullmatch(target):
            yield _join(folder, f"src/{built[1]}")
        yield _join(folder, target)


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _read_object(text: str) -> dict[str, Any]:
    """Comments and trailing commas are allowed. A broken file sets nothing."""
    try:
        return _object(json.loads(_TRAILING_COMMAS.sub(r"\1", _COMMENTS.sub(r"\1", text))))
    except (ValueError, RecursionError):
        return {}


def _strings(value: Any) -> list[str]:
    """Every string in a JSON value, the shallowest first."""
    values = [value]
    for item in values:
        if isinstance(item, dict | list):
            values += item.values() if isinstance(item, dict) else item
    return [item for item in values if isinstance(item, str)]


def _rows(mapping: Any) -> list[list[str]]:
    return [[pattern, *_strings(targets)] for pattern, targets in _object(mapping).items()]


def _read_config(text: str) -> Syntax:
    # `extends` may name any JSON file, so all of them come here.
    is_config = any(f'"{key}"' in text for key in ("compilerOptions", "extends", "references"))
    config = _read_object(text) if is_config else {}
    options = _object(config.get("compilerOptions"))
    settings: dict[str, list[list[str]]] = {
        key: [[path] for path in _strings(config[key])] for key in ("extends", "references") if key in config
    }
    if "baseUrl" in options:
        settings["baseUrl"] = [[path] for path in _strings(options["baseUrl"])]
    if "paths" in options:
        settings["paths"] = _rows(options["paths"])
    return settings_syntax(settings)


def _read_package(text: str) -> Syntax:
    package = _read_object(text)
    exports = _object(package.get("exports"))
    if not any(key.startswith(".") for key in exports):
        exports = {".": package.get("exports")}
    main = [package.get("source"), exports.get("."), *map(package.get, ("module", "main", "types"))]
    exports["."] = [path for entry in main for path in _strings(entry)]
    names = [[name] for name in _strings(package.get("name"))]
    return settings_syntax(
        {"name": names, "exports": _rows(exports), "imports": _rows(package.get("imports"))}
    )


class _Packages(Modules):
    def provides(self, path: str, bindings: Bindings) -> Iterable[tuple[str, str]]:
        return [(_PACKAGES, name) for (name,) in bindings["name"]]


CONFIG = Language(_read_config)
PACKAGE = Language(_read_package, _Packages())

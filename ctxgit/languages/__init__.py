"""Text to facts, with no I/O. Nothing outside this package names a language."""

from functools import cache, lru_cache
from importlib import import_module

from ctxgit.languages.base import Language, no_syntax
from ctxgit.languages.linked_files import FILE_TYPES

PLAIN_TEXT = ""

# A file's name or extension -> `module.ATTRIBUTE`, imported only when such a file is met.
_CODE = {
    ".py": "python.PYTHON",
    ".pyi": "python.PYTHON",
    ".ts": "typescript.TYPESCRIPT",
    ".mts": "typescript.TYPESCRIPT",
    ".cts": "typescript.TYPESCRIPT",
    ".tsx": "typescript.TSX",
    ".js": "javascript.JAVASCRIPT",
    ".jsx": "javascript.JAVASCRIPT",
    ".mjs": "javascript.JAVASCRIPT",
    ".cjs": "javascript.JAVASCRIPT",
    ".java": "java.JAVA",
    ".go": "go.GO",
    ".rs": "rust.RUST",
    ".c": "c.C_LANGUAGE",
    **dict.fromkeys((".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".inl", ".ipp"), "cpp.CPP"),
    ".cs": "csharp.CSHARP",
    ".kt": "kotlin.KOTLIN",
    ".kts": "kotlin.KOTLIN",
    ".rb": "ruby.RUBY",
    ".rake": "ruby.RUBY",
    ".php": "php.PHP",
    ".vue": "vue.VUE",
}
_BUILD_FILES = {
    "Cargo.toml": "rust_modules.MANIFEST",
    ".json": "javascript_modules.CONFIG",
    "package.json": "javascript_modules.PACKAGE",
    "go.mod": "go_modules.MANIFEST",
}
_LANGUAGES = _CODE | _BUILD_FILES | FILE_TYPES


@lru_cache(4096)
def language_name(path: str) -> str:
    name = path.rpartition("/")[2]
    return _LANGUAGES.get(name) or _LANGUAGES.get(name[name.rfind(".") :].lower(), PLAIN_TEXT)


def is_code(path: str) -> bool:
    return language_name(path) in _CODE.values()


@cache
def load_language(name: str) -> Language:
    if name == PLAIN_TEXT:
        return Language(lambda text: no_syntax())
    module, attribute = name.split(".")
    language: Language = getattr(import_module(f"{__name__}.{module}"), attribute)
    return language

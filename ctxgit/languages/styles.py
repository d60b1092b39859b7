"""How each kind of file writes comments, also where ctxgit reads nothing else of its syntax."""

from functools import lru_cache

MARKDOWN, PROSE, PAGE, UNKNOWN = "markdown", "prose", "page", ""

# style -> extensions and file names
_PROGRAMS = {
    "slash": """c h cc cpp cxx hh hpp hxx cs java kt kts scala groovy swift dart go rs m mm php zig sol
        js jsx mjs cjs ts tsx mts cts""",
    "hash": "py pyi pyx rb r pl pm ex exs jl nim cr",
    "shell": "sh bash zsh fish ps1",
    "sql": "sql ddl hql",
    "dash": "lua hs elm",
    PAGE: "vue svelte astro",
}
_OTHERS = {
    "slash": "json jsonc json5 gradle proto scss less css mod",
    "hash": """toml tf tfvars hcl graphql gql cmake mk makefile dockerfile gemfile rakefile env conf bzl
        gitignore gitattributes dockerignore""",
    "ini": "ini cfg properties editorconfig",
    "yaml": "yml yaml",
    "xml": "xml xsd xsl xslt csproj props xaml plist",
    PAGE: "html htm jsp ftl erb",
    MARKDOWN: "md mdx mdc markdown",
    PROSE: "txt rst adoc tex csv tsv log diff patch license licence copying notice authors readme changelog",
}
_PROGRAM_STYLES = {ending: style for style, endings in _PROGRAMS.items() for ending in endings.split()}
_STYLES = _PROGRAM_STYLES | {end: style for style, endings in _OTHERS.items() for end in endings.split()}

# What code blocks are tagged with, where that isn't the extension.
_TAGS = {
    "python": "py",
    "python3": "py",
    "typescript": "ts",
    "javascript": "js",
    "golang": "go",
    "rust": "rs",
    "c++": "cpp",
    "csharp": "cs",
    "c#": "cs",
    "kotlin": "kt",
    "ruby": "rb",
}


def _ending(path: str) -> str:
    return path[max(path.rfind("/"), path.rfind(".")) + 1 :].lower()


@lru_cache(4096)
def comment_style(path: str) -> str:
    return _STYLES.get(_ending(path), UNKNOWN)


def is_program(path: str) -> bool:
    """As against settings, data and documents."""
    return _ending(path) in _PROGRAM_STYLES


def is_prose(path: str) -> bool:
    return comment_style(path) in (MARKDOWN, PROSE)


def has_known_ending(path: str) -> bool:
    return _ending(path) in _STYLES


def extension_of_tag(tag: str) -> str:
    """The extension of the files in the language that a Markdown code block names."""
    return f".{_TAGS.get(tag.lower(), tag.lower())}"

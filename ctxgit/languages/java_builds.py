"""Maven's and Gradle's build files, which say whose class is meant where several parts have one name."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from ctxgit.languages.base import Language, Modules, nearest, settings_syntax
from ctxgit.model import Bindings, Project, Syntax

_PARTS = "java build parts"
_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts")
_MAX_PARTS = 200
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(/?)([\w.-]+)[^<>]*?(/?)>([^<]*)", re.DOTALL)
_GRADLE_PART = re.compile(r"""\bproject\(\s*(?:path\s*[:=]\s*)?["'][\w:.-]*:([\w.-]+)["']""")
_MAVEN_KEYS = {
    ("project", "artifactId"): "name",
    ("project", "parent", "artifactId"): "needs",  # its dependencies are inherited
    ("project", "dependencies", "dependency", "artifactId"): "needs",
}


def on_class_path(project: Project, paths: Sequence[str], source_root: str) -> Sequence[str]:
    """Those of the paths in the part itself, or else in the parts that it most directly depends on."""
    for folder in _parts_needed(project, source_root.rpartition("src/")[0]) if len(paths) > 1 else ():
        if found := [path for path in paths if path.startswith(f"{folder}src/")]:
            return nearest(found, source_root)
    return nearest(paths, source_root)


def _parts_needed(project: Project, own: str) -> Iterator[str]:
    folders = [own]
    for folder in folders:
        yield folder
        for (name,) in (
            row for file in _BUILD_FILES for row in project.binding(folder + file, "needs") or ()
        ):
            for path in nearest(project.providers(_PARTS, name), folder)[:1]:
                if (needed := path[: path.rfind("/") + 1]) not in folders and len(folders) < _MAX_PARTS:
                    folders.append(needed)


def _read_maven(text: str) -> Syntax:
    settings: dict[str, list[list[str]]] = {"name": [], "needs": []}
    opened: list[str] = []
    for closes, tag, is_empty, content in _TAG.findall(text):
        if closes:
            del opened[-1:]
        elif tag and not is_empty:
            opened.append(tag)
            if len(opened) < 5 and (key := _MAVEN_KEYS.get(tuple(opened))):
                settings[key].append([content.strip()])
    return settings_syntax(settings)


def _read_gradle(text: str) -> Syntax:
    return settings_syntax({"needs": [[name] for name in _GRADLE_PART.findall(text)]})


class _Parts(Modules):
    def provides(self, path: str, bindings: Bindings) -> Iterable[tuple[str, str]]:
        """Gradle names a part after its folder."""
        return [
            (_PARTS, name)
            for (name,) in bindings.get("name", [[posixpath.basename(posixpath.dirname(path))]])
        ]


MAVEN = Language(_read_maven, _Parts())
GRADLE = Language(_read_gradle, _Parts())

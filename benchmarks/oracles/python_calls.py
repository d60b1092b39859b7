"""What jedi says that each call goes to. Usage: python_calls.py REPOSITORY FOLDER > calls.jsonl"""

import ast
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import jedi


def callees(source: str) -> Iterator[ast.Name | ast.Attribute]:
    for node in ast.walk(ast.parse(source)):
        called = [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", [])
        yield from (callee for callee in called if isinstance(callee, ast.Name | ast.Attribute))


def main(root: Path, folder: str) -> None:
    project = jedi.Project(root, added_sys_path=[str(root / "src")])
    for file in sorted((root / folder).rglob("*.py")):
        source = file.read_text(encoding="utf-8")
        script, lines = jedi.Script(source, path=file, project=project), source.split("\n")
        for callee in callees(source):
            line = callee.end_lineno or 0
            column = len(lines[line - 1].encode()[: callee.end_col_offset].decode()) - 1
            names = script.goto(line, column, follow_imports=True)
            if any(name.type not in ("function", "class") for name in names):  # a variable: what it holds
                names += [name for name in script.infer(line, column) if name.type in ("function", "class")]
            targets = [
                (name.module_path.relative_to(root).as_posix(), name.line, name.type in ("function", "class"))
                for name in names
                if name.module_path and name.line and name.module_path.is_relative_to(root)
            ]
            is_method = isinstance(callee, ast.Attribute)
            call = {
                "path": file.relative_to(root).as_posix(),
                "line": line,
                "name": callee.attr if isinstance(callee, ast.Attribute) else callee.id,
                "method": is_method,
                "known": bool(names),
                "targets": targets,
            }
            print(json.dumps(call))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2])

"""A real git repository, and `git ctx` run in it as a user would."""

import json
import shutil
import subprocess
import textwrap
from contextlib import contextmanager
from pathlib import Path


class Project:
    def __init__(self, root):
        self.root = Path(root)

    @classmethod
    def create(cls, root, *init_flags):
        root.mkdir(parents=True)
        project = cls(root)
        project.git("init", "-q", *init_flags)
        return project

    def run(self, *command, status=0, cwd=".", stdin="", env=None):
        done = subprocess.run(
            command, cwd=self.root / cwd, input=stdin, env=env, capture_output=True, encoding="utf-8"
        )
        assert status is None or done.returncode == status, done.stderr + done.stdout
        return done

    def git(self, *arguments, **options):
        return self.run("git", *arguments, **options).stdout

    def ctx(self, *arguments, **options):
        return self.run("git", "ctx", *arguments, **options)

    def json(self, *arguments, **options):
        flags = ("--format", "json") if arguments[0] in ("prompt", "graph") else ("--json",)
        return json.loads(self.ctx(*arguments, *flags, **options).stdout)

    def write(self, files):
        """Text is dedented; bytes are written as they are."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = textwrap.dedent(content).removeprefix("\n").encode()
            path.write_bytes(content)

    def commit(self, files=None, message="change"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def edges(self, kind="call"):
        return {(edge["from"], edge["to"]) for edge in self.json("graph")["edges"] if edge["kind"] == kind}

    @contextmanager
    def without_index(self):
        """Commands in this block start from nothing, and what they build is thrown away."""
        index = Path(self.git("rev-parse", "--path-format=absolute", "--git-common-dir").strip(), "ctx")
        kept = index.rename(index.with_name("ctx-kept"))
        try:
            yield
        finally:
            shutil.rmtree(index, ignore_errors=True)
            kept.rename(index)

    def answers(self, task):
        commands = (("graph",), ("search", task, "--json"), ("prompt", task, "--diff", "--format", "json"))
        return [self.ctx(*command).stdout for command in commands]

    def assert_fresh(self, task):
        updated = self.answers(task)
        with self.without_index():
            assert updated == self.answers(task)


def shown_lines(prompt, path):
    """The line numbers of a file that a JSON prompt says it shows."""
    spans = [span for item in prompt["items"] if item["path"] == path for span in item["lines"]]
    return {number for first, last in spans for number in range(first, last + 1)}


def modules(count, functions=20, word="step"):
    """Python files that call one another."""
    return {
        f"pkg/mod{n}.py": f"from pkg.mod{max(n - 1, 0)} import {word}_{max(n - 1, 0)}_0\n"
        + "".join(
            f"\n\ndef {word}_{n}_{f}(value):\n    return {word}_{max(n - 1, 0)}_0(value) + {n * f}\n"
            for f in range(functions)
        )
        for n in range(count)
    }

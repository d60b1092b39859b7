"""A real git repository, and `git ctx` run in it as a user would."""

import json
import subprocess
import textwrap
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

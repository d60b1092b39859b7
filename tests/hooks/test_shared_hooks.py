"""Hooks that belong to other repositories or tools are never changed, and `status` stays true."""

import os
import re
import shutil

import pytest

from ctxgit.errors import CtxError
from tests.hooks.support import commit_code, contents, init, is_indexed, state, write_hook

EVENTS = ("post-commit", "post-checkout", "post-merge", "post-rewrite", "post-applypatch")


def follow_advice(project, advice, header="#!/bin/sh\n", mode=0o755):
    for name, line in re.findall(r"^  (.+):  (.+)$", advice, re.MULTILINE):
        write_hook(project.root / name, f"{header}{line}\n", mode)


@pytest.fixture(params=["--local", "--global", "link"])
def shared(request, project, hooks, tmp_path):
    folder = tmp_path / "shared hooks"
    write_hook(folder / "post-commit", '#!/bin/sh\necho shared >>"$LOG"\n')
    if request.param == "link":
        shutil.rmtree(hooks)
        hooks.symlink_to(folder)
    else:
        project.git("config", request.param, "core.hooksPath", folder)
    return folder


@pytest.mark.usefixtures("old_git", "log")
def test_shared_folder_gets_advice_that_works(project, shared):
    before = contents(shared)
    advice = init(project)
    assert contents(shared) == before
    assert not project.json("status")["hooks"]
    assert "core.hooksPath" in state(project).reason

    follow_advice(project, advice)
    assert state(project).active
    assert "Not installed" not in init(project)
    commit_code(project)
    assert is_indexed(project)

    (project.root / ".git" / "ctx-hook").unlink()  # as in the other repositories that share the folder
    assert project.run("git", "checkout", "-qb", "side").stderr == ""


@pytest.mark.usefixtures("new_git")
def test_shared_folder_needs_no_advice_with_hooks_in_config(project, shared, log):
    before = contents(shared)
    init(project)
    assert contents(shared) == before
    assert state(project).active
    commit_code(project)
    assert log.read_text() == "shared\n"
    assert is_indexed(project)


@pytest.mark.usefixtures("old_git")
class TestOldGit:
    @pytest.mark.parametrize("value", [".githooks", "/dev/null", ""])
    def test_hooks_path_set_after_init(self, project, value):
        init(project)
        project.git("config", "core.hooksPath", value)
        assert "core.hooksPath" in state(project).reason
        assert "Not installed" in init(project)
        assert project.git("status", "--porcelain") == ""

    def test_hooks_path_that_names_the_usual_folder(self, project, hooks):
        shutil.rmtree(hooks)
        project.git("config", "core.hooksPath", hooks)
        init(project)
        assert state(project).active

    def test_shim_that_lost_its_mode(self, project, hooks):
        init(project)
        (hooks / "post-merge").chmod(0o644)
        assert "post-merge is not executable" in state(project).reason

    def test_hooks_folder_that_cannot_be_made(self, project, hooks):
        write_hook(hooks / "post-commit", "#!/bin/sh\n")
        (hooks.parent / "hooks.before-ctx").touch()
        with pytest.raises(CtxError, match="can't install the hooks"):
            init(project)
        assert (hooks / "post-commit").read_text() == "#!/bin/sh\n"

    def test_husky_layout(self, project):
        generated = project.root / ".husky" / "_"
        write_hook(generated / "h", 'sh -e "${0%/_/*}/${0##*/}" "$@"\n', mode=0o644)
        for event in EVENTS:
            write_hook(generated / event, '#!/bin/sh\n. "${0%/*}/h"\n')
        project.git("config", "core.hooksPath", ".husky/_")
        before = contents(generated)
        advice = init(project)
        assert "husky" in state(project).reason
        follow_advice(project, advice, header="", mode=0o644)
        assert contents(generated) == before
        assert state(project).active
        commit_code(project)
        assert is_indexed(project)

    def test_lefthook_script(self, project, hooks):
        script = '#!/bin/sh\ncall_lefthook run "post-commit" "$@"\n'
        write_hook(hooks / "post-commit", script)
        advice = init(project)
        assert (hooks / "post-commit").read_text() == script
        assert "lefthook" in state(project).reason
        project.write({"lefthook-local.yml": "\n".join(re.findall(r"^  .+", advice, re.MULTILINE))})
        assert state(project).active

    def test_git_lfs_script(self, project, hooks):
        script = '#!/bin/sh\ngit lfs post-merge "$@"\n'
        write_hook(hooks / "post-merge", script)
        assert "Not installed (post-merge): git-lfs" in init(project)
        assert (hooks / "post-merge").read_text() == script
        assert not state(project).active
        commit_code(project)  # the other events have their shims
        assert is_indexed(project)


@pytest.mark.usefixtures("new_git")
def test_hook_disabled_in_config(project):
    init(project)
    project.git("config", "hook.ctx-post-merge.enabled", "false")
    assert "turns off ctx-post-merge" in state(project).reason
    assert "turns off ctx-post-merge" in init(project)


@pytest.mark.usefixtures("old_git")
def test_old_git_after_init_with_a_new_one(project, request, monkeypatch):
    old_path = os.environ["PATH"]
    request.getfixturevalue("new_git")
    init(project)
    monkeypatch.setenv("PATH", old_path)
    assert "git before 2.54 ignores" in state(project).reason
    init(project)
    assert state(project).active

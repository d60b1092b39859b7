"""A hook that was there before `init` runs as it did, and comes back as it was."""

import shutil
import sys

import pytest

from tests.hooks.support import commit_code, contents, init, is_indexed, state, uninit, write_hook

EARLIER = {
    "ends in false": ('#!/bin/sh\necho "ran $3" >>"$LOG"\nfalse', 1),
    "ends in exec": ("""#!/bin/sh\nexec sh -c 'echo "ran $0" >>"$LOG"' "$3"\n""", 0),
    "python": (
        f"#!{sys.executable}\nimport os, sys\n"
        "print('ran', sys.argv[3], file=open(os.environ['LOG'], 'a'))\nsys.exit(1)\n",
        1,
    ),
    "latin-1 without a shebang": (b'# caf\xe9\r\necho "ran $3" >>"$LOG"\n', 0),
}


@pytest.mark.usefixtures("either_git")
@pytest.mark.parametrize("kind", EARLIER)
def test_runs_once_with_its_status_and_comes_back(project, hooks, log, kind):
    script, status = EARLIER[kind]
    write_hook(hooks / "post-checkout", script, mode=0o750)
    before = contents(hooks)
    assert init(project) == init(project)
    project.git("checkout", "-qb", "side", status=status)
    assert log.read_text() == "ran 1\n"
    assert is_indexed(project)

    shutil.rmtree(hooks.parent / "ctx")
    uninit(project)
    assert contents(hooks) == before
    assert not (hooks.parent / "hooks.before-ctx").exists()
    assert uninit(project) == "No hooks were installed."


@pytest.mark.usefixtures("either_git")
def test_gets_its_stdin(project, hooks, log):
    write_hook(hooks / "post-rewrite", '#!/bin/sh\n{ echo "$1"; cat; } >>"$LOG"\n')
    init(project)
    project.git("commit", "-q", "--amend", "-m", "reworded")
    assert log.read_text().split() == ["amend", *project.git("rev-parse", "HEAD@{1}", "HEAD").split()]


@pytest.mark.usefixtures("old_git")
class TestShims:
    def test_hook_that_is_not_executable_stays_off(self, project, hooks, log):
        write_hook(hooks / "post-commit", '#!/bin/sh\necho ran >>"$LOG"\n', mode=0o644)
        before = contents(hooks)
        init(project)
        assert commit_code(project).stderr == ""
        assert log.read_text() == ""
        uninit(project)
        assert contents(hooks) == before

    def test_relative_links_and_dispatch_on_the_name(self, project, hooks, log):
        write_hook(project.root / "tools" / "dispatch", '#!/bin/sh\nbasename "$0" >>"$LOG"\n')
        (hooks / "post-commit").symlink_to("../../tools/dispatch")
        (hooks / "post-checkout").symlink_to("post-commit")
        (hooks / "post-merge").symlink_to("dangling")
        before = contents(hooks), contents(project.root / "tools")
        init(project)
        init(project)
        assert state(project).active
        commit_code(project)
        project.git("checkout", "-qb", "side")
        assert log.read_text() == "post-commit\npost-checkout\n"
        uninit(project)
        assert (contents(hooks), contents(project.root / "tools")) == before

    def test_finds_its_neighbours_even_new_ones(self, project, hooks, log):
        script = """#!/bin/sh
            here=$(dirname "$0")
            . "$here/.settings"
            for part in "$0.d"/*; do "$part"; done
            cat "$(dirname "$(dirname "$here")")/first.py" >>"$LOG"
            echo note >"$here/written"
        """
        write_hook(hooks / "post-commit", script)
        write_hook(hooks / ".settings", 'echo settings >>"$LOG"\n')
        init(project)
        write_hook(hooks / "post-commit.d" / "part", '#!/bin/sh\necho part >>"$LOG"\n')
        assert commit_code(project).stderr == ""
        assert log.read_text() == "settings\npart\ndef first(): pass\n"
        uninit(project)
        assert (hooks / "written").read_text() == "note\n"

    def test_deleting_a_kept_hook_makes_no_loop(self, project, hooks, log):
        for event in ("post-commit", "post-checkout"):
            write_hook(hooks / event, '#!/bin/sh\nbasename "$0" >>"$LOG"\n')
        init(project)
        (hooks.parent / "hooks.before-ctx" / "post-commit").unlink()
        project.git("checkout", "-qb", "side")
        commit_code(project)
        assert log.read_text() == "post-checkout\n"
        uninit(project)
        assert not (hooks / "post-commit").is_symlink()

    def test_hook_that_another_links_to_is_left_alone(self, project, hooks):
        write_hook(hooks / "post-commit", "#!/bin/sh\n")
        (hooks / "pre-push").symlink_to("post-commit")
        assert "pre-push is a link to it" in init(project)
        assert (hooks / "pre-push").read_text() == "#!/bin/sh\n"
        assert not state(project).active

    def test_replaced_shim_loses_neither_hook(self, project, hooks):
        write_hook(hooks / "post-commit", "#!/bin/sh\n# older\n")
        init(project)
        write_hook(hooks / "post-commit", "#!/bin/sh\n# newer\n")
        assert not state(project).active
        assert "an older hook is still kept" in init(project)
        assert "Left .git/hooks.before-ctx/post-commit" in uninit(project)
        assert "newer" in (hooks / "post-commit").read_text()
        assert "older" in (hooks.parent / "hooks.before-ctx" / "post-commit").read_text()

    @pytest.mark.parametrize("has_earlier", [False, True])
    def test_lines_appended_to_a_shim_run_and_survive(self, project, hooks, log, has_earlier):
        if has_earlier:
            write_hook(hooks / "post-commit", "#!/bin/sh\n")
        init(project)
        line = 'echo appended >>"$LOG"\n'
        write_hook(hooks / "post-commit", (hooks / "post-commit").read_text() + line)
        init(project)
        commit_code(project)
        assert log.read_text() == "appended\n"
        home = "post-commit.added" if has_earlier else "post-commit"
        assert f"are in .git/hooks/{home}." in uninit(project)
        assert (hooks / home).read_text() == f"#!/bin/sh\n{line}"

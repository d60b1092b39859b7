"""One worker, which git never waits for, and which loses nothing."""

import os
import subprocess

import pytest

from ctxgit.errors import CtxError
from ctxgit.hooks import mailbox
from ctxgit.hooks.worker import serve
from tests.hooks.support import commit_code, init, is_indexed, state, wait_until, workers

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


@pytest.fixture
def gate():
    """A process that a worker can be told to wait for."""
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        yield process


def start_held_worker(project, gate, **options):
    init(project)
    subprocess.run(
        [".git/ctx-hook", "post-commit"],
        cwd=project.root,
        env=os.environ | {"CTX_WAIT_FOR": str(gate.pid)},
        check=True,
        **options,
    )
    wait_until(lambda: [process for process in workers(project.root) if is_waiting(process)])
    (worker,) = workers(project.root)
    return worker


def is_waiting(process):
    has_mutex = any(file.path.endswith("mutex") and file.fd > 2 for file in process.open_files())
    return has_mutex and process.status() == "sleeping" and os.getsid(process.pid) == process.pid


@pytest.mark.usefixtures("either_git")
def test_twenty_commits_share_one_worker(project, gate):
    worker = start_held_worker(project, gate)
    for number in range(20):
        commit_code(project, f"step{number}")
    wait_until(lambda: workers(project.root) == [worker])
    gate.communicate()
    assert is_indexed(project)


@pytest.mark.usefixtures("either_git")
def test_twenty_quick_commits_end_up_indexed(project):
    init(project)
    project.run("sh", "-ec", 'for n in $(seq 20); do echo "x = $n" >first.py; git commit -qam $n; done')
    assert is_indexed(project)


def test_worker_has_low_priority_and_holds_no_pipe_of_its_caller(project, gate):
    reader, writer = os.pipe()
    worker = start_held_worker(project, gate, stdout=writer, stderr=writer, pass_fds=[writer])
    os.close(writer)
    os.set_blocking(reader, False)
    assert os.read(reader, 1) == b""  # an open write end would raise BlockingIOError
    os.close(reader)
    assert worker.nice() == min(os.nice(0) + 10, 19)


def test_killed_worker_blocks_nobody(project, gate):
    start_held_worker(project, gate).kill()
    wait_until(lambda: not workers(project.root))
    commit_code(project)
    assert is_indexed(project)


@pytest.fixture
def request_file(project, monkeypatch):
    monkeypatch.chdir(project.root)
    path = project.root / ".git" / "ctx-worker" / "request"
    path.parent.mkdir()
    path.touch()
    return path


def test_request_during_an_update_is_served(request_file, monkeypatch):
    updates = []

    def refresh(repo, rebuild):
        updates.append(repo.root)
        if len(updates) == 1:
            request_file.touch()
            serve(repo.git_dir)  # a second worker, which finds the mutex taken
            assert len(updates) == 1

    monkeypatch.setattr("ctxgit.index.sync.refresh", refresh)
    serve(".git")
    assert updates == [os.getcwd()] * 2
    assert mailbox.read_error(".git") is None


@pytest.mark.parametrize(
    ("error", "message"), [(CtxError("disk full"), "disk full"), (KeyError("x"), "KeyError: 'x'")]
)
def test_error_is_kept_until_an_update_works(project, request_file, monkeypatch, error, message):
    def fail(repo, rebuild):
        raise error

    with monkeypatch.context() as patch:
        patch.setattr("ctxgit.index.sync.refresh", fail)
        serve(".git")
    assert state(project).last_error == message
    request_file.touch()
    serve(".git")
    assert state(project).last_error is None


@pytest.mark.usefixtures("request_file")
def test_forked_child_does_not_keep_the_mutex():
    started, release = os.pipe(), os.pipe()
    with mailbox.try_mutex(".git"):
        child = os.fork()
        if child == 0:
            os.write(started[1], b".")
            os.read(release[0], 1)
            os._exit(0)
    os.read(started[0], 1)
    with mailbox.try_mutex(".git") as is_free:
        os.write(release[1], b".")
    os.waitpid(child, 0)
    for descriptor in (*started, *release):
        os.close(descriptor)
    assert is_free

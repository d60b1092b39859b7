"""Reading and writing hook scripts, whatever their encoding."""

import os


def read_script(path: str) -> str:
    """The file's text, or "" where there is no file to read."""
    try:
        with open(path, "rb") as file:
            return file.read().decode(errors="surrogateescape")
    except OSError:
        return ""


def write_script(path: str, text: str) -> None:
    """Replaces the file in one step, since a shell may be running it."""
    draft = f"{path}.{os.getpid()}.tmp"
    with open(draft, "wb") as file:
        file.write(text.encode(errors="surrogateescape"))
    os.chmod(draft, 0o755)
    os.replace(draft, path)


def is_executable(path: str) -> bool:
    return os.path.isfile(path) and os.access(path, os.X_OK)

"""One file whose three functions change independently, far enough apart to be separate hunks."""


def shop(price="item.cost", tax="amount // 10", label="item.title", extra=""):
    functions = (("price(item)", price), ("tax(amount)", tax), ("label(item)", label))
    bodies = (
        f"def {head}:\n    check('{head}')\n    note('{head}')\n    return {value}\n"
        for head, value in functions
    )
    return {"shop.py": "\n\n".join(bodies) + extra}


def undo(project, *arguments):
    project.git("revert", "--no-edit", *arguments)
    return project.git("rev-parse", "HEAD").strip()


def pad(project, count):
    """Adds many empty commits at once."""
    start = project.git("rev-parse", "HEAD").strip()
    commit = "commit refs/heads/main\ncommitter Test <test@example.com> 1704067200 +0000\ndata 4\nidle\n"
    project.git("fast-import", "--quiet", stdin=f"{commit}from {start}\n" + commit * (count - 1))

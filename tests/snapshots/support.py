"""A small shop, and the steps that tests of its refactor share."""

SHOP = {
    "shop/__init__.py": "",
    "shop/tax.py": """
        RATE = 19


        def rate(country):
            return RATE if country == "de" else 0


        def gross(net, country):
            return net + net * rate(country) / 100
    """,
    "shop/cart.py": """
        from shop.tax import gross


        def total(items):
            return sum(gross(item, "de") for item in items)
    """,
    "README.md": "A shop.\n",
}


def edit(project, path, old, new):
    file = project.root / path
    data = file.read_bytes()
    assert old.encode() in data
    file.write_bytes(data.replace(old.encode(), new.encode()))


def append(project, path, text):
    with open(project.root / path, "ab") as file:
        file.write(text.encode())


def commit_as_other(project, message="theirs"):
    project.git("add", "-A")
    project.git("commit", "-q", "-m", message, "--author", "Other <other@example.com>")


def save(project, *arguments):
    """Returns the snapshot's id."""
    return project.json("snapshot", *arguments)["id"]


def show(project, *snapshot_id):
    return project.json("snapshot", "show", *snapshot_id)


def changed(project, *snapshot_id):
    return {change["symbol"]: change["change"] for change in show(project, *snapshot_id)["changed"]}


def listed(project, *flags):
    return project.json("snapshot", "list", *flags)["snapshots"]


def work_tree(project):
    """Every file's bytes and mode, and every link's target."""
    return {
        str(path.relative_to(project.root)): path.readlink()
        if path.is_symlink()
        else (path.read_bytes(), path.stat().st_mode)
        for path in project.root.rglob("*")
        if ".git" not in path.parts and (path.is_symlink() or path.is_file())
    }

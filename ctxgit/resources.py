"""The files that ship beside the code: `hooks/` and `templates/`."""

import os


def read_resource(folder: str, name: str) -> str:
    package = os.path.dirname(__file__)
    # A wheel carries them inside the package; an editable install leaves them in the checkout.
    bundled = os.path.join(package, "_data")
    home = bundled if os.path.isdir(bundled) else os.path.dirname(package)
    with open(os.path.join(home, folder, name), encoding="utf-8") as file:
        return file.read()

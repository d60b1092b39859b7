"""Projects to export."""

SHOP = {
    ".ctx.toml": """
        [constraints."architecture:plain-models"]
        forbid_import = "models/ -> web/"
        because = "models outlive <b>pages</b>"
        """,
    "models/order.py": """
        from web.pages import render

        class Order:
            def total(self):
                return 1

            def show(self):
                return render(self.total())
        """,
    "models/stock.py": "def reserve():\n    return 1\n",
    "web/pages.py": "def render(value):\n    return str(value)\n",
    "web/checkout.py": """
        from models.order import Order
        from models.stock import reserve

        def checkout():
            reserve()
            return Order().total()
        """,
    "tests/test_checkout.py": "from web.checkout import checkout\n\ndef test_checkout():\n    checkout()\n",
}

ODD_PATHS = [
    'quo"te\\N.py',
    "two\nlines.py",
    "two␊lines.py",
    "a</script><script>window.hit=1</script>.py",
    "<img src=x onerror=window.hit=1>.py",
    "<!--<script>.py",
    "=SUM(A1,2).py",
    "@cmd.py",
    "%%{init: {}}%%.py",
    "direction TB.py",
    "`a` **b** $$c$$ &lt; #35; {{ d }}.py",
    "订单/服务.py",
]
ODD = {
    "base.py": "def end():\n    pass\n",
    **dict.fromkeys(ODD_PATHS, "from base import end\n\ndef subgraph():\n    end()\n"),
}


def packages(count, files=3):
    """Every package calls every other."""
    return {
        f"app/part{n}/file{f}.py": "".join(
            f"from app.part{m}.file0 import run{m}\n" for m in range(count) if m != n
        )
        + f"\ndef run{n}():\n"
        + "".join(f"    run{m}()\n" for m in range(count) if m != n)
        for n in range(count)
        for f in range(files)
    }

"""Files as people really name and save them."""

import os
from xml.etree import ElementTree

import pytest

SOURCE = '# 取消订单\ndef cancel(order):\n    """退款"""\n    refund(order)\n\n\ndef refund(order): pass\n'


@pytest.mark.parametrize(
    "name", ["订单/服务.py", "with space.py", "quo\"te's&.py", "new\nline.py", "-dash.py"]
)
def test_odd_names_are_indexed_and_right_in_diffs_and_history(project, name):
    project.commit({name: "def odd():\n    return 'first version'\n"})
    project.commit({name: "def odd():\n    return 'second version'\n"}, "Second")
    project.write({name: "def odd():\n    print('third')\n    return 'second version'\n"})
    assert project.json("search", "odd")["symbols"][0]["id"] == f"{name}::odd"
    root = ElementTree.fromstring(project.ctx("prompt", "--diff", f"--at={name}:1").stdout)
    assert root.find("code/current_file").get("path") == name
    diffs = {diff.get("subject"): diff for diff in root.iterfind("code/diff")}
    assert {diff.get("path") for diff in diffs.values()} == {name}
    assert "+    print('third')" in diffs[None].text
    assert "-    return 'first version'" in diffs["Second"].text


def test_a_name_that_is_not_utf8_is_indexed(project):
    project.commit({os.fsdecode("订单.py".encode("gbk")): "def odd(): pass\n"})
    assert os.fsencode(project.json("search", "odd")["files"][0]["path"]) == "订单.py".encode("gbk")
    ElementTree.fromstring(project.ctx("prompt", "odd").stdout)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("gbk"),
        lambda text: text.encode("utf-16"),
        lambda text: ("\ufeff" + text).encode("utf-16-be"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r\n").encode("gbk"),
        lambda text: text.replace("\n", "\r").encode(),
    ],
    ids=["gbk", "utf-16", "utf-16-be", "bom", "crlf", "gbk and crlf", "cr"],
)
def test_every_way_of_saving_gives_the_same_symbols_text_and_lines(project, save):
    project.write({"shop.py": SOURCE})
    clean = project.answers("怎么取消订单")
    assert "1\\t# 取消订单\\n2\\tdef cancel" in clean[2]
    project.write({"shop.py": save(SOURCE)})
    assert project.answers("怎么取消订单") == clean


@pytest.mark.parametrize("text", ["±×÷", "é", "—→“quoted”", "订", "🙂"])
def test_utf8_is_never_taken_for_something_else(project, text):
    project.write({"a.py": f"x = '{text}'\n"})
    assert project.ctx("show", "x").stdout == f"a.py::x\n1\tx = '{text}'\n"


def test_no_folder_name_hides_source(project):
    folders = ("src/com/acme/build", "node_modules/lib", "dist", "vendor", "target")
    project.commit({f"{folder}/Plan.java": "class Plan { void run() {} }\n" for folder in folders})
    assert {hit["path"] for hit in project.json("search", "Plan")["files"]} == {
        f"{f}/Plan.java" for f in folders
    }


def test_hard_files_are_skipped_with_a_reason_or_partly_indexed(project):
    project.commit(
        {
            "bundle.js": "var a=1;" * 650_000,
            "smaller.js": "var a=1;" * 50_000,
            "chain.py": "def total():\n    return "
            + " + ".join(["good()"] * 3000)
            + "\n\ndef good(): pass\n",
            "binary.py": bytes(range(256)) * 10,
            "broken.py": "def before(): pass\n\ndef broken(:\n    (]\n",
            "empty.py": "",
        }
    )
    reasons = {file["path"]: file["reason"] for file in project.json("index")["skipped"]}
    assert reasons == {
        "binary.py": "binary",
        "bundle.js": "larger than 4 MiB",
        "smaller.js": "minified or generated: a line of over 250,000 characters",
    }
    assert project.json("status")["skipped"] == project.json("index")["skipped"]
    assert "broken.py::before" in {symbol["id"] for symbol in project.json("graph")["symbols"]}
    assert project.edges() == {("chain.py::total", "chain.py::good")}
    assert "binary" in project.ctx("show", "binary.py", status=2).stderr
    assert "more characters]" in project.ctx("prompt", "total").stdout

import shutil
import sys
from importlib.util import find_spec

import pytest

from ctxgit.api import Workspace
from ctxgit.errors import CtxError
from ctxgit.text.escape import one_line
from tests.export.samples import ODD, ODD_PATHS, SHOP, packages

pytestmark = pytest.mark.skipif(not find_spec("pyvis"), reason="needs the [html] extra")

QUIET = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync"""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET.split())


@pytest.fixture
def open_page(browser, project, tmp_path):
    """Afterwards, the page must have asked for nothing and reported nothing."""
    page, file = browser.new_page(offline=True), tmp_path / "graph.html"
    events = []
    page.on("request", lambda request: events.append(request.url))
    page.on("pageerror", lambda error: events.append(error))
    page.on("console", lambda message: events.append(message.text))

    def open_page(files, around=None):
        project.write(files)
        file.write_text(Workspace(project.root).export("html", around)["graph.html"], "utf-8")
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert events == [file.as_uri()]


def boxes(page):
    return page.evaluate("drawn.nodes.map((box) => box.label)")


def arrive(page, heading):
    page.get_by_role("heading", name=heading, exact=True).wait_for()


def click_box(page, label, heading):
    locate = "(label) => network.canvasToDOM(drawn.nodes.get().find((box) => box.label === label))"
    page.click("#canvas", position=page.evaluate(locate, label))
    arrive(page, heading)


def test_clicks_lead_from_modules_to_a_symbol_and_back(open_page):
    page = open_page(SHOP | packages(5))
    assert {"/web/", "/models/\n1 violation", "part0/"} <= set(boxes(page)) and "tests/" not in boxes(page)
    click_box(page, "/web/", "web/")
    click_box(page, "checkout.py", "web/checkout.py")
    click_box(page, "checkout", "checkout")
    assert set(page.locator("#used a").all_inner_texts()) == {"reserve", "Order", "Order.total"}
    assert not page.locator("#users").count()
    page.check("#everything")
    assert "test_checkout" in page.locator("#users a").all_inner_texts()
    page.go_back()
    arrive(page, "web/checkout.py")


def test_a_violation_is_marked_and_search_finds_symbols(open_page):
    page = open_page(SHOP)
    assert page.evaluate("drawn.edges.get().filter((arrow) => arrow.color.color === RED).length") == 1
    listed = page.inner_text("#violations")
    assert "models/order.py:1" in listed and "plain-models" in listed and "<b>pages</b>" in listed
    page.fill("#search", "zzz")
    arrive(page, "No match")
    page.fill("#search", "TOTAL")
    page.press("#search", "Enter")
    arrive(page, "Order.total")
    assert set(page.locator("#users a").all_inner_texts()) == {"checkout", "Order.show"}


def test_around_opens_at_its_centre(open_page):
    page = open_page(SHOP, "reserve")
    arrive(page, "reserve")
    assert "checkout\ncheckout.py" in boxes(page)


def test_names_stay_text(open_page):
    page = open_page(ODD)
    page.fill("#search", ".py")
    assert set(map(one_line, ODD_PATHS)) <= set(page.locator("#hits a").all_text_contents())
    page.evaluate(
        "for (const place of places) { history.replaceState(null, '', '#' + place.index); show(); }"
    )
    assert page.evaluate("[window.hit, document.images.length, document.scripts.length]") == [None, 0, 3]


def test_an_empty_project_makes_an_empty_page(open_page):
    assert "0 files" in open_page({}).inner_text("#panel")


def test_the_page_is_the_same_each_time_and_carries_the_licence(project, monkeypatch):
    project.write(SHOP)
    page = Workspace(project.root).export("html")["graph.html"]
    assert "@license" in page and "MIT License" in page
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    assert project.ctx("graph", "--format", "html").stdout == page


def test_a_missing_library_names_the_extra(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyvis", None)
    with pytest.raises(CtxError, match=r"\[html\] extra"):
        Workspace(project.root).export("html")

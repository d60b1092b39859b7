"""HTTP routes, as the common frameworks spell them."""

import re
from collections.abc import Iterator, Sequence

from ctxgit.model import TYPE_KINDS, Symbol
from ctxgit.prompt.excerpts import doc_lines
from ctxgit.prompt.overview.survey import Entry, Survey, group_of, listed, name_of
from ctxgit.text.secrets import mask_text

_CLUES = """RequestMapping GetMapping PostMapping PutMapping DeleteMapping HttpGet HttpPost MapGet HandleFunc
    urlpatterns router fastify actix app+route app+FastAPI app+express route+Blueprint
    route+methods+request+post route+Illuminate controller+nestjs gin+GET gin+POST labstack"""
_LONGEST_LINE = 400
_VERBS = "get|post|put|patch|delete"
# Most projects have no routes, so these patterns are compiled only when they are used.
_STRING = r"""["'`](?P<path>[^"'`\s]*)["'`]"""
# On a definition: @GetMapping("/a"), @app.route("/a"), @Get(":id"), [HttpGet("a")], #[get("/a")].
_MARK = rf"""(?x)
    \s*(?:@|\#?\[)(?P<owner>\w+\.)?(?:Http)?(?P<verb>(?i:{_VERBS}|request(?=Mapping)|route|controller))
    (?P<suffix>Mapping)?\b(?:\((?:(?:[^()]*\b(?:value|path)\s*=)?[\s{{\[]*{_STRING})?|\]?\s*$)"""
# A call with a path and a handler. Only its receiver tells it from a client's `http.get("/a", options)`.
_CALL = rf"""(?x)
    (?:\b(?:app|server|fastify|mux|r|\w*[rR]outer?)(?:\.|::|->)(?P<verb>(?i:{_VERBS}|route))
    |\.Map(?P<mapped>Get|Post|Put|Patch|Delete)|\.(?P<loud>{_VERBS.upper()})|\.Handle(?:Func)?)
    \(\s*["'`](?P<path>(?:[A-Z]+\ )?/[^"'`\s]*)["'`]\s*,
    |^\s*(?:re_)?path\(\s*r?["'](?P<pattern>[^"'\s]*)["']\s*,"""
_CALL_CLUES = ('"/', "'/", "`/", "path(", ".Handle")
_METHODS = r"methods?\s*=\s*([\[{(][^]})]*|[\w.]+)"
_COMMENT = ("//", "# ", "*", "/*", ">>>")


def routes(survey: Survey) -> Iterator[Entry]:
    misses = 0
    for path in survey.mentioning(_CLUES):
        symbols = survey.view.symbols(path)
        if not (symbols or survey.uses[path] or survey.view.facts(path).references()[0]):
            continue  # not code
        prefix, found = _routes_in(survey.view.lines(path), symbols)
        misses = 0 if found else misses + 1
        if misses > survey.patience:
            return
        if found:
            most = max(survey.detail, 1) * (3 if survey.closeness(path) else 1)
            text = f"{name_of(path)} {prefix}".rstrip() + f": {listed(dict.fromkeys(found), most)}"
            yield Entry(mask_text(text), group_of(path))


def _routes_in(lines: Sequence[str], symbols: Sequence[Symbol]) -> tuple[str, list[str]]:
    """The prefix that all share, and each as `VERB /path`."""
    marked = {n: symbol for symbol in symbols for n in range(symbol.line, symbol.name_line + 1)}
    prefixes: dict[Symbol | None, str] = {}
    found = []
    for number, line in enumerate(lines, 1):
        if not (number in marked or "/" in line or "path(" in line):
            continue
        if len(line) > _LONGEST_LINE or line.lstrip().startswith(_COMMENT):
            continue
        if (symbol := marked.get(number)) and (mark := re.match(_MARK, line)):
            path, verb = mark["path"] or "", mark["verb"].upper()
            if symbol.kind in TYPE_KINDS and not mark["owner"]:
                prefixes[symbol] = path or prefixes.get(symbol, "")
            elif path.startswith("/") or (mark["verb"][0].isupper() and not mark["owner"]):  # not mock.patch
                named = re.search(_METHODS, line)
                verbs = re.findall(_VERBS.upper(), named[1] if named else verb)
                owner = symbols[symbol.parent] if symbol.parent >= 0 else None
                found.append((_slashed(prefixes.get(owner, "")), "|".join(verbs), _slashed(path)))
        elif (call := _call_in(line)) and not any(number in doc_lines(each) for each in symbols):
            verb = (call["verb"] or call["mapped"] or call["loud"] or "").upper().replace("ROUTE", "")
            found.append(("", verb, call["path"] or _slashed(call["pattern"])))
    shared = found[0][0] if len({prefix for prefix, _, _ in found}) == 1 else ""
    return shared, [
        f"{verb} {prefix.removeprefix(shared) + path or '/'}".strip() for prefix, verb, path in found
    ]


def _call_in(line: str) -> re.Match[str] | None:
    return re.search(_CALL, line) if any(clue in line for clue in _CALL_CLUES) else None


def _slashed(path: str) -> str:
    return path if path.startswith("/") or not path else f"/{path}"

"""Replaces secret values in text that is about to be shown, and leaves the code around them whole.

Three kinds of evidence find a secret: its own format, the name it is given, or a line above it that
opens a private key or a block. This runs on every line of a prompt, so substring tests come before any
pattern, a pattern is compiled on first use, and no pattern rescans a long line from each position.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

MASK = "[masked-secret]"

# An unquoted word is a variable in code, a value in config, and either one in prose.
Syntax = Literal["code", "config", "prose", "translation"]
# Any literal given to a strong name is a secret. A weak name needs a literal that looks random.
Strength = Literal["strong", "weak"]
Span = tuple[int, int]
LineSpan = tuple[int, Span]


class _Key(NamedTuple):
    """A secret-like name, where a line mentions it."""

    line: str
    name: str
    end: int
    before: str  # the text that precedes the name, up to _LOOK_BACK characters
    strength: Strength
    syntax: Syntax


_LOOK_BACK = 200
# How many lines below itself a line can mark as secret. Bounded, so that cost follows the range.
_BLOCK_REACH = 400
_VALUE_REACH = 12


def mask_lines(path: str, lines: Sequence[str], start: int, end: int) -> list[str]:
    """`lines[start:end]` with secret values masked. A line's result is the same in any range."""
    start, end, _ = slice(start, end).indices(len(lines))
    shown = list(lines[start:end])
    syntax = _syntax(path)
    found: dict[int, list[Span]] = {}
    for number, span in (
        *_formats(lines, start, end),
        *_named_values(lines, start, end, syntax),
        *_private_keys(lines, start, end),
        *(_yaml_blocks(lines, start, end) if path.endswith((".yml", ".yaml")) else ()),
    ):
        if start <= number < end and span[0] < span[1]:
            found.setdefault(number - start, []).append(span)
    for index, spans in found.items():
        shown[index] = _replace(shown[index], spans)
    return shown


def mask_text(text: str) -> str:
    """Masks free text: a task, a commit subject, an error message."""
    lines = text.split("\n")
    return "\n".join(mask_lines("", lines, 0, len(lines)))


def _replace(line: str, spans: list[Span]) -> str:
    parts: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start > done or not parts:
            parts += line[done:start], MASK
        done = max(done, end)
    return "".join(parts) + line[done:]


@cache
def _re(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


@cache
def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _lines_with(hints: Sequence[str], lines: Sequence[str], start: int, end: int) -> list[int]:
    """The numbers of the lines that hold one of the lower-case hints, in any case."""
    start = max(start, 0)
    text = "\n".join(lines[start:end]).lower()
    numbers = set()
    for hint in hints:
        if hint in text:
            number, position = start, 0
            while (hit := text.find(hint, position)) >= 0:
                number += text.count("\n", position, hit)
                numbers.add(number)
                if (position := text.find("\n", hit)) < 0:
                    break
    return sorted(numbers)


# File types

_CODE = """py pyi pyx js jsx mjs cjs ts tsx mts cts vue svelte astro java kt kts scala groovy gradle go rs c h
cc cpp cxx hpp hh m mm cs fs vb swift dart rb php pl pm lua r jl ex exs erl hs ml clj zig nim sql proto
graphql tf hcl nix css scss less html htm jsp json jsonc json5 ipynb toml ps1"""
_CONFIG = """yml yaml properties env envrc ini cfg conf cnf config sh bash zsh fish bat cmd mk service
dockerfile containerfile makefile npmrc yarnrc pypirc netrc credentials"""
_TRANSLATIONS = "i18n l10n locale locales lang langs translations messages po pot"


@lru_cache(maxsize=1024)
def _syntax(path: str) -> Syntax:
    *folders, name = path.lower().split("/")
    parts = name.split(".")
    if parts[-1] in _set("json yml yaml properties js ts po pot php") and not _set(_TRANSLATIONS).isdisjoint(
        (*folders, parts[0].partition("_")[0], parts[-1])
    ):
        return "translation"
    if len(parts) > 1 and parts[-1] in _set(_CODE):
        return "code"
    if parts[-1] in _set("md rst txt") or _set(_CONFIG).isdisjoint(parts):
        return "prose"
    return "config"


# Secrets known by their format

# Each pattern follows its literal prefix, and only compiles once a line holds that prefix.
_TOKENS = (
    ("AKIA ASIA ABIA ACCA", r"[A-Z0-9]{16}\b"),  # AWS
    ("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"\w{20,}"),
    ("glpat- gldt- glrt- glptt- glcbt-", r"[\w-]{20,}(?:\.\w+)*"),  # GitLab
    ("xox", r"[a-z]-[\w-]{16,}"),  # Slack
    ("xapp-", r"\d-[\w-]{16,}"),
    ("sk_live_ sk_test_ rk_live_ rk_test_ whsec_", r"[A-Za-z0-9]{12,}"),  # Stripe
    ("AIza", r"[\w-]{30,}"),  # Google
    ("GOCSPX- ya29.", r"[\w-]{20,}"),
    ("sk-", r"[\w-]{20,}"),  # OpenAI, Anthropic and the APIs that copy them
    ("LTAI", r"[A-Za-z0-9]{12,26}\b"),  # Aliyun
    ("AKID", r"[A-Za-z0-9]{28,40}\b"),  # Tencent
    ("npm_ hf_ gsk_ shpat_ shpss_ dop_v1_", r"[A-Za-z0-9]{30,}\b"),
    ("pypi-AgE dckr_pat_ hvs.", r"[\w-]{20,}"),
    ("SG.", r"[\w-]{20,24}\.[\w-]{40,}"),  # SendGrid
    ("AGE-SECRET-KEY-1", r"\w{40,}"),
    ("eyJ", r"[\w-]{8,}+\.[\w-]{3,}+(?:\.[\w-]{8,}+)+"),  # JWT
    ("LS0tLS1CRUdJTiBSU0EgUFJJVkFURS LS0tLS1CRUdJTiBQUklWQVRF", r"[\w+/=]+"),  # a PEM key in base64
)
_TOKEN_PREFIXES = [(prefix, rest) for prefixes, rest in _TOKENS for prefix in prefixes.split()]

# Places whose group 1 is a secret, each behind a lower-case hint.
_PLACES = {
    "@tcp(": r"(?<![\w.-])[\w.-]++:([^\s\"']{1,200}?)@tcp\(",
    "jdbc:oracle": r"jdbc:oracle:\w+:\w+/([^\s@]{1,200})@",
    "hooks.slack": r"hooks\.slack\.com/\w+/\w+/\w+/(\w{16,})",
    "/webhooks/": r"/api/webhooks/\d+/([\w-]{30,})",
    "identified ": r"(?:IDENTIFIED|(?i:(?:user|to) \S{1,100} identified))(?i: (?:with \w+ )?by)"
    r" ['\"]([^'\"]+)",
    "mysql": r"\bmysql\w{0,5} [^|;&]{0,200}?(?<= )-p['\"]?([^\s'\"`]+)",
    "curl ": r"\bcurl [^|;]{0,300}?(?<= )(?:-u ?|--user[ =])['\"]?[^\s:'\"]{0,100}:([^\s'\"`]+)",
}
_URL_PASSWORD = r"://[^\s:/?#\"'<>]{0,100}:([^\s/\"'<>]{1,200})@(?=[\w\[$%{])"
_AUTH_SCHEME = r"(?i)\b(?:bearer|basic|token) ++([\w.~+/-]{6,}+=*+)(?![(\[])"
_PLACE_HINTS = ("://", "bearer ", "authorization", *_PLACES)

# Every token holds a long run of word characters. `bytes.translate` finds those far faster than a pattern.
_WORD_SHAPE = bytes(97 if chr(byte).isalnum() or byte in b"_-" else 32 for byte in range(256))
_LONG_WORD = b"a" * 16


def _formats(lines: Sequence[str], start: int, end: int) -> Iterator[LineSpan]:
    wordy = [
        number
        for number in range(start, end)
        if _LONG_WORD in lines[number].encode("ascii", "replace").translate(_WORD_SHAPE)
    ]
    text = "\n".join([lines[number] for number in wordy])
    for prefix, rest in _TOKEN_PREFIXES if wordy else ():
        if prefix in text:
            # Inside a base64 blob any prefix turns up by chance, so a token has to start a word.
            pattern = _re(rf"(?:(?<![\w+-])|(?<=\\n)|(?<=^[+-])|(?<=:-)){re.escape(prefix)}{rest}")
            for number in wordy:
                for match in pattern.finditer(lines[number]):
                    if _is_token(match[0], prefix) and not _in_blob(lines[number], match):
                        yield number, match.span()
    for number in _lines_with(_PLACE_HINTS, lines, start, end):
        for span in _places(lines[number]):
            yield number, span


def _is_token(token: str, prefix: str) -> bool:
    # `sk-` also starts CSS classes and package names.
    return prefix != "sk-" or any(map(str.isdigit, token)) or not token.islower()


def _in_blob(line: str, match: re.Match[str]) -> bool:
    before = line[max(0, match.start() - 60) : match.start()]
    return before.endswith("/") and len(before) == 60 and _re(r"[A-Za-z0-9+/]+").fullmatch(before) is not None


def _places(line: str) -> Iterator[Span]:
    lower = line.lower()
    patterns = [pattern for hint, pattern in _PLACES.items() if hint in lower]
    if "://" in line and "@" in line:
        patterns.append(_URL_PASSWORD)
    for pattern in patterns:
        for match in _re(pattern).finditer(line):
            if not _is_placeholder(match[1]):
                yield match.span(1)
    if "bearer " in lower or "authorization" in lower:
        for match in _re(_AUTH_SCHEME).finditer(line):
            in_header = "authorization" in line[max(0, match.start() - 24) : match.start()].lower()
            value = match[1].rstrip(".")
            if _is_placeholder(value):
                continue
            if _looks_random(value) or (in_header and not _re("[A-Z]?[a-z]+").fullmatch(value)):
                yield match.start(1), match.start(1) + len(value)


# Secrets known by their name

_NAME_HINTS = ("pass", "pwd", "secret", "token", "key", "credential", "auth", "密", "钥", "口令", "令牌")
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_OPEN_ENDS = ("=", ":", "(", "\\", '"""', "'''", "`")
# A name counts by its last word: `passwordField` and `tokenHeader` hold no secret.
_NAME_END = (
    r"(?:pass(?:w(?:or)?d|phrase|code)?|pwd|secret|token|key|credentials?|auth(?:orization)?"
    r"|密码|[密秘私]钥|口令|令牌)"
    r"([_.-]?(?:\d+|value|str(?:ing)?|base|b(?:ase)?64|hex|id|dev|prod|test|old|new))?(?![a-z\d_.-])"
)
_OPERATOR = (
    r"(?P<close>\\?[\"'`]\]?|\[\d*\]|\*\*)?(?:"
    r"(?:\??: ?[\w&][\w&'\[\]<>|.? ]{0,40}?| string)(?P<typed> ?= *)(?=[a-z]?[\"'`(]|$)"
    r"|\s*(?P<sign>[=!]==?|=>|[:?]?=|[:：](?:\*\*)?|\|\||\?\?|[(,>]|是|为|(?:is|to|or) )\s*"
    r"|\s+)"
)
_QUOTED = (
    r"(?:(?:\[\]byte|Secret\w{0,6}|Buffer\.from|String::from|new String)?\( *)?(?:[bru]|@|(?P<format>f))?"
    r"(?P<quote>\"\"\"|'''|\\?[\"'`“])(?P<value>(?:(?!(?P=quote))(?:\\.|[^”]))*+)(?P<end>(?P=quote)|”)?"
)
_STRONG_KEYS = "api access secret private app signing sign encryption encrypt master auth client account aes"
_STRONG_TOKENS = "api access auth refresh bearer bot secret private oauth github gitlab slack npm admin app"
_PLAIN_KEYS = """public pub cache primary foreign sort partition row object storage idempotency translation
message i18n map hash index lookup gpg host site group item node project file"""
# `RESET_PASSWORD` is a route or an action, and `invalid_token` a message.
_LABELS = """reset forgot forget change changed invalid wrong incorrect bad missing empty error err
msg label show hide toggle enter input is has use allow require need enable max min no update set get
existing automount persist with include"""
_SETTERS = "set with check verify validate make hash"
_PASS_OWNERS = (
    "require db mysql pg redis mongo smtp mail email admin user root default ftp ssh store key proxy"
)
_NOT_VALUES = """true false null none nil undefined yes no on off string str int bool boolean number any bytes
text required optional include omit same-origin inherit read write bearer basic todo tbd redacted"""
# A URL, path or file name tells where a secret is kept; a version belongs to a package with such a name.
_NOT_SECRET = (
    r"\w+://|[.~]{0,2}(?:/[a-z_.][a-z\d_.-]*+)++/?$|\S+\.(?:pem|key|json|jks|p12|txt|html)$"
    r"|[\^~>=v]{0,2}\d+\.\d+\.[\dx]|.*?-----"
)
_SENTENCE_WORDS = """a an the is are be must not no your you to of or and for in please required invalid
enter too should cannot at this password secret token key"""


def _named_values(lines: Sequence[str], start: int, end: int, syntax: Syntax) -> Iterator[LineSpan]:
    for number in _lines_with(_NAME_HINTS, lines, start - _VALUE_REACH, end):
        line = lines[number]
        if number < start - 1 and not line.rstrip().endswith(_OPEN_ENDS):
            continue  # opens nothing that could reach the range
        lower = line.lower()
        if len(lower) != len(line):
            lower = line.replace("İ", "I").lower()  # the one letter that grows, and would shift every span
        position = 0
        while word := _re(_NAME_END).search(lower, position):
            position = word.end()
            name = _name_ending_at(line, word.end())
            strength = _strength(name, syntax)
            if strength is None:
                continue
            start_of_name = word.end() - len(name)
            before = line[max(0, start_of_name - _LOOK_BACK) : start_of_name]
            key = _Key(line, name, word.end(), before, strength, syntax)
            spans, position = _value_on_line(key, lower)
            yield from ((number, span) for span in spans)
            if len(line) - word.end() < 60 and _may_continue(lower[word.end() :].strip()):
                yield from _value_below(key, lower, lines[number + 1 : number + 1 + _VALUE_REACH], number + 1)


def _name_ending_at(line: str, end: int) -> str:
    head = line[max(0, end - 80) : end]
    if not head[-1].isascii():
        return head[-2:]
    name = head[len(head.rstrip(_NAME_CHARACTERS)) :]
    # Prose writes "API key" as two words.
    spaced = head[-len(name) - 7 :].lower().endswith(("api key", "access key", "secret key"))
    return head[len(head[:-4].rstrip(_NAME_CHARACTERS)) :] if spaced else name


def _words(name: str) -> list[str]:
    return [word.lower() for word in _re(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])").findall(name)]


@lru_cache(maxsize=1024)
def _strength(name: str, syntax: Syntax) -> Strength | None:
    if not name.isascii():
        return "weak" if syntax == "translation" else "strong"
    words = _words(name)
    suffix = ""
    if len(words) > 1 and words[-1] in _set("value str string base b hex id dev prod test old new"):
        suffix = words.pop()
    if not words:
        return None
    last, previous = words[-1], words[-2] if len(words) > 1 else ""
    if suffix == "id":
        return "weak" if "access" in words or last == "accesskey" else None
    if last.endswith("key"):
        previous = last[:-3] or previous
        if not previous or previous in _set(_PLAIN_KEYS):
            return None
        strong = previous in _set(_STRONG_KEYS)
        if last != "key" and not strong:
            return None  # hotkey, monkey
    elif last.endswith("token"):
        strong = syntax == "config" or (last[:-5] or previous) in _set(_STRONG_TOKENS)
    elif last.endswith("pass"):
        strong = words == ["pass"] or (last[:-4] or previous) in _set(_PASS_OWNERS)
    elif last.endswith(("auth", "authorization")):
        strong = False
    else:
        strong = True
    own = _words(name.rpartition(".")[2])
    is_label = len(own) > 1 and own[0] in _set(_LABELS) and own[0] not in _set(_SETTERS)
    return "strong" if strong and not is_label and syntax != "translation" else "weak"


def _value_on_line(key: _Key, lower: str) -> tuple[list[Span], int]:
    """The secret that follows a name, if any, and where the search for names goes on."""
    operator = _re(_OPERATOR).match(lower, key.end)
    if not operator:
        return [], key.end
    line, at = key.line, operator.end()
    sign = "=" if operator["typed"] else (operator["sign"] or "").strip("* ")
    if operator["close"] or sign == ">":
        paired = _re(_PAIRED_VALUE).match(line, key.end)
        if paired and _re(_PAIRED_NAME).search(key.before[-20:]):
            return _secret_spans(key, *paired.span(paired.lastindex or 0), "config"), paired.end()
    if sign == ">":
        element = _re(r"(?:<!\[CDATA\[)?([^<>]*?)(?:\]\]>)?</").match(line, at)
        is_tag = element and key.before.endswith(("<", ":")) and key.syntax != "code"
        return (_secret_spans(key, *element.span(1), "prose") if element and is_tag else []), at
    if not _assigns(key, sign, bool(operator["close"])):
        return [], key.end
    if quoted := _re(_QUOTED).match(line, at):
        if (quoted["format"] and "{" in quoted["value"]) or _closes_string(key, quoted, operator):
            return [], at
        spans = _secret_spans(key, *quoted.span("value"), "config" if key.syntax == "config" else "code")
        return spans, quoted.end() if spans else at
    return _bare_value(key, sign, at)


# `name="password" value="x"`, `"name": "DB_PASSWORD", "value": "x"` and their XML forms.
_PAIRED_NAME = r"(?i)(?:name|key)[\"']?\s*[=:>]\s*[\"']?$"
_PAIRED_VALUE = (
    r"[\"'](?:,?\s*[\"']?[vV]alue[\"']?\s*[=:]\s*[\"']([^\"']*)"
    r"|>(?:<value>)?([^<>]+)</(?:prop|entry|value))"
)


def _assigns(key: _Key, sign: str, quoted_name: bool) -> bool:
    """Whether what follows `sign` is the name's value."""
    if sign == "(":
        own = _words(key.name.rpartition(".")[2])
        is_class = key.name[0].isupper()
        builders = "password apikey accesskey secretkey clientsecret accesstoken"
        return bool(own) and (own[0] in _set(_SETTERS) or ("".join(own) in _set(builders) and not is_class))
    if sign == ",":
        caller = r"(?i)(?:set|put|add|get|env|define|header|property|default|fetch)\w{0,12}\( ?[\"']$"
        return quoted_name and _re(caller).search(key.before[-30:]) is not None
    if sign == ":":
        return not key.before.rstrip("\"'").endswith(("? ", "case "))
    if not sign:
        command = key.before.endswith(("ENV ", "define ")) or key.name.startswith("--")
        is_sql = key.name == "PASSWORD" and key.line.startswith("'", key.end + 1)
        is_directive = key.syntax == "config" and key.name in ("requirepass", "masterauth", "password")
        return not quoted_name and (command or is_sql or (is_directive and "#" not in key.before))
    return True


def _in_string(before: str, quotes: Iterable[str]) -> bool:
    # The apostrophe of "it's" opens nothing.
    return any(_re(r"(?<=\w)'(?=[a-z]{1,2} )").sub("", before).count(quote) % 2 for quote in quotes)


def _closes_string(key: _Key, quoted: re.Match[str], operator: re.Match[str]) -> bool:
    """In `"password: " + name + "!"` the quote after the name ends a string."""
    quote = quoted["quote"]
    return not quoted["end"] or (not operator["close"] and _in_string(key.before, [quote]))


def _bare_value(key: _Key, sign: str, at: int) -> tuple[list[Span], int]:
    """An unquoted value, which needs more evidence: most are variables, types or the next word."""
    line, before = key.line, key.before
    if sign not in ("=", ":", "：", ":=", "?=", "is", "to", "是", "为", "") or before.endswith("$"):
        return [], at
    if before.endswith("${"):
        default = _run(r"[-=]?([^{}\"'\s]*)", line, at)
        is_default = sign in (":", ":=") and not default[1].startswith(("?", "+"))
        return (_secret_spans(key, *default.span(1), "config") if is_default else []), default.end()
    is_entry = sign in ("=", ":", "：", ":=", "?=") and _starts_line(before)
    if key.syntax == "config" and is_entry and "#" not in before:
        if _re(r"[*!][A-Za-z][a-zA-Z_:-]*(?:\s|$)|&[\w-]+\s*$").match(line, at):
            return [], at  # a YAML alias, tag or anchor
        # In a shell, a space ends the value of `NAME=value`; elsewhere the line or a comment does.
        more = "" if sign == "=" and key.name.isupper() else r"(?: ++[^\s#;\\&|=]++(?!\S))*+"
        rest = _run(rf"(?:&\w+ +|!!\w+ +)?(\S*+{more})", line, at)
        return _secret_spans(key, *rest.span(1), "config"), at if "${" in rest[1] else rest.end()
    in_comment = any(mark in before for mark in ("# ", "// ", "-- ")) or before.lstrip().startswith("*")
    if key.syntax == "code" and not in_comment and not _in_string(before, "\"'`"):
        pin = _re(r"\d{5,}(?=[;,)]|\s*$)").match(line, at) if line[at : at + 1].isdigit() else None
        return (_secret_spans(key, *pin.span(), "code") if pin else []), at
    if _re(r"[\w.]++[(\[]|[a-z_]++(?:\.[A-Za-z_]\w*+)++(?![^\s,;)])").match(line, at):
        return [], at  # a call or an attribute
    word = _run(r"[!#-%(-+\--:=?-_a-~]*", line, at)  # printable ASCII but for quotes and & , ; < >
    value = word[0] if word[0].startswith(("$", "{", "[", "%")) else word[0].rstrip(".)]}\\")
    # `NAME=value` in a command, a query string or a connection string.
    is_setting = (sign, at) == ("=", key.end + 1) and (
        key.name.isupper()
        or key.name.startswith("-")
        or before.endswith((";", "?", "&"))
        or "host=" in before
    )
    if is_setting or (key.syntax == "config" and not in_comment and at == key.end + 1 and sign in ("=", "")):
        return _secret_spans(key, at, at + len(value), "config"), word.end()
    fills_line = is_entry and key.syntax != "code" and line[word.end() : word.end() + 3].strip() in ("", "#")
    is_secret = (fills_line and value.isalpha() and value.islower()) or _is_no_word(value)
    return (_secret_spans(key, at, at + len(value), "prose") if is_secret else []), word.end()


def _run(pattern: str, line: str, at: int) -> re.Match[str]:
    """Matches a pattern that accepts the empty string."""
    match = _re(pattern).match(line, at)
    assert match
    return match


def _starts_line(before: str) -> bool:
    return len(before) < _LOOK_BACK and before.strip(" \t-+#") in ("", "export", "ENV", "ARG", "set")


def _is_no_word(value: str) -> bool:
    """Whether a word in a sentence is spelled like a password, and not like a term or a reference."""
    if len(value) < 4 or _re(r"(?i)#\d|(?:sha|md|utf|base|aes|rsa|argon|pbkdf|oauth)-?\d+$").match(value):
        return False
    return _re(r"\d|\w[!@#$%^*]\w").search(value) is not None or _looks_random(value)


def _secret_spans(key: _Key, start: int, end: int, syntax: Syntax) -> list[Span]:
    return [(start, end)] if _is_secret(key, key.line[start:end], syntax) else []


def _is_secret(key: _Key, value: str, syntax: Syntax) -> bool:
    value = value.strip()
    if key.strength == "weak" and len(value) < 12:
        return False
    if _is_placeholder(value) or value.lower() in _set(_NOT_VALUES) or _re(_NOT_SECRET).match(value):
        return False
    if key.strength == "weak":
        return _looks_random(value) or bool(
            _re(r"(?=[A-Za-z].*[a-z]{3})(?:[A-Za-z_-]*+\d){3}[\w-]*$").match(value)
        )
    if key.name.lower() == "pass" and syntax != "config":
        return _is_no_word(value)  # as often a test's outcome as a password
    has_digit = any(map(str.isdigit, value))
    if not value.isascii() and not has_digit and not (value.islower() and max(value) < "\u0250"):
        return False  # a label in some other language
    words = _words(value[:200])
    if " " in value:
        is_phrase = value[-1] != "." if has_digit else value[0].islower() and value[-1].isalnum()
        return is_phrase and value.isascii() and _set(_SENTENCE_WORDS).isdisjoint(words)
    if has_digit and max(value) > "\u2e7f" and not _re(r"\d{3}").search(value):
        return False  # a Chinese message that mentions a length
    return syntax == "config" or (len(value) > 2 and not _echoes_name(key.name, value, words))


def _echoes_name(name: str, value: str, words: list[str]) -> bool:
    """`API_KEY = "X-Api-Key"` names a header or a setting; it doesn't hold its value."""
    if not words or _re(r"[^A-Za-z_.:-]").search(value):
        return False
    own = "".join(_words(name))
    said = "".join(words)
    is_setting = "." in value or ("_" in value and value.isupper()) or value.startswith(("X-", "x-", "--"))
    return own.endswith(said) or (is_setting and _re(_NAME_END).search(value.lower()) is not None)


def _is_placeholder(value: str) -> bool:
    """A variable, a template or a stand-in: it shows where a secret goes, and the reader needs that."""
    if value == MASK or "${" in value or "{{" in value or not any(map(str.isalnum, value)):
        return True
    return _re(_PLACEHOLDER).match(value) is not None


_PLACEHOLDER = (
    r"(?i:your[\W_]|x{3,}$)|<.*>$|ENC\("  # stand-ins, and Jasypt's encrypted values
    r"|\$(?:\(|(?:[A-Z_][A-Z_\d]*|[a-z_]+|\d)$)|[@%][\w.-]+[@%]$"  # shell, Maven and batch variables
    r"|\{%|#\{|\{[\w.!]*\}|%\(|(?:\w+='?)?(?:%[sdvqr][^\w%]*)+$"  # templates and format strings
    r"|[\[{|>](?:.*[ \"']|[-+\d]*$)"  # YAML collections and block scalars
)


def _looks_random(value: str) -> bool:
    """Words, even joined in camelCase, seldom switch between letters, digits and capitals."""
    if len(value) < 12 or not _re(r"[\w+/=.:~!@#$%^&*-]+").fullmatch(value):
        return False
    sample = value[:80]
    runs = _re(r"[A-Z]?[a-z]+|[A-Z]+|\d+").findall(sample)
    has_digit = any(map(str.isdigit, sample))
    return len(runs) > 3 and sum(map(len, runs)) / len(runs) < (4 if has_digit else 2.6)


# Secrets known by a line above


def _may_continue(tail: str) -> bool:
    return tail in _NAME_TAILS or tail.endswith(_OPEN_ENDS)


# What follows the name where a `name` line is paired with a `value` line.
_NAME_TAILS = ("", '"', "'", '",', '">', "</name>")


def _value_below(key: _Key, lower: str, below: Sequence[str], first: int) -> Iterator[LineSpan]:
    tail = lower[key.end :].strip()
    if tail in _NAME_TAILS:
        if below and key.before.strip() and _re(_PAIRED_NAME).search(key.before[-20:]):
            match = _re(r"[\s+-]*+(?:\"?[vV]alue\"?[:=]\s*+|<value>)(?:\"([^\"]*)|'([^']*)|([^\s<]+))").match(
                below[0]
            )
            if match and _is_secret(key, match[match.lastindex or 0], "config"):
                yield first, match.span(match.lastindex or 0)
        return
    opener = _re(r"[\"']?\]?(?:: ?[\w\[\]]+)? ?(?::?=|:|(\())\s*(?:[(\\]|(\"\"\"|'''|`)\\?)?").fullmatch(tail)
    if not opener or (opener[1] and not _assigns(key, "(", False)):
        return
    if (
        tail == ":"
        and key.syntax == "code"
        and _re(r"\b(?:if|elif|while|for|with|class) ").search(key.before)
    ):
        return
    for number, line in enumerate(below, first):
        if opener[2]:
            match = _re(r"\s*+([^\s\"'`]++)(?:\s*$|[\"'`])").match(line)
        else:
            match = _re(r"[\s+]*+[bru]?[\"']([^\"']*+)[\"'][\s+\\,;)]*+(?:$|#|//)").match(line)
        if not match or (number == first and not _is_secret(key, match[1], "code")):
            return
        yield number, match.span(1)
        if line[match.end(1) :].strip(" +\\\r") not in (("",) if opener[2] else ('"', "'")):
            return


_KEY_HEADER = r"-{4,5} ?BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_KEY_FIELDS = ("Proc-Type:", "DEK-Info:", "Version:", "Comment:")
# One line of base64, in whatever quotes, comment or concatenation the language wraps around it.
_KEY_LINE = (
    r"[\s#*>-]*+(?:// |\+ *(?=[\"'])|[\w.]+(?:\(| \+= ))?b?[\"'`]?([A-Za-z\d+/=]*+)(?:\\[rn])*+"
    r"[\"'`\s+,;.)\\]*+$"
)


def _private_keys(lines: Sequence[str], start: int, end: int) -> Iterator[LineSpan]:
    first = max(0, start - 1)
    while first > max(0, start - _BLOCK_REACH) and _may_be_in_key(lines[first]):
        first -= 1
    if "PRIVATE KEY" not in "".join(lines[first:end]):
        return
    for number in range(first, end):
        line = lines[number]
        is_open = False
        for header in _re(_KEY_HEADER).finditer(line) if "PRIVATE KEY" in line else ():
            body = _run(r"(?:\\+[rn]|[\s\"'+])*+((?:[^-]|-(?!---))*+)", line, header.end())
            is_open = body.end() == len(line)
            data = list(_re(r"[A-Za-z\d+/]{16,}=*").finditer(line, *body.span(1)))
            if data and _looks_random(data[0][0]):
                last_row = _run(r"(?:(?:\\++[rn]| )++[A-Za-z\d+/=]{2,}+)?", line, data[-1].end())
                yield number, (body.start(1), last_row.end())
        if is_open:
            yield from _key_body(lines, number + 1, min(end, number + 1 + _BLOCK_REACH))


def _may_be_in_key(line: str) -> bool:
    return any(field in line for field in _KEY_FIELDS) or _re(_KEY_LINE).match(line) is not None


def _key_body(lines: Sequence[str], start: int, end: int) -> Iterator[LineSpan]:
    started = False
    for number in range(start, end):
        line = lines[number]
        if match := _re(_KEY_LINE).match(line):
            if match[1] and not started and len(match[1]) < 16:
                return  # code that only mentions the header
            started = started or bool(match[1])
            yield number, match.span(1)
        elif match := _re(r"[\s\"'+]*+([A-Za-z\d+/=]++)(?:\\n)?-----END").match(line):
            yield number, match.span(1)
            return
        elif not _may_be_in_key(line):
            return


def _yaml_blocks(lines: Sequence[str], start: int, end: int) -> Iterator[LineSpan]:
    """Block scalars under a secret's name, and every value in a Kubernetes Secret."""
    for number in _lines_with((": |", ": >", "data:"), lines, start - _BLOCK_REACH, end):
        opener = _re(r"([ -]*)[\"']?([\w.-]+)[\"']?:\s*([|>][-+\d]*)?\s*(?:#.*)?$").match(lines[number])
        if not opener:
            continue
        name = opener[2]
        if name == "value" and number:
            name = lines[number - 1].partition("name:")[2].strip(" \"'")
        if opener[3]:
            is_secret = _re(_NAME_END + "$").search(name.lower()) and _strength(name, "config") == "strong"
        else:
            is_secret = name in ("data", "stringData") and _in_secret_manifest(lines, number)
        if not is_secret:
            continue
        entry_depth = None
        for inner in range(number + 1, min(end, number + 1 + _BLOCK_REACH)):
            line = lines[inner].rstrip()
            depth = len(line) - len(line.lstrip())
            if not line:
                continue
            if depth <= opener.end(1):
                break
            entry_depth = entry_depth or depth
            if not opener[3] and depth == entry_depth:
                entry = _re(r"\s*[^\s#:]+:\s+([\"']?)(.*?)\1$").match(line)
                if entry and not _is_placeholder(entry[2]):
                    yield inner, entry.span(2)
            elif not _is_placeholder(line[depth:]):
                yield inner, (depth, len(line))


def _in_secret_manifest(lines: Sequence[str], number: int) -> bool:
    """`kind` may come before or after `data`, but within the same YAML document."""
    for step in (-1, 1):
        for other in range(number + step, min(max(-1, number + step * _BLOCK_REACH), len(lines)), step):
            if lines[other].startswith(("---", "kind:")):
                if lines[other].split()[:2] == ["kind:", "Secret"]:
                    return True
                break
    return False

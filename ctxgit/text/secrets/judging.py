"""Whether a name promises a secret, and whether a value is one."""

from functools import lru_cache

from ctxgit.text.secrets.scanning import MASK, Key, Span, Strength, Syntax, compiled, word_set

# A name counts by its last word: `passwordField` and `tokenHeader` hold no secret.
_LAST_WORD = (
    r"(?:pass(?:w(?:or)?d|phrase|code)?|pwd|secret|token|key|credentials?|auth(?:orization)?"
    r"|密码|[密秘私]钥|口令|令牌)"
)
_SUFFIX = r"(?:[_.-]?(?:\d+|value|str(?:ing)?|base|b(?:ase)?64|hex|id|dev|prod|test|old|new))?"
NAME_END = rf"{_LAST_WORD}{_SUFFIX}(?![a-z\d_.-])"
NAME_OR_PLURAL_END = rf"{_LAST_WORD}(?:{_SUFFIX}|(?P<plural>s|_?list))(?![a-z\d_.-])"
_STRONG_KEYS = "api access secret private app signing sign encryption encrypt master auth client account aes"
_STRONG_TOKENS = "api access auth refresh bearer bot secret private oauth github gitlab slack npm admin app"
_PLAIN_KEYS = """public pub cache primary foreign sort partition row object storage idempotency translation
message i18n map hash index lookup gpg host site group item node project file"""
# `RESET_PASSWORD` is a route or an action, and `invalid_token` a message.
_LABELS = """reset forgot forget change changed invalid wrong incorrect bad missing empty error err
msg label show hide toggle enter input is has use allow require need enable max min no update set get
existing automount persist with include"""
SETTERS = "set with check verify validate make hash"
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


def name_words(name: str) -> list[str]:
    return [word.lower() for word in compiled(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])").findall(name)]


@lru_cache(maxsize=1024)
def strength_of(name: str, syntax: Syntax) -> Strength | None:
    if not name.isascii():
        return "weak" if syntax == "translation" else "strong"
    words = name_words(name)
    suffix = ""
    if len(words) > 1 and words[-1] in word_set("value str string base b hex id dev prod test old new"):
        suffix = words.pop()
    if not words:
        return None
    last, previous = words[-1], words[-2] if len(words) > 1 else ""
    if suffix == "id":
        return "weak" if "access" in words or last == "accesskey" else None
    if last.endswith("key"):
        previous = last[:-3] or previous
        if not previous or previous in word_set(_PLAIN_KEYS):
            return None
        strong = previous in word_set(_STRONG_KEYS)
        if last != "key" and not strong:
            return None  # hotkey, monkey
    elif last.endswith("token"):
        strong = syntax == "config" or (last[:-5] or previous) in word_set(_STRONG_TOKENS)
    elif last.endswith("pass"):
        strong = words == ["pass"] or (last[:-4] or previous) in word_set(_PASS_OWNERS)
    elif last.endswith(("auth", "authorization")):
        strong = False
    else:
        strong = True
    own = name_words(name.rpartition(".")[2])
    is_label = len(own) > 1 and own[0] in word_set(_LABELS) and own[0] not in word_set(SETTERS)
    return "strong" if strong and not is_label and syntax != "translation" else "weak"


def is_no_word(value: str) -> bool:
    """Whether a word in a sentence is spelled like a password, and not like a term or a reference."""
    if len(value) < 4 or compiled(r"(?i)#\d|(?:sha|md|utf|base|aes|rsa|argon|pbkdf|oauth)-?\d+$").match(
        value
    ):
        return False
    return compiled(r"\d|\w[!@#$%^*]\w").search(value) is not None or looks_random(value)


def secret_spans(key: Key, start: int, end: int, syntax: Syntax) -> list[Span]:
    return [(start, end)] if is_secret(key, key.line[start:end], syntax) else []


def is_secret(key: Key, value: str, syntax: Syntax) -> bool:
    value = value.strip()
    if key.strength == "weak" and len(value) < 12:
        return False
    if is_placeholder(value) or value.lower() in word_set(_NOT_VALUES) or compiled(_NOT_SECRET).match(value):
        return False
    if key.strength == "weak":
        return looks_random(value) or bool(
            compiled(r"(?=[A-Za-z].*[a-z]{3})(?:[A-Za-z_-]*+\d){3}[\w-]*$").match(value)
        )
    if key.name.lower() == "pass" and syntax != "config":
        return is_no_word(value)  # as often a test's outcome as a password
    has_digit = any(map(str.isdigit, value))
    if not value.isascii() and not has_digit and not (value.islower() and max(value) < "\u0250"):
        return False  # a label in some other language
    words = name_words(value[:200])
    if " " in value:
        is_phrase = value[-1] != "." if has_digit else value[0].islower() and value[-1].isalnum()
        return is_phrase and value.isascii() and word_set(_SENTENCE_WORDS).isdisjoint(words)
    if has_digit and max(value) > "\u2e7f" and not compiled(r"\d{3}").search(value):
        return False  # a Chinese message that mentions a length
    return syntax == "config" or (len(value) > 2 and not _echoes_name(key.name, value, words))


def _echoes_name(name: str, value: str, words: list[str]) -> bool:
    """`API_KEY = "X-Api-Key"` names a header or a setting; it doesn't hold its value."""
    if not words or compiled(r"[^A-Za-z_.:-]").search(value):
        return False
    own = "".join(name_words(name))
    said = "".join(words)
    is_setting = "." in value or ("_" in value and value.isupper()) or value.startswith(("X-", "x-", "--"))
    return own.endswith(said) or (is_setting and compiled(NAME_END).search(value.lower()) is not None)


def is_placeholder(value: str) -> bool:
    """A variable, a template or a stand-in: it shows where a secret goes, and the reader needs that."""
    if value == MASK or "${" in value or "{{" in value or not any(map(str.isalnum, value)):
        return True
    return compiled(_PLACEHOLDER).match(value) is not None


_PLACEHOLDER = (
    r"(?i:your[\W_]|x{3,}$)|<.*>$|ENC\("  # stand-ins, and Jasypt's encrypted values
    r"|\$(?:\(|(?:[A-Z_][A-Z_\d]*|[a-z_]+|\d)$)|[@%][\w.-]+[@%]$"  # shell, Maven and batch variables
    r"|\{%|#\{|\{[\w.!]*\}|%\(|(?:\w+='?)?(?:%[sdvqr][^\w%]*)+$"  # templates and format strings
    r"|[\[{|>](?:.*[ \"']|[-+\d]*$)"  # YAML collections and block scalars
)


def looks_random(value: str) -> bool:
    """Words, even joined in camelCase, seldom switch between letters, digits and capitals."""
    if len(value) < 12 or not compiled(r"[\w+/=.:~!@#$%^&*-]+").fullmatch(value):
        return False
    sample = value[:80]
    runs = compiled(r"[A-Z]?[a-z]+|[A-Z]+|\d+").findall(sample)
    has_digit = any(map(str.isdigit, sample))
    return len(runs) > 3 and sum(map(len, runs)) / len(runs) < (4 if has_digit else 2.6)

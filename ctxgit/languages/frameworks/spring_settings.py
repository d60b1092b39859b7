"""`@Value` and `@ConfigurationProperties`, to their keys in Spring's YAML and properties files."""

import re

from ctxgit.languages.base import Evaluator, Linked
from ctxgit.languages.frameworks.settings_files import setting, setting_text
from ctxgit.languages.java_expressions import JavaExpressions
from ctxgit.languages.java_members import Member, Owner, constant, text_of
from ctxgit.languages.offers import word
from ctxgit.model import Chain

_PLACEHOLDER = re.compile(r"\$\{([\w.\[\]-]+)(?::([^${}]*)\})?")


def read_class(reader: JavaExpressions, owner: Owner) -> None:
    def note(user: Member, link: str, place: Member, *chains: Chain) -> None:
        chain = reader.found_by(f"spring_settings.{link}", place.node, *chains)
        reader.use_from(user.definition or owner.definition, "setting", chain, place.node)

    for member in (*owner.fields, *owner.methods):
        for place in (member, *member.parameters):
            if text := constant(reader, place.annotations.get("Value"), "value"):
                note(member, "placeholders", place, text)
    for member in (owner.member, *owner.methods):
        if prefix := constant(reader, member.annotations.get("ConfigurationProperties"), "prefix", "value"):
            note(member, "under", member, prefix, word(""))
            for field in owner.fields if member is owner.member else ():
                note(field, "under", field, prefix, word(f".{field.name}"))


def placeholders(evaluator: Evaluator, path: str, text: Chain) -> Linked:
    keys = [key for key, _ in _PLACEHOLDER.findall(text_of(evaluator, path, text) or "")]
    return Linked(tuple(value for key in keys for value in setting(evaluator, path, key)))


def under(evaluator: Evaluator, path: str, prefix: Chain, rest: Chain) -> Linked:
    text = text_of(evaluator, path, prefix)
    return Linked(setting(evaluator, path, text + rest[1]) if text else ())


def configured(evaluator: Evaluator, path: str, chain: Chain) -> str | None:
    """A constant's text, with the settings that it names filled in where they are known."""
    text = text_of(evaluator, path, chain)
    if text and (named := re.fullmatch(_PLACEHOLDER.pattern + r"\}?", text)):
        return setting_text(evaluator, path, named[1]) or named[2] or text
    return text

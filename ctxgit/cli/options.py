"""Kinds of argument that several commands take."""

import sys
from argparse import ArgumentParser, ArgumentTypeError

from ctxgit.errors import CtxError
from ctxgit.text.decode import decode


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="PATH", help="write to this file")


def text_argument(words: list[str]) -> str:
    if words != ["-"]:
        return " ".join(words)
    text = decode(sys.stdin.buffer.read())
    if not text or not text.strip():
        raise CtxError("stdin holds no text; pipe in the words to look for")
    return text

"""Telling when a task is about tests, docs, SQL or configuration, which otherwise rank below the source."""

import re

from ctxgit.index.roles import DOC, TEST, VENDORED
from ctxgit.index.view import View
from ctxgit.retrieval.query import Query

_CHANGE = r"\b(?:add|write|fix|update|extend|improve|missing|flaky|broken|failing|remove|typo in|more)\b"
_FILLER = r"(?: (?:an?|the|some|more|new|missing|flaky|unit|integration|regression|e2e))*"
# (words that spare compiling the pattern, the pattern, a role, the endings of file names)
_INTENTS: tuple[tuple[tuple[str, ...], str, str, tuple[str, ...]], ...] = (
    (
        ("test", "测试", "单测"),
        rf"^tests?\b[:(]|{_CHANGE}{_FILLER} (?:tests?\b(?! (?!(?:for|of|that|in|to)\b)\w)|test_)"
        r"|\btests? (?:for|of|cases?|coverage)\b|单元测试|测试用例|单测|(?:添加|补充|修复|编写).{0,12}测试",
        TEST,
        (),
    ),
    (
        ("doc", "readme", "changelog", "guide", "tutorial", "文档"),
        r"\b(?:docs?|documentation|readme|changelog|guide|tutorial)\b|^document |文档",
        DOC,
        (),
    ),
    (
        ("sql", "table", "mapper", "表"),
        r"sql(?![a-z])|\b(?:create|alter) table|\btable\b.*\b(?:column|index)|\b(?:column|index).*\btable\b"
        r"|mapper|建表|表结构|表(?:添加|增加|新增)",
        "",
        (".sql", "Mapper.xml", "Dao.xml"),
    ),
    (
        ("config", "yml", "yaml", "toml", "properties", "depend", "docker", "workflow", "配置", "依赖"),
        r"\b(?:config|configuration|ya?ml|toml|dockerfile|docker.compose|ci workflow)\b|\.properties"
        r"|\b(?:bump|upgrade|pin)\b.*\bdependenc|配置(?!类)|依赖",
        "",
        (
            ".yml",
            ".yaml",
            ".toml",
            ".ini",
            ".cfg",
            ".conf",
            ".properties",
            "Dockerfile",
            "pom.xml",
            "package.json",
        ),
    ),
)


def asked_for(view: View, query: Query) -> set[str]:
    title = query.title.lower()
    paths: set[str] = set()
    for words, pattern, role, endings in _INTENTS:
        if any(word in title for word in words) and re.search(pattern, title, re.ASCII):
            paths.update(
                path
                for path, row in view.rows.items()
                if row.role == role or (path.endswith(endings) and row.role not in (TEST, VENDORED))
            )
    return paths

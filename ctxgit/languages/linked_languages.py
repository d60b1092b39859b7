"""The languages that linked_files.py names, where the registry can import them."""

from ctxgit.languages.frameworks.mapper_files import XML
from ctxgit.languages.frameworks.settings_files import PROPERTIES, SPRING_PROPERTIES, SPRING_YAML, YAML
from ctxgit.languages.frameworks.tables import SQL

__all__ = ["PROPERTIES", "SPRING_PROPERTIES", "SPRING_YAML", "SQL", "XML", "YAML"]

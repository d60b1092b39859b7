"""Files that aren't code, but that frameworks link code to or that say where imports lead."""

_PROFILES = ("", "-dev", "-test", "-prod", "-local", "-default", "-docker", "-staging")

FILE_TYPES: dict[str, str] = {
    "pom.xml": "java_builds.MAVEN",
    "build.gradle": "java_builds.GRADLE",
    "build.gradle.kts": "java_builds.GRADLE",
    ".xml": "linked_languages.XML",
    ".sql": "linked_languages.SQL",
    ".yml": "linked_languages.YAML",
    ".yaml": "linked_languages.YAML",
    ".properties": "linked_languages.PROPERTIES",
    # Under any other name, a settings file is Spring's only if it has one of Spring's own keys.
    **{
        f"{stem}{profile}.{extension}": f"linked_languages.SPRING_{language}"
        for stem in ("application", "bootstrap")
        for profile in _PROFILES
        for extension, language in (("yml", "YAML"), ("yaml", "YAML"), ("properties", "PROPERTIES"))
    },
}

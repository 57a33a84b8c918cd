"""Labels in the reader's language. The English text is the key, so a change needs a new entry."""

from pathlib import Path

from skillkit.errors import DefinitionError

LANGUAGES = ("en", "zh")
current = "en"  # one language for the whole process, so that threads use it too
_labels: dict[str, str] = {}


def tr(text: str, /, **values: object) -> str:
    """The translation of `text`, or else `text` itself, with its {fields} filled in."""
    text = _labels.get(text, text)
    return text.format(**values) if values else text


def use(language: str) -> None:
    """Show labels in this language from now on."""
    global current, _labels
    if language not in LANGUAGES:
        raise DefinitionError(f"No language {language!r}. Choose from: {', '.join(LANGUAGES)}.")
    current, files = language, catalogues(language).values()
    _labels = {english: label for file in files for english, label in file.items()}


def catalogues(folder: str | Path) -> dict[str, dict[str, str]]:
    """The entries of each file in a folder, such as "zh". English has no folder."""
    import yaml

    return {
        path.name: yaml.load(path.read_text(encoding="utf-8-sig"), yaml.BaseLoader) or {}
        for path in sorted((Path(__file__).parent / folder).glob("*.yaml"))
    }

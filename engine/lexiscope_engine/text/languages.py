"""What depends on the language of a text: stop words and lemmas."""

import re
from functools import cache
from importlib.resources import files

LANGUAGES = {
    "English": "en", "Albanian": "sq", "Arabic": "ar", "Armenian": "hy", "Bulgarian": "bg", "Catalan": "ca",
    "Czech": "cs", "Danish": "da", "Dutch": "nl", "Esperanto": "eo", "Estonian": "et", "Finnish": "fi",
    "French": "fr", "Galician": "gl", "Georgian": "ka", "German": "de", "Greek": "el",
    "Greek, Ancient": "grc", "Hebrew": "he", "Hindi": "hi", "Hungarian": "hu", "Icelandic": "is",
    "Indonesian": "id", "Irish": "ga",
    "Italian": "it", "Latin": "la", "Latvian": "lv", "Lithuanian": "lt", "Macedonian": "mk", "Malay": "ms",
    "Middle English": "enm", "Norwegian": "nb", "Persian": "fa", "Polish": "pl", "Portuguese": "pt",
    "Romanian": "ro", "Russian": "ru", "Scottish Gaelic": "gd", "Serbo-Croatian": "hbs", "Slovak": "sk",
    "Slovene": "sl", "Spanish": "es", "Swahili": "sw", "Swedish": "sv", "Tagalog": "tl", "Turkish": "tr",
    "Ukrainian": "uk", "Welsh": "cy",
}  # fmt: skip

# Forms that could be inflections, but far more often are words in their own right.
_ENGLISH_WORDS = frozenset(
    """bit building ceiling clothing could evening funding ground housing least meaning means meeting might
    most painting pending should training united wedding wicked would wound""".split()  # noqa: SIM905
)
_DEGREES = ("better", "best", "worse", "worst")


@cache
def stop_words(language: str) -> frozenset[str]:
    """Return a language's function words, or nothing if there is no list for it."""
    listed = files("lexiscope_resources") / "stop_words" / f"{LANGUAGES[language]}.txt"
    return frozenset(listed.read_text(encoding="utf-8").split() if listed.is_file() else ())


def likeliest_language(text: str) -> str | None:
    """Return the language whose stop words make up most of a text, if it is one that has a list of them."""
    words = re.findall(r"\w+", text.lower())
    lists = {name: stop_words(name) for name in LANGUAGES}
    hits = {name: list(filter(listed.__contains__, words)) for name, listed in lists.items() if listed}
    best = max(hits, key=lambda name: len(hits[name]))
    # A related language shares a few short words, but not a quarter of the text and so many different ones.
    return best if len(hits[best]) > len(words) / 4 and len(set(hits[best])) >= 20 else None


def lemma(form: str, language: str) -> str:
    """Return the dictionary form of a word. It is chosen without context, so “saw” is always “see”."""
    if any(map(str.isdigit, form)):
        return form
    if language == "English":
        return _english_lemma(form.removesuffix("'s") or form)
    import simplemma

    return simplemma.lemmatize(form, LANGUAGES[language])


def _english_lemma(form: str) -> str:
    """simplemma's English list will not do: it leaves “broke”, and makes “growe” of “growing”."""
    from lemminflect import getAllLemmas

    lemmas: dict[str, tuple[str, ...]] = getAllLemmas(form)
    word = form.lower()
    if word in _ENGLISH_WORDS:
        return form
    kinds = ("AUX", "ADJ", "VERB", "NOUN") if word in _DEGREES else ("AUX", "VERB", "NOUN", "ADJ")
    return next((lemmas[kind][0] for kind in kinds if kind in lemmas), form)

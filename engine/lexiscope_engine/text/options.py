"""The choices that decide what counts as a word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.settings import Settings, setting
from lexiscope_engine.text.annotated import given
from lexiscope_engine.text.languages import LANGUAGES, lemma, stop_words
from lexiscope_engine.text.spelling import as_token, normal_form, plain_letters, spelling_pairs, turkish_lower
from lexiscope_engine.text.tags import tagged, untagged

ANY_NUMBER = "#"
NUMBER = re.compile(r"\d[\d.,'⁄]*(?:st|nd|rd|th|d|'?s)?")


@dataclass(frozen=True, kw_only=True)
class TextOptions(Settings):
    lower_case: bool = setting(True, "Count “Nation” and “nation” as one word.", label="Ignore capitals")
    drop_stop_words: bool = setting(
        False, "Leave out function words, such as “the” and “of”.", label="Leave out stop words"
    )
    lemmas: bool = setting(
        False,
        "Count “break”, “broke” and “broken” as one word. Annotated texts keep their own lemmas.",
        label="Use lemmas",
    )
    parts_of_speech: bool = setting(
        False, "Count the noun and the verb apart, as in walk_NOUN. The texts must come with tags."
    )
    phrases: bool = setting(
        False, "Join words that keep coming together, as in united_states.", label="Join phrases"
    )
    phrase_count: int = setting(10, "How often a phrase must occur.", within=(2, 100_000), advanced=True)
    phrase_strength: float = setting(
        0.5,
        "How closely its words must keep together: normalised PMI, up to 1.",
        within=(0, 1),
        advanced=True,
    )
    language: str = setting(
        "English",
        "Used for capitals, sentence ends, stop words, lemmas and phrases.",
        choices=tuple(LANGUAGES),
    )
    numbers: str = setting(
        "keep",
        "Keep each number, merge them all into the word #, or leave them out.",
        choices=("keep", "merge", "drop"),
    )
    leave_out: str = setting("", "Further words to leave out, parted by spaces or commas.")
    already_split: bool = setting(
        False,
        "Take whatever stands between spaces as one word.",
        label="Already split at spaces",
        advanced=True,
    )
    hashtags: bool = setting(
        False,
        "Count #hashtags and @names apart from the plain words.",
        label="Keep #tags and @names",
        advanced=True,
    )
    spellings: str = setting(
        "",
        "Spellings to count as others, as in “vnto=unto, haue=have”.",
        label="Spelling table",
        advanced=True,
    )
    plain_letters: bool = setting(
        True,
        "Ignore Arabic and Hebrew vowel marks, modernise old German letters, and follow Turkish capitals.",
        label="Ignore vowel marks and old letters",
        advanced=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.drop_stop_words and not stop_words(self.language):
            raise LexiscopeError(
                f"There is no list of {self.language} stop words. Type them under “Leave out”."
            )
        if self.phrases and self.parts_of_speech:
            raise LexiscopeError("A phrase has no one part of speech. Choose phrases or parts of speech.")
        self._spellings  # noqa: B018  A slip in the table is reported at once.

    @cached_property
    def _left_out(self) -> frozenset[str]:
        own = re.findall(r"[^\s,;،、]+", normal_form(self.leave_out))
        listed = stop_words(self.language) if self.drop_stop_words else ()
        return frozenset(self._spelt(word, True) for word in (*own, *listed))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        pairs = spelling_pairs(self.spellings)
        return {self._spelt(old, True): self._spelt(new, self.lower_case) for old, new in pairs}

    @cached_property
    def changes_only_case(self) -> bool:
        return self.numbers == "keep" and not (self.lemmas or self._left_out or self._spellings)

    def is_function_word(self, word: str) -> bool:
        """Say whether a word, in any case, is among the language's stop words."""
        return (untagged(word) if self.parts_of_speech else word).lower() in stop_words(self.language)

    def spelt(self, typed: str) -> str:
        """Return a typed word in the letters and case that the vocabulary uses."""
        return self._spelt(as_token(typed), self.lower_case)

    def word_for(self, form: str, source_lemma: str = "", tag: str = "") -> str | None:
        """Return the word that a form in the text counts as, or None to leave it out."""
        word: str | None = self._spelt(form, self.lower_case)
        if word and not self.changes_only_case:
            word = self._changed(word, source_lemma)
        return tagged(word, tag) if tag and word and self.parts_of_speech else word or None

    def words_for(self, forms: Sequence[str]) -> Sequence[str | None]:
        """Like `word_for`, for many forms without lemmas or tags. One that is left out may be empty."""
        if self.changes_only_case:
            return self._spelt("\n".join(forms), self.lower_case).split("\n")
        return [self.word_for(form) for form in forms]

    def _spelt(self, form: str, lower: bool) -> str:
        if self.plain_letters:
            form = form if form.isascii() else plain_letters(form)
            if lower:
                return turkish_lower(form) if self.language == "Turkish" else form.replace("İ", "i").lower()
        return form.lower() if lower else form

    def _changed(self, word: str, source_lemma: str) -> str | None:
        lower = self._spelt(word, True)
        if modern := self._spellings.get(lower):
            word = modern[0].upper() + modern[1:] if word[0].isupper() else modern
        if lower in self._left_out or (modern and self._spelt(word, True) in self._left_out):
            return None
        if self.numbers != "keep" and NUMBER.fullmatch(word):
            return ANY_NUMBER if self.numbers == "merge" else None
        if not self.lemmas:
            return word
        if not given(source_lemma):
            # A typed phrase has several parts.
            word = "_".join(lemma(part, self.language) if part else "" for part in re.split("[ _]", word))
        else:
            word = as_token(source_lemma)
        return None if self._spelt(word, True) in self._left_out else self._spelt(word, self.lower_case)

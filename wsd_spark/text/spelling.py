"""How a word as it was written becomes a word of the vocabulary: composed, visible, and in lower case."""

import unicodedata
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc
import regex

from wsd_spark.settings.counting import LATEST_RULES, SpellingSettings

# Unicode's default ignorable characters, spelled out since Arrow's engine lacks that property. These three
# stand for a space; the others are passed over.
BLANKS = "\u200b\u3164\uffa0"
INVISIBLE = (
    "\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200c-\u200f\u202a-\u202e\u2060-\u206f"
    "\ufe00-\ufe0f\ufeff\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)

_JOINING_SCRIPTS = "Arab Syrc Nkoo Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Khmr Mymr"
_JOINING = r"[[\pL\pM]&&[" + "".join(rf"\p{{scx={name}}}" for name in _JOINING_SCRIPTS.split()) + "]]"
_NEEDED = (
    rf"(?<={_JOINING})[\u200c\u200d](?=[{INVISIBLE}]*{_JOINING})",  # as in Persian and Sinhala
    r"(?<=\u0d4d)\u200d",  # Malayalam's chillu letters end words
    r"(?<=[\p{Mong}&&\pL])[\u180b-\u180f]",  # Mongolian's forms of a letter
)
HIDDEN = regex.compile(rf"(?=[{INVISIBLE}])(?!{'|'.join(_NEEDED)}).", regex.V1)

# Common letters that are composed, and have one small form under any rules and whatever stands beside them.
_SIMPLE = " -~À-Þà-ĝĠ-įĲ-ňŊ-žЀ-ҁぁ-ゖァ-ー一-鿿가-힣"
_ONLY_TURKIC = regex.compile("[ıİğĞ]")
# Case folding also undoes ligatures and the long s, but it would misspell these small letters.
_FOLDABLE = regex.compile("[^ßςև\u0345]+")


@dataclass(frozen=True)
class Spelling:
    """Under ``rules`` 1, those of the first release, a word is only case-folded and composed."""

    keep_case: bool = False
    rules: int = LATEST_RULES
    dotless_i: bool = False

    @classmethod
    def of(cls, settings: SpellingSettings, *, keep_case: bool = False) -> "Spelling":
        return cls(keep_case, settings.word_rules, settings.dotless_i)

    def word(self, form: str) -> str:
        """The vocabulary's spelling of one form."""
        form = unicodedata.normalize("NFC", form if self.rules == 1 else HIDDEN.sub("", form))
        if self.keep_case:
            return form
        if "I" in form and (self.dotless_i or (self.rules > 1 and _ONLY_TURKIC.search(form))):
            form = form.replace("I", "ı")
        folded = unicodedata.normalize("NFD", form).casefold() if self.rules == 1 else _lower(form)
        return unicodedata.normalize("NFC", folded)

    def words(self, forms: pa.Array) -> pa.Array:
        """The same for many. Only the few that Arrow might misspell pass through Python."""
        is_other = pc.invert(pc.string_is_ascii(forms))
        if self.dotless_i:
            is_other = pc.or_(is_other, pc.match_substring(forms, "I"))
        others = forms.filter(is_other)
        is_hard = pc.match_substring_regex(others, f"[^{_SIMPLE}]" + "|I" * self.dotless_i)
        hard = pa.array(map(self.word, others.filter(is_hard).to_pylist()), forms.type)
        if not self.keep_case:
            forms, others = pc.ascii_lower(forms), pc.utf8_lower(others)
        return pc.replace_with_mask(forms, is_other, pc.replace_with_mask(others, is_hard, hard))


LATEST = Spelling()


def _lower(form: str) -> str:
    lower = form.lower().replace("i\u0307", "i")  # İ would keep its dot beside that of the i
    if lower == lower.casefold():
        return lower
    return _FOLDABLE.sub(lambda run: run[0].casefold(), unicodedata.normalize("NFD", lower))

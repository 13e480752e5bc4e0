"""Which language a document is in, judged from a few hundred of its characters."""

import re
import zlib
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from indexer.io.cache import cache_folder
from indexer.io.errors import InputError
from indexer.io.writing import replacing_bytes
from indexer.text.lexicon import FUNCTION_WORDS, common_word_list
from linker.languages.language import ENGLISH

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

# Small languages are left out, since they would take short texts from their large neighbours.
_DETECTED = """
ar bg bn ca cs da de el en es et fa fi fr he hi hr hu id it ja ko lt lv nl no pl pt ro ru sk sl sv ta th tr uk ur vi zh
"""
_SAMPLE = 240
# A quotation, or a name's own spelling, is often in another language than its text.
_ASIDE = re.compile(r'\([^()]*\)|"[^"]*"')
# Scripts beyond Cyrillic may have no spaces, so a few of their letters count as a word.
_WORD = re.compile(r"(?<!\S)[^\W\d_]+(?=[.,;:!?]*(?!\S))|[^\W\x00-\u052f]{1,4}")
_ALSO_FOREIGN = "a all also am an as at be do for had has have he her i in is me most my no of on over s so t to was we"
_SHORT_ENGLISH = ("in", "is", "of", "to")
_ENGLISH_GRAMMAR = frozenset(FUNCTION_WORDS.split()) - set(_ALSO_FOREIGN.split())
# As shares of the words that are not names.
_MUCH_GRAMMAR, _FEW_STRANGERS = 0.15, 1 / 3
# Terms such as "diabetes mellitus" look foreign, so plain ASCII needs more evidence.
_LEAST_CONFIDENCE, _LEAST_CONFIDENCE_IN_ASCII, _FEWEST_ASCII_WORDS = 0.3, 0.7, 3


def detect(text: str, default: str = ENGLISH) -> str:
    """The text's language, or `default` where it gives no clear sign."""
    if len(text) > 3 * _SAMPLE:
        text = " ".join(text[start : start + _SAMPLE] for start in (0, len(text) // 3, 2 * len(text) // 3))
    text = _ASIDE.sub(" ", text).strip() or text
    if _is_plainly_english(text):
        return ENGLISH
    # Names come from anywhere, so they are no sign.
    words = [word for word in _WORD.findall(text) if not word[0].isupper()]
    grammar = sum(map(_ENGLISH_GRAMMAR.__contains__, words))
    # Plain English is told apart first, which spares most runs the loading of the model.
    if grammar > _MUCH_GRAMMAR * len(words):
        return ENGLISH
    # Words such as "de" and "la" stand inside names in English too.
    telling = [word for word in words if len(word) > 2 or not word.isascii() or word in _SHORT_ENGLISH]
    strangers = [word for word in telling if word not in _english_words()]
    if len(strangers) <= _FEW_STRANGERS * len(telling):
        return ENGLISH if grammar or len(telling) > 1 + len(strangers) else default
    is_ascii = all(map(str.isascii, strangers))
    if is_ascii and len(words) < _FEWEST_ASCII_WORDS:
        return default
    language, confidence = _identifier().classify(text)
    return language if confidence >= (_LEAST_CONFIDENCE_IN_ASCII if is_ascii else _LEAST_CONFIDENCE) else default


def _is_plainly_english(text: str) -> bool:
    """Whether it has much grammar even if all its tokens, and all its characters beyond ASCII, count as words."""
    tokens = text.split()
    most_words = len(tokens) + len(text) - len(text.encode("ascii", "ignore"))
    return sum(map(_ENGLISH_GRAMMAR.__contains__, tokens)) > _MUCH_GRAMMAR * most_words


@cache
def _english_words() -> frozenset[str]:
    return frozenset(common_word_list().split())


@cache
def _identifier() -> LanguageIdentifier:
    from py3langid.langid import LanguageIdentifier

    model = _model()
    weights, priors, languages = model["weights"], model["priors"], model["languages"].tolist()
    moves, outputs, rows = model["moves"].data, model["outputs"].data, model["rows"].data
    return LanguageIdentifier(weights, priors, languages, moves, outputs, norm_probs=True, tk_row=rows)


def _model() -> np.void:
    """Unpacking py3langid's file takes up to a second, so the part for our languages is kept in the user's cache."""
    from py3langid import __version__

    name = f"{__version__}-{zlib.crc32(_DETECTED.encode())}.npy"
    # A file that is missing or cut short, or can't be written, only costs the time to unpack again.
    with suppress(OSError, ValueError, EOFError, InputError):
        return np.load(cache_folder("languages") / name, mmap_mode="r").view(np.ndarray)[0]
    model = _unpacked_model()
    with suppress(OSError, InputError), replacing_bytes(cache_folder("languages") / name) as stream:
        np.save(stream, model)
    return model[0]


def _unpacked_model() -> NDArray[np.void]:
    """One record with a field for each array, since a file of that can be mapped."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    whole = LanguageIdentifier.from_model_file(MODEL_FILE)
    whole.set_languages(_DETECTED.split())
    scoring = {"weights": whole.nb_ptc, "priors": whole.nb_pc, "languages": whole.nb_classes}
    scanning = {"moves": whole.tk_nextmove, "outputs": whole.tk_output, "rows": whole.tk_row}
    arrays = {name: np.asarray(values) for name, values in (scoring | scanning).items()}
    fields = np.dtype([(name, array.dtype, array.shape) for name, array in arrays.items()], align=True)
    return np.array([tuple(arrays.values())], fields)

import subprocess
import sys

import pytest

from indexer.io.errors import KblinkError
from linker.languages import detection
from linker.languages.detection import detect
from linker.languages.registry import language_code


@pytest.mark.parametrize(
    "text",
    [
        "",
        "12345",
        "Obama visits Rio de Janeiro",
        "Oscar de la Hoya, Las Vegas, El Paso",
        "José Martínez y García joined Banco de la Nación",
        "Smith et al. 2004",
        "a jalapeño from the café",
        "It was the de facto capital",
        "He met 习近平 today",
        "China (中华人民共和国)",
        "Peking University 北京大学 is in Beijing",
        "pleural effusion",
        "diabetes mellitus",
        "triamcinolone diacetate",
        "Deutsche Bank AG",
        "Société Générale",
        "lol omg taco bell",
        "Apple unveils iPhone",
        "OBAMA VISITS RIO DE JANEIRO",
    ],
)
def test_english_is_not_mistaken(text):
    assert detect(text) == "en"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Obama visitó Londres", "es"),
        ("El presidente llega a Nueva York", "es"),
        ("la empresa dijo que no vende", "es"),
        ("Der Kanzler besuchte gestern Siemens in München.", "de"),
        ("Siemens baut ein Werk in Berlin.", "de"),
        ("Le président de la République a visité Paris hier.", "fr"),
        ("O presidente disse que a empresa não vende para Lisboa.", "pt"),
        ("Президент вчера посетил Лондон и встретился с министром.", "ru"),
        ("東京タワーはとても高いです", "ja"),
        ("Wall Street Journal\n" + "The news of the day. " * 5 + "La bolsa sube por la mañana. " * 100, "es"),
        ("北京", "zh"),
        ("蘋果公司發表了iPhone 15 Pro Max", "zh"),
        ("希蒙·佩雷斯（Shimon Peres）是以色列总统。", "zh"),
    ],
)
def test_other_languages_are_detected(text, language):
    assert detect(text) == language


def test_a_text_without_signs_gets_the_default():
    assert (detect("Madrid", "es"), detect("Madrid is a large city", "es")) == ("es", "en")


@pytest.mark.parametrize("given", ["zh", "ZH", "zh-CN", "zh_Hant_TW", " Chinese ", "cmn"])
def test_spellings_of_a_language(given):
    assert language_code(given) == "zh"


@pytest.mark.parametrize("given", ["klingon", "-", 7, "x" * 10_000], ids=lambda given: str(given)[:5])
def test_a_wrong_language_gets_one_short_line(given):
    with pytest.raises(KblinkError, match="is unknown") as raised:
        language_code(given)
    assert len(str(raised.value)) < 120


def test_a_language_needs_no_folder():
    assert {language_code(given) for given in ("de", "de-AT", "German", "deu", "ger")} == {"de"}


def test_english_text_imports_no_language_library():
    check = (
        "import sys; from linker.mentions.preparation import detect; detect('The cat sat on the mat.');"
        "print({'rjieba', 'pypinyin', 'babel', 'pycountry', 'py3langid'} & {*sys.modules})"
    )
    assert subprocess.run([sys.executable, "-c", check], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize("harm", ["none", "cut short", "no folder"])
def test_the_kept_model_answers_as_the_unpacked_one(harm, tmp_path, monkeypatch):
    def verdict():
        return detection._identifier.__wrapped__().classify("Der Bürgermeister sprach am Montag.")

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    unpacked = verdict()
    (kept,) = (tmp_path / "kblink/languages").iterdir()
    if harm == "cut short":
        kept.write_bytes(kept.read_bytes()[:5_000])
    elif harm == "no folder":
        monkeypatch.setenv("XDG_CACHE_HOME", str(kept))
    else:
        monkeypatch.delattr(detection, "_unpacked_model")
    assert verdict() == unpacked and unpacked[0] == "de"

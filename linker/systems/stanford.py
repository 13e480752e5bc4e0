"""The systems of Stanford-UBC 2011."""

from linker.candidates import dictionaries
from linker.candidates.pairs import no_candidates
from linker.nil.by_name import ByString
from linker.ranking.ranking import top_title
from linker.settings import Settings
from linker.systems.system import System


def nil(settings: Settings) -> System:
    return System(no_candidates, top_title, ByString)


def cascade(settings: Settings) -> System:
    return System(dictionaries.cascade, top_title, ByString)

"""Small classes of English words that matter for names, and the words that are usually written in lower case."""

from functools import cache
from importlib.resources import files

from indexer.text.hashing import HashSet

FUNCTION_WORDS = """
a about after all also am an and any are as at be been before being between both but by can could did do does during
each for from had has have he her here him his how i if in into is it its just me more most my no nor not now of oh on
one only or other our out over s she should since so some such t than that the their them then there these they this
those though through to too under until up very was we were what when where which while who whom whose why with would
yes you your
"""
CONNECTORS = "of for and the on de del della di da du des la le van von der den al el bin y"
COMPANY_SUFFIXES = """
inc incorporated corp corporation co company cos ltd limited llc llp lp plc gmbh ag sa nv bv ab spa srl pty kk oy asa
holdings holding group fc afc
"""
GENERATIONS = "jr sr"
PERSONAL_TITLES = """
mr mrs ms miss mx mister madam madame dr doctor prof professor sir dame lady lord president chairman chairwoman chair
ceo chief executive director secretary minister premier chancellor governor gov senator sen representative rep
congressman congresswoman speaker mayor judge justice attorney ambassador commissioner councillor spokesman spokeswoman
gen general col colonel lt lieutenant capt captain sgt sergeant maj major adm admiral commander officer detective
inspector coach manager rev reverend father bishop archbishop cardinal pope rabbi imam sheikh king queen prince
princess emperor uncle aunt
"""

FUNCTION_WORD_SET = HashSet.of_words(FUNCTION_WORDS)
COMPANY_SUFFIX_SET = HashSet.of_words(COMPANY_SUFFIXES)
CONNECTOR_SET = HashSet.of_words(CONNECTORS)
PERSONAL_TITLE_SET = HashSet.of_words(PERSONAL_TITLES)


def common_word_list() -> str:
    """Counted from Wikipedia articles by `tools/train/common_words.py`."""
    return (files(__package__) / "common_words.txt").read_text("utf-8") + FUNCTION_WORDS


@cache
def common_words() -> HashSet:
    return HashSet.of_words(common_word_list())

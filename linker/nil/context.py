"""NIL clustering by context."""

from linker.nil.by_name import ByString


class ByContext(ByString):
    pass

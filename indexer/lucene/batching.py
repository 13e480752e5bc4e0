"""Many searches in one call into Java, composed of method handles.

Otherwise each query would need three calls and a way to read its hits, which together cost half as much as the search.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from indexer.lucene.jvm import java_class

SearchMany = Callable[[list[str], int], list[list[int]]]
"""From queries and a limit to each query's doc ids."""

_STRING = "Ljava/lang/String;"
_QUERY, _HITS, _HIT = (f"Lorg/apache/lucene/search/{name};" for name in ("Query", "TopDocs", "ScoreDoc"))


def doc_ids(hits: Any) -> list[int]:
    # Given a lone argument, pyjnius picks the overload that takes a list.
    return _doc_ids().invokeWithArguments(java_class("java.util.Collections").singletonList(hits))


def searching_many(parser: Any, searcher: Any) -> SearchMany:
    handles, integer = _handles(), java_class("java.lang.Integer")
    parse, search = _method(parser, "parse", f"({_STRING}){_QUERY}"), _method(searcher, "search", f"({_QUERY}I){_HITS}")
    one = handles.filterReturnValue(handles.filterArguments(search, 0, parse), _doc_ids())
    each = _for_each(one, _STRING, "[I", others="I")
    return lambda queries, limit: each.invokeWithArguments(queries, integer(limit))


@cache
def _doc_ids() -> Any:
    handles = _handles()
    hits = handles.publicLookup().findGetter(_class(_HITS), "scoreDocs", _class(f"[{_HIT}"))
    doc = handles.publicLookup().findGetter(_class(_HIT), "doc", _class("I"))
    return handles.filterReturnValue(hits, _for_each(doc, _HIT, "I"))


def _for_each(function: Any, item: str, result: str, others: str = "") -> Any:
    """From a handle `(item, others) → result`, one `(item[], others) → result[]`. Types are JVM descriptors."""
    handles, items, results = _handles(), _class(f"[{item}"), _class(f"[{result}")
    count = handles.arrayLength(items)
    of_place = handles.collectArguments(function, 0, handles.arrayElementGetter(items))
    # It takes (results, place, items, place, others), and a loop's step gives the place only once.
    store = handles.collectArguments(handles.arrayElementSetter(results), 2, of_place)
    step = _signature(f"([{result}I[{item}{others})V")
    store = handles.permuteArguments(store, step, 0, 1, 2, 1, *range(3, step.parameterCount()))
    passing_on = handles.dropArguments(handles.identity(results), 1, *list(step.parameterList())[1:])
    empty = handles.filterReturnValue(count, handles.arrayConstructor(results))
    return handles.countedLoop(count, empty, handles.foldArguments(passing_on, store))


def _handles() -> Any:
    return java_class("java.lang.invoke.MethodHandles")


def _signature(descriptor: str) -> Any:
    return java_class("java.lang.invoke.MethodType").fromMethodDescriptorString(descriptor, None)


def _class(descriptor: str) -> Any:
    return _signature(f"({descriptor})V").parameterList().get(0)


def _method(receiver: Any, name: str, descriptor: str) -> Any:
    return _handles().publicLookup().findVirtual(receiver.getClass(), name, _signature(descriptor)).bindTo(receiver)

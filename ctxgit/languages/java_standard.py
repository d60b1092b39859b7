"""The methods that the commonest types of the JDK and JUnit give to what extends or imports them.

Related types share a list: a name too many only means that a wrong call to it goes unreported.
"""

import re

_STREAMS = """read readAllBytes readNBytes readLine lines ready skip skipNBytes available mark markSupported
    reset transferTo write writeTo writeBytes append newLine size toByteArray"""
_COLLECTIONS = """add addAll addFirst addLast clear contains containsAll ensureCapacity forEach get getFirst
    getLast hasNext indexOf isEmpty iterator lastIndexOf listIterator next forEachRemaining parallelStream
    remove removeAll removeFirst removeIf removeLast removeRange replaceAll retainAll reversed set size sort
    spliterator stream subList toArray trimToSize"""
_MAPS = """clear compute computeIfAbsent computeIfPresent containsKey containsValue entrySet forEach get
    getOrDefault isEmpty keySet merge put putAll putIfAbsent remove removeEldestEntry replace replaceAll size
    firstEntry lastEntry pollFirstEntry pollLastEntry putFirst putLast reversed sequencedEntrySet
    sequencedKeySet sequencedValues"""
_FUNCTIONS = """accept and andThen apply call compare compose get negate or reversed test thenComparing
    thenComparingDouble thenComparingInt thenComparingLong"""
_THROWABLES = """addSuppressed fillInStackTrace getCause getLocalizedMessage getMessage getStackTrace
    getSuppressed initCause printStackTrace setStackTrace"""
_JUNIT = """assertAll assertArrayEquals assertDoesNotThrow assertEquals assertFalse assertInstanceOf
    assertIterableEquals assertLinesMatch assertNotEquals assertNotNull assertNotSame assertNull assertSame
    assertThat assertThrows assertThrowsExactly assertTimeout assertTimeoutPreemptively assertTrue fail
    failNotEquals failNotSame failSame format abort assumeFalse assumeNoException assumeNotNull assumeThat
    assumeTrue assumingThat countTestCases createResult getName runBare runTest setName setUp tearDown"""

_FAMILIES = {
    """InputStream OutputStream Reader Writer FilterInputStream FilterOutputStream BufferedInputStream
    BufferedOutputStream BufferedReader BufferedWriter ByteArrayInputStream ByteArrayOutputStream
    Appendable""": _STREAMS,
    """Iterable Iterator Collection List Set ArrayList HashSet AbstractCollection AbstractList
    AbstractSet""": _COLLECTIONS,
    "Map AbstractMap HashMap LinkedHashMap": _MAPS,
    "Map.Entry": "getKey getValue setValue",
    "Callable Comparator Consumer BiConsumer Function BiFunction Predicate Supplier": _FUNCTIONS,
    "Throwable Error Exception RuntimeException IOException IllegalArgumentException": _THROWABLES,
    "IllegalStateException UnsupportedOperationException": _THROWABLES,
    "CharSequence": "charAt chars codePoints getChars isEmpty subSequence",
    "Number": "byteValue doubleValue floatValue intValue longValue shortValue",
    """junit.framework.TestCase junit.framework.Assert org.junit.Assert org.junit.Assume
    org.junit.jupiter.api.Assertions org.junit.jupiter.api.Assumptions""": _JUNIT,
}
_MEMBERS = {name: members.split() for names, members in _FAMILIES.items() for name in names.split()}


def standard_members(type_name: str) -> list[str] | None:
    return _MEMBERS.get(re.sub(r"^java\.(?:[a-z]+\.)+", "", type_name))

"""The little of Java's own library that calls into a project depend on.

It says what a collection holds, what a lambda is given, and which types fit which parameters. Types are
known by their simple names. A primitive has an underscore, and extends what it widens to.
"""

BOXED = "boxed"  # the field that leads from a primitive to its box, and back

LIBRARY_SOURCE = """
class Object {} class null_ {} class lambda_ {}
class double_ { Double boxed; } class float_ extends double_ { Float boxed; }
class long_ extends float_ { Long boxed; } class int_ extends long_ { Integer boxed; }
class short_ extends int_ { Short boxed; } class byte_ extends short_ { Byte boxed; }
class char_ extends int_ { Character boxed; } class boolean_ { Boolean boxed; }
interface Serializable {} interface Comparable<T> {} class Number implements Serializable {}
class Double extends Number implements Comparable { double boxed; }
class Float extends Number implements Comparable { float boxed; }
class Long extends Number implements Comparable { long boxed; }
class Integer extends Number implements Comparable { int boxed; }
class Short extends Number implements Comparable { short boxed; }
class Byte extends Number implements Comparable { byte boxed; }
class Character implements Serializable, Comparable { char boxed; }
class Boolean implements Serializable, Comparable { boolean boxed; }
class BigDecimal extends Number implements Comparable {}
class BigInteger extends Number implements Comparable {}
interface CharSequence { int length(); char charAt(int i); } interface Appendable {}
class String implements CharSequence, Serializable, Comparable {
  String trim(); String substring(int... i); String replace(Object... o); String toLowerCase(Object... o);
  String toUpperCase(Object... o); String format(Object... o); String valueOf(Object... o);
  String join(Object... o); String[] split(Object... o); int indexOf(Object... o); boolean isEmpty();
}
class StringBuilder implements CharSequence, Appendable, Serializable, Comparable {}
interface Type {} class Class<T> implements Type, Serializable { T cast(Object o); String getName(); }
class Throwable implements Serializable { String getMessage(); Throwable getCause(); }
class Exception extends Throwable {} class RuntimeException extends Exception {}
class IOException extends Exception {}
interface AutoCloseable {} interface Closeable extends AutoCloseable {} interface Readable {}
class Reader implements Closeable, Readable {} class StringReader extends Reader {}
class Writer implements Closeable, Appendable {} class StringWriter extends Writer {}
class InputStream implements Closeable {} class File implements Serializable, Comparable {}

interface Consumer<T> { void accept(T t); } interface BiConsumer<T, U> { void accept(T t, U u); }
interface Function<T, R> { R apply(T t); } interface BiFunction<T, U, R> { R apply(T t, U u); }
interface Predicate<T> { boolean test(T t); } interface Supplier<T> { T get(); }
interface Comparator<T> { int compare(T a, T b); }

class Iterator<E> { E next(); }
class Iterable<E> { Iterator<E> iterator(); void forEach(Consumer<E> c); }
class Collection<E> extends Iterable<E> {
  Stream<E> stream(); Stream<E> parallelStream(); int size(); boolean removeIf(Predicate<E> p);
}
class List<E> extends Collection<E> {
  E get(int i); E remove(int i); E getFirst(); E getLast(); List<E> subList(int a, int b);
  void sort(Comparator<E> c); <T> List<T> of(T... t);
}
class Set<E> extends Collection<E> {} class Queue<E> extends Collection<E> { E peek(); E poll(); }
class Deque<E> extends Queue<E> { E pop(); E getFirst(); E getLast(); E peekFirst(); E peekLast(); }
class ArrayList<E> extends List<E> implements Serializable {} class ArrayDeque<E> extends Deque<E> {}
class LinkedList<E> extends List<E> implements Deque<E>, Serializable {}
class HashSet<E> extends Set<E> {} class LinkedHashSet<E> extends HashSet<E> {}
class TreeSet<E> extends Set<E> {}
class Map<K, V> {
  class Entry<K, V> { K getKey(); V getValue(); }
  V get(Object k); V remove(Object k); V getOrDefault(Object k, V v);
  V computeIfAbsent(K k, Function<K, V> f);
  Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet(); int size();
  void forEach(BiConsumer<K, V> c);
}
class HashMap<K, V> extends Map<K, V> {} class LinkedHashMap<K, V> extends HashMap<K, V> {}
class TreeMap<K, V> extends Map<K, V> {} class ConcurrentMap<K, V> extends Map<K, V> {}
class ConcurrentHashMap<K, V> extends ConcurrentMap<K, V> {}
class Optional<T> {
  T get(); T orElse(T t); T orElseGet(Object s); T orElseThrow(Object... s); void ifPresent(Consumer<T> c);
  Optional<T> filter(Predicate<T> p); Optional map(Function<T, ?> f); Optional flatMap(Function<T, ?> f);
  <U> Optional<U> of(U u); <U> Optional<U> ofNullable(U u);
}
class Stream<T> {
  Stream<T> filter(Predicate<T> p); Stream<T> peek(Consumer<T> c); Stream<T> sorted(Comparator<T>... c);
  Stream<T> distinct(); Stream<T> limit(long n); Stream<T> skip(long n); List<T> toList();
  Stream map(Function<T, ?> f); Stream flatMap(Function<T, ?> f); void forEach(Consumer<T> c);
  Stream mapToInt(Function<T, ?> f); Stream mapToLong(Function<T, ?> f); Stream mapToDouble(Function<T, ?> f);
  boolean anyMatch(Predicate<T> p); boolean allMatch(Predicate<T> p); boolean noneMatch(Predicate<T> p);
  Optional<T> findFirst(); Optional<T> findAny();
  Optional<T> min(Comparator<T> c); Optional<T> max(Comparator<T> c);
}
class ThreadLocal<T> { T get(); } class AtomicReference<T> { T get(); } class WeakReference<T> { T get(); }
class Future<T> { T get(); } class CompletableFuture<T> extends Future<T> { T join(); }
class Objects { <T> T requireNonNull(T t, Object... o); }
class Arrays { <T> List<T> asList(T... t); <T> Stream<T> stream(T[] t); }
"""

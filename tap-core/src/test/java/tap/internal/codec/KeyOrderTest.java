package tap.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Period;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.RecordType;
import tap.type.Samples;
import tap.type.Samples.Point;

/** Key bytes and comparators against an order written here in plain Java. */
class KeyOrderTest {
  @ParameterizedTest
  @MethodSource("tap.type.Samples#types")
  void bytesAndComparatorFollowTheOracle(Type javaType) {
    RecordType<Object> type = RecordType.of(javaType).nullable().erased();
    List<Object> values = new Samples(3, true).many(javaType, javaType == Object.class ? 400 : 60);
    // The order between kinds of values is Tap's own choice, so there the two must only agree.
    boolean open = javaType == Object.class || javaType == Samples.Everything.class;
    Comparator<Object> oracle = open ? type.order() : KeyOrderTest::oracle;
    check(Key.whole().bind(type), values, oracle);
    check(Key.whole().descending().bind(type), values, oracle.reversed());
  }

  @Test
  void numbersOfAllClassesSortByValue() {
    Samples samples = new Samples(4, false);
    List<Object> numbers = new ArrayList<>();
    for (Class<?> type :
        List.of(
            Byte.class,
            Integer.class,
            Long.class,
            BigInteger.class,
            Float.class,
            Double.class,
            BigDecimal.class)) {
      numbers.addAll(samples.many(type, 50));
    }
    check(Key.whole().bind(RecordType.any()), numbers, KeyOrderTest::oracle);
  }

  @Test
  void fieldsAndFunctionsCombine() {
    List<Point> points =
        new Samples(5, true)
            .many(Point.class, 150).stream()
                .filter(Objects::nonNull)
                .map(Point.class::cast)
                .toList();
    RecordType<Point> type = RecordType.of(Point.class);
    Comparator<Point> byLabel = Comparator.comparing(Point::label, KeyOrderTest::oracle);
    check(
        Key.<Point>fields("label desc, x").bind(type),
        points,
        byLabel.reversed().thenComparingInt(Point::x));
    check(
        Key.of((Point p) -> p.x() % 3).descending().then(Key.of(Point::label)).bind(type),
        points,
        Comparator.comparingInt((Point p) -> -(p.x() % 3)).thenComparing(byLabel));
  }

  @Test
  void copiesOfAKeyKeepTheirOwnCapturedValues() {
    assertThat(
            Stream.of(2, 5)
                .map(n -> bytes(Key.of((Long x) -> x % n).bind(RecordType.of(Long.class)), 7L)))
        .containsExactly(bytes(1L, RecordType.any()), bytes(2L, RecordType.any()));
  }

  @Test
  void keysThatCanEqualHaveTheSameBytes() {
    assertThat(bytes(25, RecordType.of(int.class)))
        .isEqualTo(bytes(25L, RecordType.of(Long.class)))
        .isEqualTo(bytes((short) 25, RecordType.any()))
        .isNotEqualTo(bytes(25.0, RecordType.any()));
    int comparable = 0;
    for (Type javaType : Samples.types()) {
      RecordType<?> type = RecordType.of(javaType).nullable();
      if (Key.whole().bind(type.erased()).canEqual(Key.whole().bind(RecordType.any()))) {
        comparable++;
        for (Object value : new Samples(6, true).many(javaType, 20)) {
          assertThat(bytes(value, type))
              .as("%s", javaType)
              .isEqualTo(bytes(value, RecordType.any()));
        }
      }
    }
    assertThat(comparable).isGreaterThan(40);
  }

  private static <T> void check(BoundKey<T, ?> key, List<T> values, Comparator<? super T> oracle) {
    List<byte[]> keys = values.stream().map(value -> bytes(key, value)).toList();
    for (int i = 0; i < values.size(); i++) {
      for (int j = 0; j <= i; j++) {
        T a = values.get(i);
        T b = values.get(j);
        int expected = Integer.signum(oracle.compare(a, b));
        boolean prefix =
            Arrays.mismatch(keys.get(i), keys.get(j))
                == Math.min(keys.get(i).length, keys.get(j).length);
        if (prefix
            || Integer.signum(Arrays.compareUnsigned(keys.get(i), keys.get(j))) != expected
            || Integer.signum(key.compare(a, b)) != expected) {
          throw new AssertionError(
              "Expected " + expected + " for " + Samples.show(a) + " and " + Samples.show(b));
        }
      }
    }
  }

  private static byte[] bytes(Object value, RecordType<?> type) {
    return bytes(Key.whole().bind(type.erased()), value);
  }

  private static <T> byte[] bytes(BoundKey<T, ?> key, T value) {
    ByteSink out = new ByteSink(0);
    KeyWriter.of(key).write(value, out);
    return out.toByteArray();
  }

  @SuppressWarnings("unchecked")
  private static int oracle(Object a, Object b) {
    if (a == null || b == null) {
      return a == null ? (b == null ? 0 : -1) : 1;
    } else if (a instanceof Number x) {
      return numbers(x, (Number) b);
    } else if (a instanceof String || a instanceof UUID || a instanceof ZoneId) {
      return Arrays.compare(
          a.toString().codePoints().toArray(), b.toString().codePoints().toArray());
    } else if (a instanceof byte[] x) {
      return HexFormat.of().formatHex(x).compareTo(HexFormat.of().formatHex((byte[]) b));
    } else if (a instanceof Comparable) {
      return ((Comparable<Object>) a).compareTo(b);
    } else if (a instanceof Samples.Shape && a.getClass() != b.getClass()) {
      return a.getClass().getName().compareTo(b.getClass().getName());
    }
    return Arrays.compare(sequence(a).toArray(), sequence(b).toArray(), KeyOrderTest::oracle);
  }

  private static Stream<?> sequence(Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
          .sorted(KeyOrderTest::oracle);
    } else if (value instanceof Collection<?> elements) {
      return value instanceof Set
          ? elements.stream().sorted(KeyOrderTest::oracle)
          : elements.stream();
    } else if (value instanceof Period period) {
      return period.getUnits().stream().map(period::get);
    }
    return Samples.parts(value).stream();
  }

  private static int numbers(Number a, Number b) {
    return Comparator.comparingDouble(
            (Number n) -> isFloating(n) && !Double.isFinite(n.doubleValue()) ? n.doubleValue() : 0)
        .thenComparing(KeyOrderTest::exact)
        .thenComparingInt(n -> isFloating(n) ? 2 : n instanceof BigDecimal ? 1 : 0)
        .compare(a, b);
  }

  private static BigDecimal exact(Number n) {
    return isFloating(n)
        ? new BigDecimal(Double.isFinite(n.doubleValue()) ? n.doubleValue() : 0)
        : new BigDecimal(n.toString());
  }

  private static boolean isFloating(Number n) {
    return n instanceof Double || n instanceof Float;
  }
}

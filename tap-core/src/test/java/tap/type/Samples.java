package tap.type;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded values of any Java type, rich in edge cases, made by plain reflection. */
public final class Samples {
  public enum Color {
    RED,
    GREEN {
      @Override
      public String toString() {
        return "verdant";
      }
    },
    BLUE
  }

  public record Point(int x, String label) {}

  public sealed interface Shape permits Circle, Square {}

  public record Circle(double radius) implements Shape {}

  public record Square(double side, Shape inner) implements Shape {}

  public static class Box<T> {
    @SuppressWarnings("UnusedVariable")
    private T content;

    List<T> more;
  }

  public static final class Tree extends Box<Long> {
    Tree left;
    List<Tree> children;
  }

  /** One field of each supported type. */
  public static final class Everything {
    boolean aBoolean;
    byte aByte;
    short aShort;
    char aChar;
    int anInt;
    long aLong;
    float aFloat;
    double aDouble;
    Boolean boxedBoolean;
    Byte boxedByte;
    Short boxedShort;
    Character boxedChar;
    Integer boxedInt;
    Long boxedLong;
    Float boxedFloat;
    Double boxedDouble;
    String text;
    byte[] bytes;
    Color color;
    BigInteger whole;
    BigDecimal decimal;
    UUID uuid;
    Instant instant;
    LocalDate date;
    LocalTime time;
    LocalDateTime dateTime;
    OffsetTime offsetTime;
    OffsetDateTime offsetDateTime;
    ZonedDateTime zoned;
    Duration duration;
    Period period;
    Year year;
    YearMonth yearMonth;
    MonthDay monthDay;
    ZoneId zone;
    ZoneOffset offset;
    List<String> list;
    Set<Integer> set;
    TreeSet<String> sorted;
    Map<String, Long> map;
    Map<Point, List<Instant>> byPoint;
    int[] ints;
    String[][] table;
    Point point;
    Pair<String, Double> pair;
    Box<Point> box;
    Tree tree;
    Shape shape;
    Object anything;
  }

  private static final List<String> PIECES =
      List.of(
          "a",
          "b",
          "ab",
          "\0",
          "\1",
          "\2",
          "\t",
          " ",
          "\177",
          "\u0080",
          "é",
          "ÿ",
          "€",
          "\uFFFD",
          "\uFFFF",
          "😀",
          "x".repeat(70));
  private static final double[] DOUBLES = {
    0.0,
    -0.0,
    1,
    -1,
    1.5,
    -1e-30,
    0.1,
    0x1p63,
    -0x1p63,
    0x1p55,
    1e300,
    Double.MIN_VALUE,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY
  };
  private static final List<String> DECIMALS =
      List.of(
          "0",
          "0.00",
          "1",
          "1.0",
          "1.00",
          "-1.0",
          "0.1",
          "1.5",
          "1E+3",
          "1000",
          "-1E-400",
          "1E+400",
          "-1E+400",
          "9223372036854775808",
          "1E+999999",
          "0.10000000000000000555");
  private static final List<Class<?>> ANY_OF =
      List.of(
          Integer.class,
          Long.class,
          Short.class,
          BigInteger.class,
          Double.class,
          Float.class,
          BigDecimal.class,
          String.class,
          Boolean.class,
          byte[].class,
          Character.class,
          Instant.class,
          ZoneId.class,
          UUID.class,
          Color.class,
          Point.class,
          Tree.class,
          List.class,
          Set.class,
          Map.class,
          Pair.class,
          Row.class,
          long[].class);

  private final Random random;
  private final boolean loneSurrogates;
  private int depth;

  public Samples(long seed, boolean loneSurrogates) {
    this.random = new Random(seed);
    this.loneSurrogates = loneSurrogates;
  }

  /** The types of {@link Everything}'s fields, and that class itself. */
  public static List<Type> types() {
    return Stream.concat(
            Arrays.stream(Everything.class.getDeclaredFields())
                .map(field -> field.getGenericType()),
            Stream.<Type>of(Everything.class))
        .toList();
  }

  /** Values of a type, with nulls among them unless it is primitive. */
  public List<Object> many(Type type, int count) {
    return Stream.generate(() -> orNull(type, Object.class)).limit(count).toList();
  }

  private Object orNull(Type type, Type variable) {
    boolean primitive = type instanceof Class<?> plain && plain.isPrimitive();
    return !primitive && (depth > 4 || random.nextInt(8) == 0)
        ? null
        : of(type instanceof TypeVariable ? variable : type, variable);
  }

  private Object of(Type type, Type variable) {
    Class<?> raw =
        (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    Object scalar = scalar(MethodType.methodType(raw).wrap().returnType().getSimpleName());
    if (scalar != null) {
      return scalar;
    }
    Type[] arguments =
        type instanceof ParameterizedType generic
            ? generic.getActualTypeArguments()
            : new Type[] {Object.class, Object.class};
    depth++;
    try {
      return composite(raw, arguments, variable);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    } finally {
      depth--;
    }
  }

  private Object composite(Class<?> raw, Type[] arguments, Type variable)
      throws ReflectiveOperationException {
    int size = random.nextInt(3);
    if (raw == Object.class) {
      return of(pick(ANY_OF), variable);
    } else if (raw == Shape.class) {
      return of(size == 0 ? Square.class : Circle.class, variable);
    } else if (raw == Pair.class) {
      return Pair.of(orNull(arguments[0], variable), orNull(arguments[1], variable));
    } else if (raw == Row.class) {
      return Row.copyOf(many(Object.class, size));
    } else if (raw == TreeSet.class) {
      return new TreeSet<>(List.of(text(), text()));
    } else if (raw == List.class || raw == Set.class) {
      Stream<Object> elements = Stream.generate(() -> orNull(arguments[0], variable)).limit(size);
      return raw == List.class
          ? elements.toList()
          : elements.collect(Collectors.toCollection(LinkedHashSet::new));
    } else if (raw == Map.class) {
      Map<Object, Object> map = new LinkedHashMap<>();
      IntStream.range(0, size)
          .forEach(i -> map.put(of(arguments[0], variable), orNull(arguments[1], variable)));
      return map;
    } else if (raw.isArray()) {
      Object array = Array.newInstance(raw.getComponentType(), size);
      IntStream.range(0, size)
          .forEach(i -> Array.set(array, i, orNull(raw.getComponentType(), variable)));
      return array;
    } else if (raw.isRecord()) {
      return raw.getConstructors()[0].newInstance(
          fields(raw).stream().map(field -> orNull(field.getGenericType(), variable)).toArray());
    }
    Object object = raw.getConstructor().newInstance();
    for (java.lang.reflect.Field field : fields(raw)) {
      field.set(
          object, orNull(field.getGenericType(), raw == Tree.class ? Long.class : arguments[0]));
    }
    return object;
  }

  private Object scalar(String name) {
    return switch (name) {
      case "Boolean" -> random.nextBoolean();
      case "Byte" -> (byte) whole();
      case "Short" -> (short) whole();
      case "Character" -> (char) whole();
      case "Integer" -> (int) whole();
      case "Long" -> whole();
      case "Float" -> (float) real();
      case "Double" -> real();
      case "String" -> text();
      case "byte[]" -> text().getBytes(StandardCharsets.ISO_8859_1);
      case "Color" -> pick(List.of(Color.values()));
      case "BigInteger" -> BigInteger.valueOf(whole()).shiftLeft(pick(List.of(0, 0, 1, 70)));
      case "BigDecimal" ->
          random.nextBoolean()
              ? new BigDecimal(pick(DECIMALS))
              : BigDecimal.valueOf(whole(), random.nextInt(9) - 3);
      case "UUID" -> new UUID(whole(), whole());
      case "Instant" -> pick(List.of(Instant.MIN, Instant.MAX, instant(), instant(), instant()));
      case "LocalDate" ->
          pick(
              List.of(
                  LocalDate.MIN,
                  LocalDate.MAX,
                  LocalDate.ofEpochDay(whole() % 4_000_000),
                  zoned().toLocalDate()));
      case "LocalTime" -> zoned().toLocalTime();
      case "LocalDateTime" ->
          pick(
              List.of(
                  LocalDateTime.MIN,
                  LocalDateTime.MAX,
                  zoned().toLocalDateTime(),
                  zoned().toLocalDateTime()));
      case "OffsetTime" -> zoned().toOffsetDateTime().toOffsetTime();
      case "OffsetDateTime" -> zoned().toOffsetDateTime();
      case "ZonedDateTime" -> zoned();
      case "Duration" -> Duration.ofSeconds(whole() / 2, random.nextInt(3));
      case "Period" -> Period.of(random.nextInt(3) - 1, (int) whole(), (int) whole());
      case "Year" -> Year.of((int) (whole() % 999_999));
      case "YearMonth" -> YearMonth.of((int) (whole() % 999_999), 1 + random.nextInt(12));
      case "MonthDay" -> MonthDay.from(zoned());
      case "ZoneId" -> zoned().getZone();
      case "ZoneOffset" -> zoned().getOffset();
      default -> null;
    };
  }

  /** Near zero, or near a power of two, where encodings change length. */
  private long whole() {
    long near = random.nextInt(3) == 0 ? 0 : 1L << random.nextInt(64);
    return (random.nextBoolean() ? near : -near) + random.nextInt(3) - 1;
  }

  private double real() {
    return random.nextBoolean() ? DOUBLES[random.nextInt(DOUBLES.length)] : whole() / 2.0;
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    for (int left = random.nextInt(4); left > 0; left--) {
      text.append(
          loneSurrogates && random.nextInt(8) == 0
              ? pick(List.of("\uD83D", "\uDE00"))
              : pick(PIECES));
    }
    return text.toString();
  }

  private Instant instant() {
    // The first is in the hour that Paris has twice.
    return Instant.ofEpochSecond(
        pick(List.of(1_792_891_800L, whole() % 400_000_000_000L)),
        pick(List.of(0, 7, 1000, 999_999_999)));
  }

  private ZonedDateTime zoned() {
    return instant()
        .atZone(ZoneId.of(pick(List.of("Z", "UTC", "Europe/Paris", "-09:30", "+01:00"))));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** The instance fields of a class, inherited ones first. */
  public static List<java.lang.reflect.Field> fields(Class<?> type) {
    List<java.lang.reflect.Field> fields =
        type == Object.class ? new ArrayList<>() : fields(type.getSuperclass());
    Arrays.stream(type.getDeclaredFields())
        .filter(field -> !Modifier.isStatic(field.getModifiers()))
        .forEach(fields::add);
    fields.forEach(field -> field.setAccessible(true));
    return fields;
  }

  /** The values of an object's fields, or the elements of an array. */
  public static List<Object> parts(Object value) {
    if (value.getClass().isArray()) {
      return IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)).toList();
    }
    List<Object> parts = new ArrayList<>();
    for (java.lang.reflect.Field field : fields(value.getClass())) {
      try {
        parts.add(field.get(value));
      } catch (IllegalAccessException e) {
        throw new LinkageError(e.getMessage(), e);
      }
    }
    return parts;
  }

  /** Text that is equal for two values only if they have the same classes, contents and order. */
  public static String show(Object value) {
    if (value == null) {
      return "null";
    } else if (value instanceof Collection<?> elements) {
      String kind = value instanceof TreeSet ? "sorted" : value instanceof Set ? "set" : "list";
      return kind + elements.stream().map(Samples::show).toList();
    } else if (value instanceof Map<?, ?> map) {
      return "map"
          + map.entrySet().stream()
              .map(entry -> show(entry.getKey()) + "=" + show(entry.getValue()))
              .toList();
    }
    boolean scalar =
        value instanceof Enum
            || (value.getClass().getClassLoader() == null && !value.getClass().isArray());
    return value.getClass().getSimpleName() + (scalar ? "(" + value + ")" : show(parts(value)));
  }
}

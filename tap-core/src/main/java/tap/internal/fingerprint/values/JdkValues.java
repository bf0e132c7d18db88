package tap.internal.fingerprint.values;

import java.io.IOException;
import java.io.PrintStream;
import java.lang.ref.Reference;
import java.lang.reflect.Constructor;
import java.lang.reflect.Member;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.text.SimpleDateFormat;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Spliterator;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tap.internal.fingerprint.Hash;
import tap.internal.fingerprint.Undeclared;
import tap.internal.fingerprint.Undeclared.Kind;
import tap.internal.fingerprint.code.Library.Role;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Program;

/** The state of the JDK's own objects, which reflection may not read. */
public final class JdkValues {
  /** Classes whose text is their whole value. */
  private static final Set<String> TEXTUAL =
      Names.of(
          "java.lang.Boolean java.lang.Character java.lang.Byte java.lang.Short java.lang.Object"
              + " java.lang.StringBuilder java.lang.StringBuffer java.math.BigDecimal"
              + " java.math.BigInteger java.math.MathContext java.util.UUID java.util.Locale"
              + " java.util.Currency java.util.BitSet java.util.OptionalInt java.util.OptionalLong"
              + " java.util.OptionalDouble java.util.HexFormat java.net.URI java.net.URL"
              + " java.io.File java.util.concurrent.atomic.AtomicInteger"
              + " java.util.concurrent.atomic.AtomicLong java.util.concurrent.atomic.AtomicBoolean"
              + " java.util.concurrent.atomic.LongAdder");

  private static final Set<String> INERT =
      Names.of(
          "java.lang.StackTraceElement java.lang.System$Logger java.lang.ref.ReferenceQueue"
              + " java.util.concurrent.CountDownLatch java.util.concurrent.CyclicBarrier"
              + " java.util.concurrent.Semaphore com.google.common.base.Stopwatch"
              + " com.google.common.util.concurrent.RateLimiter"
              + " org.apache.commons.lang3.time.StopWatch");

  private static final Set<String> VIEWS =
      Names.of(
          "java.util.Collections$Unmodifiable java.util.Collections$Synchronized"
              + " java.util.Collections$Checked");

  private JdkValues() {}

  /**
   * Whether a type is a logger, a metric, a lock or the like, whose state is no part of any row.
   */
  public static boolean isInert(Class<?> type, Program program) {
    if (ClassLoader.class.isAssignableFrom(type) || program.hasRole(type, Role.SILENT)) {
      return true;
    }
    return !program.isFollowed(type)
        && (Thread.class.isAssignableFrom(type)
            || PrintStream.class.isAssignableFrom(type)
            || Executor.class.isAssignableFrom(type)
            || Lock.class.isAssignableFrom(type)
            || ReadWriteLock.class.isAssignableFrom(type)
            || type.getName().startsWith("java.util.logging.")
            || INERT.contains(type.getName()));
  }

  /** Adds an object that refers to no others; false if it is not one. */
  static boolean addScalar(Object object, Hash hash) {
    Class<?> type = object.getClass();
    if (object instanceof String text) {
      hash.add(2).add(text);
    } else if (object instanceof Integer number) {
      hash.add(3).add(number);
    } else if (object instanceof Long number) {
      hash.add(4).add(number);
    } else if (object instanceof Double number) {
      hash.add(5).add(Double.doubleToLongBits(number));
    } else if (object instanceof Float number) {
      hash.add(6).add(Float.floatToIntBits(number));
    } else if (type.getClassLoader() != null || type.isArray()) {
      return false;
    } else if (object instanceof Enum<?> constant) {
      hash.add(7).add(constant.getDeclaringClass().getName()).add(constant.name());
    } else if (TEXTUAL.contains(type.getName())
        || (type.getPackageName().equals("java.time") && !type.getName().contains("$"))
        || object instanceof Path
        || object instanceof Charset) {
      hash.add(8).add(type.getName()).add(type == Object.class ? "" : object.toString());
    } else {
      return false;
    }
    return true;
  }

  /** The objects that make up a JDK object's value; null if only its serial form can say. */
  static @Nullable List<?> stateOf(Object object, Value value) {
    String name = object.getClass().getName();
    if (object instanceof Enum<?>) {
      return List.of();
    } else if (object instanceof Optional<?> optional) {
      return optional.isPresent() ? List.of(optional.get()) : List.of();
    } else if (object instanceof InheritableThreadLocal<?> inherited) {
      return Collections.singletonList(inherited.get());
    } else if (object instanceof Map.Entry<?, ?> entry) {
      return Arrays.asList(entry.getKey(), entry.getValue());
    } else if (object instanceof Reference<?> reference) {
      return Collections.singletonList(reference.get());
    } else if (object instanceof Member member) {
      value.members.add(member instanceof Constructor<?> ? "<init>" : member.getName());
      return List.of(member.getDeclaringClass(), member.toString());
    } else if (object instanceof java.lang.reflect.Type type) {
      return List.of(type.getTypeName());
    } else if (object instanceof MessageDigest digest) {
      return stateOf(digest, value);
    } else if (object instanceof Pattern pattern) {
      return List.of(pattern.pattern(), pattern.flags());
    } else if (object instanceof TimeZone zone) {
      return List.of(zone.getID(), zone.getRawOffset());
    } else if (object instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.limit()];
      buffer.get(0, bytes);
      return List.of(bytes, buffer.position(), buffer.order().toString());
    } else if (object instanceof SimpleDateFormat format) {
      // Its serial form holds the time at which it was made.
      return List.of(
          format.toPattern(),
          format.getTimeZone(),
          format.isLenient(),
          format.getCalendar().getCalendarType(),
          format.getCalendar().getFirstDayOfWeek(),
          format.getCalendar().getMinimalDaysInFirstWeek(),
          format.getNumberFormat().format(1234567890),
          format.getDateFormatSymbols().getMonths(),
          format.getDateFormatSymbols().getWeekdays(),
          format.getDateFormatSymbols().getShortMonths(),
          format.getDateFormatSymbols().getShortWeekdays(),
          format.getDateFormatSymbols().getAmPmStrings(),
          format.getDateFormatSymbols().getEras(),
          format.toPattern().contains("yyy") || !format.toPattern().contains("y")
              ? 0
              : format.get2DigitYearStart().toInstant().atOffset(ZoneOffset.UTC).getYear());
    } else if (object instanceof DateTimeFormatter format) {
      value.needsBuilder = true;
      return Arrays.asList(
          format + (format.toString().contains("Text(") ? namesIn(format) : ""),
          format.getLocale(),
          format.getZone(),
          format.getResolverStyle(),
          format.getDecimalStyle().toString(),
          String.valueOf(format.getChronology()));
    } else if (name.startsWith("java.time.") && name.contains("$System")) {
      value.undeclared.add(new Undeclared(Kind.CLOCK, "the system's Clock", ""));
      return List.of(object.toString());
    } else if (name.endsWith(".SecureRandom") || name.endsWith(".ThreadLocalRandom")) {
      value.undeclared.add(new Undeclared(Kind.RANDOMNESS, Names.label(name), ""));
      return List.of();
    }
    value.needsBuilder |= object instanceof Random || name.endsWith("Calendar");
    return null;
  }

  /** A formatter's text leaves out the names that it has for a field's values, so it is tried. */
  private static String namesIn(DateTimeFormatter format) {
    StringBuilder names = new StringBuilder();
    for (int i = 0; i < 31; i++) {
      int month = i < 12 ? i + 1 : 1;
      try {
        format.formatTo(
            ZonedDateTime.of(2000, month, i + 1, i % 24, i, 0, 0, ZoneOffset.UTC), names);
      } catch (DateTimeException onlyParses) {
        names.append('?');
      }
    }
    return names.toString();
  }

  /** A digest that has been given some bytes, such as a salt, counts with them. */
  private static List<?> stateOf(MessageDigest digest, Value value) {
    try {
      MessageDigest empty = (MessageDigest) digest.clone();
      byte[] soFar = empty.digest();
      return Arrays.equals(soFar, empty.digest())
          ? List.of(digest.getAlgorithm())
          : List.of(digest.getAlgorithm(), soFar);
    } catch (CloneNotSupportedException e) {
      value.opaque.add(MessageDigest.class.getName());
      return List.of(digest.getAlgorithm());
    }
  }

  /** The container behind an unmodifiable, synchronized or checked view; else the container. */
  static Object unwrapped(Object container) throws IOException {
    if (Names.startsWithAny(container.getClass().getName(), VIEWS)) {
      for (Object part : SerialForm.partsOf(container)) {
        if (part != container && (part instanceof Map || part instanceof Collection)) {
          return unwrapped(part);
        }
      }
    }
    return container;
  }

  /** What decides a container's behaviour, besides its members. */
  static List<?> settingsOf(Object container) {
    List<@Nullable Object> settings = new ArrayList<>();
    if (container instanceof SortedSet<?> set) {
      settings.add(set.comparator());
    } else if (container instanceof SortedMap<?, ?> map) {
      settings.add(map.comparator());
    } else if (container instanceof PriorityQueue<?> queue) {
      settings.add(queue.comparator());
    } else if (container instanceof Properties properties) {
      for (String key : new TreeSet<>(properties.stringPropertyNames())) {
        settings.add(key);
        settings.add(properties.getProperty(key));
      }
    }
    return settings;
  }

  /** False for a hash table, whose order may differ from one JVM to the next. */
  static boolean hasStableOrder(Object container) {
    Collection<?> members =
        container instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) container;
    if (members instanceof List
        || members instanceof Queue
        || members.spliterator().hasCharacteristics(Spliterator.ORDERED)) {
      return true;
    }
    for (Class<?> type = container.getClass(); type != null; type = type.getSuperclass()) {
      String name = type.getName();
      if (name.contains("Linked") || name.contains("Array")) {
        return true;
      }
      if (name.contains("Hash")) {
        return false;
      }
    }
    return container.getClass().getClassLoader() != null;
  }
}

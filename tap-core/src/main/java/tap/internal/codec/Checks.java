package tap.internal.codec;

import org.jspecify.annotations.Nullable;
import tap.type.RecordType;
import tap.type.TypeException;

/** What every encoder refuses. Public because generated code calls it. */
public final class Checks {
  private Checks() {}

  /** Refuses null and subclasses, in one comparison when all is well. */
  public static void exactly(@Nullable Object record, Class<?> javaClass, RecordType<?> type) {
    if (record == null || record.getClass() != javaClass) {
      type.check(present(type, record));
    }
  }

  /** The value, unless it is null. */
  public static Object present(RecordType<?> type, @Nullable Object value) {
    if (value == null) {
      throw new TypeException(
          "A record of type "
              + type
              + " is null. Skip it, or declare the type with RecordType.nullable()");
    }
    return value;
  }

  /** Refuses a value that is nested beyond {@link RecordType#MAX_DEPTH}. */
  public static void depth(RecordType<?> type, int depth) {
    if (depth > RecordType.MAX_DEPTH) {
      throw new TypeException(
          "A value of "
              + type
              + " is nested more than "
              + RecordType.MAX_DEPTH
              + " deep, or contains itself. Use a list for a long chain, and mark a field that points back as transient");
    }
  }
}

package tap.internal.type;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/** Properties that depend on everything inside a type. */
public final class TypeTraits {
  private TypeTraits() {}

  static boolean isDeeplyImmutable(RecordType<?> type) {
    return isDeeplyImmutable(type, new HashSet<>());
  }

  private static boolean isDeeplyImmutable(RecordType<?> type, Set<RecordType<?>> seen) {
    if (type.kind().isScalar()) {
      return type.kind() != Kind.BYTES;
    }
    if (type instanceof StructType<?> struct && struct.model().isDeeplyFrozen()) {
      return true;
    }
    if (type.kind() != Kind.UNION
        && !(type instanceof StructType<?> struct && struct.model().isFrozen())) {
      return false;
    }
    if (seen.add(type)) {
      for (RecordType<?> part : parts(type)) {
        if (!isDeeplyImmutable(part, seen)) {
          return false;
        }
      }
    }
    return true;
  }

  public static boolean isFixedSize(RecordType<?> type) {
    return isFixedSize(type, new HashSet<>());
  }

  private static boolean isFixedSize(RecordType<?> type, Set<RecordType<?>> enclosing) {
    return switch (type.kind()) {
      case STRING, BYTES, BIG_INTEGER, DECIMAL, LIST, SET, ARRAY, MAP, ANY -> false;
      case RECORD, UNION -> {
        boolean fixed = enclosing.add(type);
        for (RecordType<?> part : parts(type)) {
          fixed = fixed && isFixedSize(part, enclosing);
        }
        enclosing.remove(type);
        yield fixed;
      }
      default -> true;
    };
  }

  /** Whether equal values of two types have equal key bytes, and some values can be equal. */
  public static boolean canEqual(RecordType<?> a, RecordType<?> b) {
    if (a.nonNull().equals(b.nonNull())) {
      return true;
    }
    if (isOpen(a) || isOpen(b)) {
      return isNameless(isOpen(a) ? b : a);
    }
    if (a.kind() == Kind.ENUM || b.kind() == Kind.ENUM) {
      return a.kind() == b.kind() && a.symbols().equals(b.symbols());
    }
    List<RecordType<?>> left = parts(a);
    List<RecordType<?>> right = parts(b);
    boolean same =
        family(a) == family(b)
            && left.size() == right.size()
            && (a.kind() != Kind.RECORD
                || (a.isTuple() && b.isTuple())
                || (a.isPlainClass() && a.javaClass() == b.javaClass()));
    if (same && a.kind() == Kind.RECORD && !a.isTuple()) {
      left = ((ClassModel<?>) ((StructType<?>) a).model()).arguments();
      right = ((ClassModel<?>) ((StructType<?>) b).model()).arguments();
    }
    for (int i = 0; same && i < left.size(); i++) {
      same = canEqual(left.get(i), right.get(i));
    }
    return same;
  }

  private static boolean isOpen(RecordType<?> type) {
    return type.kind() == Kind.ANY || type.kind() == Kind.UNION;
  }

  /** An enum or record in an open type is keyed with its name, which a declared one leaves out. */
  private static boolean isNameless(RecordType<?> type) {
    if (isOpen(type)) {
      return true;
    }
    boolean nameless = type.kind() != Kind.ENUM && (type.kind() != Kind.RECORD || type.isTuple());
    for (RecordType<?> part : parts(type)) {
      nameless = nameless && isNameless(part);
    }
    return nameless;
  }

  private static Kind family(RecordType<?> type) {
    return switch (type.kind()) {
      case BYTE, SHORT, INT, BIG_INTEGER -> Kind.LONG;
      case FLOAT -> Kind.DOUBLE;
      case ARRAY -> Kind.LIST;
      case ZONE_OFFSET -> Kind.ZONE_ID;
      default -> type.kind();
    };
  }

  private static List<RecordType<?>> parts(RecordType<?> type) {
    List<RecordType<?>> parts = new ArrayList<>();
    switch (type.kind()) {
      case UNION -> parts.addAll(type.branches());
      case LIST, SET, ARRAY -> parts.add(type.element());
      case MAP -> parts.addAll(List.of(type.mapKey(), type.mapValue()));
      default -> {
        for (Field field : type.fields()) {
          parts.add(field.type());
        }
      }
    }
    return parts;
  }
}

package tap.internal.codec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.BoundKey;
import tap.type.Field;
import tap.type.KeyPart;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * The leading parts of a group key that can be read back from its bytes: top-level strings, whole
 * numbers, booleans and enums. Public because generated code calls it.
 */
public final class GroupFields {
  private final RecordType<?>[] types;

  /** For each part, 0xFF if its bytes are inverted, else 0. */
  private final int[] masks;

  private final int[] fields;
  private final boolean wholeRecord;

  GroupFields(RecordType<?> type, BoundKey<?, ?> key) {
    List<KeyPart<?>> held = new ArrayList<>();
    int[] indexes = new int[key.parts().size()];
    for (KeyPart<?> part : key.parts()) {
      int index = part.sameField().map(Field::index).orElse(-1);
      boolean placed = part.isWhole() || (index >= 0 && !type.isNullable());
      if (!placed || part.isNullGreatest() || !isExact(part.type().kind())) {
        break;
      }
      indexes[held.size()] = index;
      held.add(part);
    }
    wholeRecord = !held.isEmpty() && held.get(0).isWhole();
    types = new RecordType<?>[held.size()];
    masks = new int[held.size()];
    fields = Arrays.copyOf(indexes, wholeRecord ? 0 : held.size());
    for (int i = 0; i < types.length; i++) {
      types[i] = held.get(i).type();
      masks[i] = held.get(i).isDescending() ? 0xFF : 0;
    }
  }

  private static boolean isExact(Kind kind) {
    return kind == Kind.STRING
        || kind == Kind.LONG
        || kind == Kind.INT
        || kind == Kind.BOOLEAN
        || kind == Kind.ENUM;
  }

  /** Where a field is among the grouped ones, or -1. */
  static int indexOf(int[] grouped, Field field) {
    for (int i = 0; i < grouped.length; i++) {
      if (grouped[i] == field.index()) {
        return i;
      }
    }
    return -1;
  }

  int[] fields() {
    return fields;
  }

  boolean isWholeRecord() {
    return wholeRecord;
  }

  /** Equal for two keys of one type that are decoded alike. */
  Object shape() {
    return List.of(Arrays.toString(fields), Arrays.toString(masks));
  }

  /** The values of these parts in a key. */
  public @Nullable Object[] read(ByteSource key) {
    @Nullable Object[] values = new Object[types.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = readPart(types[i], masks[i], key);
    }
    return values;
  }

  private static @Nullable Object readPart(RecordType<?> type, int mask, ByteSource key) {
    if (((key.bytes[key.position] & 0xFF) ^ mask) == KeyTags.NULL) {
      key.skip(1);
      return null;
    }
    return switch (type.kind()) {
      case STRING -> TextKeys.read(key, mask);
      case LONG -> NumberKeys.readWhole(key, mask);
      case INT -> (int) NumberKeys.readWhole(key, mask);
      case BOOLEAN -> (key.readByte() ^ mask) == KeyTags.TRUE;
      default -> type.symbolValue((int) NumberKeys.readWhole(key, mask));
    };
  }
}

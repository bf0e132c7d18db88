package tap.internal.avro;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tap.format.Pushdown;
import tap.internal.codec.gen.ClassLayout;
import tap.internal.codec.gen.Code;
import tap.internal.codec.gen.Generator;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * Reads and writes the records of a {@link FlatSchema} without boxing or a loop over fields. The
 * subclasses are generated. They explain no failure: the caller takes such a record the general
 * way.
 */
public abstract class FlatCodec {
  private static final ClassValue<Map<List<Object>, Optional<FlatCodec>>> KNOWN =
      new ClassValue<>() {
        @Override
        protected Map<List<Object>, Optional<FlatCodec>> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  /** The next record. */
  public abstract Object read(BlockInput in) throws IOException;

  /** Appends a record of exactly the type's class. */
  public abstract void write(Object record, Output out);

  /** Null unless the type has a flat schema. */
  static @Nullable FlatCodec of(RecordType<?> type) {
    return of(type, Pushdown.NONE);
  }

  /** The same, for a reader that leaves null the strings which nobody needs. */
  static @Nullable FlatCodec of(RecordType<?> type, Pushdown pushdown) {
    if (!type.isPlainClass()) {
      return null;
    }
    BitSet skipped = new BitSet();
    for (Field field : type.fields()) {
      skipped.set(field.index(), field.type().kind() == Kind.STRING && !pushdown.needs(field));
    }
    return KNOWN
        .get(type.javaClass())
        .computeIfAbsent(List.of(type, skipped), unused -> generate(type, skipped))
        .orElse(null);
  }

  private static Optional<FlatCodec> generate(RecordType<?> type, BitSet skipped) {
    if (FlatSchema.spell(type) == null) {
      return Optional.empty();
    }
    ClassLayout layout = ClassLayout.of(type.javaClass());
    Generator generator = layout.generator(FlatCodec.class);
    emitRead(type, skipped, layout, generator.method("read", Object.class, BlockInput.class));
    emitWrite(type, layout, generator.method("write", void.class, Object.class, Output.class));
    return Optional.of((FlatCodec) generator.instantiate());
  }

  private static void emitRead(RecordType<?> type, BitSet skipped, ClassLayout layout, Code code) {
    int[] values = new int[type.fields().size()];
    for (Field field : type.fields()) {
      Kind kind = field.type().kind();
      code.load(Object.class, 1);
      if (!field.type().isNullable()) {
        code.call(BlockInput.class, "read".concat(suffix(kind)));
      } else if (kind == Kind.STRING) {
        code.call(
            BlockInput.class,
            skipped.get(field.index()) ? "skipOptionalString" : "readOptionalString");
      } else {
        code.constant(kind, Kind.class).call(BlockInput.class, "readOptional", Kind.class);
      }
      values[field.index()] = code.store(layout.erased(field.index()));
    }
    layout.emitCreate(code, values);
    code.returns();
  }

  private static void emitWrite(RecordType<?> type, ClassLayout layout, Code code) {
    for (Field field : type.fields()) {
      Kind kind = field.type().kind();
      layout.emitGet(code.load(Object.class, 2), 1, field.index());
      if (!field.type().isNullable()) {
        code.call(Output.class, "write".concat(suffix(kind)), layout.erased(field.index()));
      } else if (kind == Kind.STRING) {
        code.call(Output.class, "writeOptionalString", Object.class);
      } else {
        code.constant(kind, Kind.class)
            .call(Output.class, "writeOptional", Object.class, Kind.class);
      }
    }
    code.returns();
  }

  private static String suffix(Kind kind) {
    return kind.name().substring(0, 1).concat(kind.name().substring(1).toLowerCase(Locale.ROOT));
  }
}

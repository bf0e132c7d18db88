package tap.internal.codec;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import tap.internal.codec.gen.ClassLayout;
import tap.internal.codec.gen.Code;
import tap.internal.codec.gen.Generator;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/** Generates the codecs of a POJO or Java record: straight-line code over its fields. */
final class ClassCodecs {
  private final RecordType<?> type;
  private final ClassLayout layout;
  private final int[] grouped;
  private final Map<Field, Codec<Object>> nested = new HashMap<>();

  private ClassCodecs(RecordType<?> type, Codecs parts, int[] grouped) {
    this.type = type;
    this.layout = ClassLayout.of(type.javaClass());
    this.grouped = grouped;
    for (Field field : type.fields()) {
      if (!layout.erased(field.index()).isPrimitive() && field.type().kind() != Kind.STRING) {
        nested.put(field, parts.part(field.type()));
      }
    }
  }

  @SuppressWarnings("unchecked")
  static Codec<Object> codec(RecordType<?> type, Codecs parts) {
    ClassCodecs codecs = new ClassCodecs(type, parts, new int[0]);
    Generator generator = codecs.layout.generator(Codec.class);
    codecs.emitWrite(generator);
    codecs.emitRead(generator.method("read", Object.class, ByteSource.class), 1);
    return (Codec<Object>) generator.instantiate();
  }

  static GroupedCodec<?> grouped(RecordType<?> type, GroupFields group) {
    ClassCodecs codecs = new ClassCodecs(type, new Codecs(), group.fields());
    Generator generator = codecs.layout.generator(GroupedCodec.class);
    codecs.emitWrite(generator);
    codecs.emitRead(generator.method("read", Object.class, Object[].class, ByteSource.class), 2);
    generator
        .method("readGroup", Object[].class, ByteSource.class)
        .constant(group, GroupFields.class)
        .load(Object.class, 1)
        .call(GroupFields.class, "read", ByteSource.class)
        .returns();
    return (GroupedCodec<?>) generator.instantiate();
  }

  private void emitWrite(Generator generator) {
    Code code = generator.method("write", void.class, Object.class, ByteSink.class);
    code.load(Object.class, 1)
        .constant(type.javaClass(), Class.class)
        .constant(type, RecordType.class);
    code.call(Checks.class, "exactly", Object.class, Class.class, RecordType.class);
    for (Field field : type.fields()) {
      if (GroupFields.indexOf(grouped, field) >= 0) {
        continue;
      }
      Codec<Object> codec = nested.get(field);
      if (codec != null) {
        code.constant(codec, Codec.class);
        layout.emitGet(code, 1, field.index());
        code.load(Object.class, 2).call(Codec.class, "write", Object.class, ByteSink.class);
      } else {
        Class<?> stored = storedAs(field);
        code.load(Object.class, 2);
        layout.emitGet(code, 1, field.index());
        code.cast(stored.isPrimitive() ? Object.class : stored);
        code.call(ByteSink.class, "write".concat(suffix(stored)), stored);
      }
    }
    code.returns();
  }

  private void emitRead(Code code, int source) {
    int[] values = new int[type.fields().size()];
    for (Field field : type.fields()) {
      Class<?> erased = layout.erased(field.index());
      int inGroup = GroupFields.indexOf(grouped, field);
      Codec<Object> codec = nested.get(field);
      if (inGroup >= 0) {
        code.element(1, inGroup).unbox(erased);
      } else if (codec != null) {
        code.constant(codec, Codec.class)
            .load(Object.class, source)
            .call(Codec.class, "read", ByteSource.class);
      } else {
        code.load(Object.class, source)
            .call(ByteSource.class, "read".concat(suffix(storedAs(field))));
      }
      values[field.index()] = code.store(erased);
    }
    layout.emitCreate(code, values);
    code.returns();
  }

  /** The JVM holds a byte, short or char as an int, so they need no code of their own. */
  private static Class<?> storedAs(Field field) {
    return switch (field.type().kind()) {
      case STRING -> String.class;
      case BOOLEAN -> boolean.class;
      case LONG -> long.class;
      case FLOAT -> float.class;
      case DOUBLE -> double.class;
      default -> int.class;
    };
  }

  private static String suffix(Class<?> stored) {
    String name = stored.getSimpleName();
    return name.substring(0, 1).toUpperCase(Locale.ROOT).concat(name.substring(1));
  }
}

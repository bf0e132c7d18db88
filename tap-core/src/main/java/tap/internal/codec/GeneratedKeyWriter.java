package tap.internal.codec;

import java.util.ArrayList;
import java.util.List;
import tap.internal.codec.gen.ClassLayout;
import tap.internal.codec.gen.Code;
import tap.internal.codec.gen.Generator;
import tap.type.BoundKey;
import tap.type.KeyFunction;
import tap.type.KeyPart;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * The base of the class that is generated for each shape of key. A key's functions are instance
 * state, so the copy of a key in each task runs the same, already compiled, code.
 */
public abstract class GeneratedKeyWriter implements KeyWriter<Object>, Cloneable {
  private static final Cache<GeneratedKeyWriter> CACHE = new Cache<>();

  private Object[] sources = {};

  /** The function of a part, or the {@link KeyPart} if it has none. */
  public final Object source(int part) {
    return sources[part];
  }

  static GeneratedKeyWriter create(BoundKey<?, ?> key) {
    List<Object> shape = new ArrayList<>();
    List<Object> sources = new ArrayList<>();
    for (KeyPart<?> part : key.parts()) {
      Object source = part.function().isPresent() ? part.function().get() : part;
      sources.add(source);
      shape.add(
          List.of(
              part.recordType(),
              part.name(),
              part.isWhole(),
              part.type(),
              part.isDescending(),
              part.isNullGreatest(),
              source.getClass()));
    }
    try {
      GeneratedKeyWriter writer =
          (GeneratedKeyWriter) CACHE.get(shape, () -> generate(key)).clone();
      writer.sources = sources.toArray();
      return writer;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  private static GeneratedKeyWriter generate(BoundKey<?, ?> key) {
    Generator generator =
        key.parts().isEmpty() || !key.parts().get(0).recordType().isPlainClass()
            ? new Generator(GeneratedKeyWriter.class, "KeyWriter")
            : ClassLayout.of(key.parts().get(0).recordType().javaClass())
                .generator(GeneratedKeyWriter.class);
    Code code = generator.method("write", void.class, Object.class, ByteSink.class);
    for (int i = 0; i < key.parts().size(); i++) {
      KeyPart<?> part = key.parts().get(i);
      int start =
          part.isDescending() || part.isNullGreatest()
              ? code.load(Object.class, 2).call(ByteSink.class, "size").store(int.class)
              : -1;
      emitWrite(code, part.type(), emitGet(code, part, i));
      if (part.isNullGreatest()) {
        code.load(Object.class, 2)
            .load(int.class, start)
            .call(ValueKeys.class, "raiseNull", ByteSink.class, int.class);
      }
      if (part.isDescending()) {
        code.load(Object.class, 2)
            .load(int.class, start)
            .call(ByteSink.class, "invertFrom", int.class);
      }
    }
    code.returns();
    return (GeneratedKeyWriter) generator.instantiate();
  }

  /** Pushes a part's value, and returns its class on the stack: int, long, double or Object. */
  private static Class<?> emitGet(Code code, KeyPart<?> part, int index) {
    RecordType<?> owner = part.recordType();
    if (part.isWhole()) {
      code.load(Object.class, 1);
    } else if (part.topLevelField().isPresent() && owner.isPlainClass() && !owner.isNullable()) {
      ClassLayout layout = ClassLayout.of(owner.javaClass());
      int field = part.topLevelField().get().index();
      code.load(Object.class, 1)
          .constant(owner.javaClass(), Class.class)
          .constant(owner, RecordType.class);
      code.call(Checks.class, "exactly", Object.class, Class.class, RecordType.class);
      layout.emitGet(code, 1, field);
      Class<?> erased = layout.erased(field);
      if (erased == int.class || erased == long.class || erased == double.class) {
        return erased;
      }
      code.box(erased);
    } else {
      boolean function = part.function().isPresent();
      Class<?> source = function ? KeyFunction.class : KeyPart.class;
      code.load(Object.class, 0)
          .push(index)
          .call(GeneratedKeyWriter.class, "source", int.class)
          .cast(source);
      code.load(Object.class, 1).call(source, function ? "apply" : "get", Object.class);
    }
    return Object.class;
  }

  private static void emitWrite(Code code, RecordType<?> type, Class<?> onStack) {
    if (onStack.isPrimitive()) {
      String method = onStack == double.class ? "writeDouble" : "writeWhole";
      code.load(Object.class, 2).call(NumberKeys.class, method, onStack, ByteSink.class);
    } else if (type.kind() == Kind.STRING) {
      code.cast(String.class)
          .load(Object.class, 2)
          .call(TextKeys.class, "write", String.class, ByteSink.class);
    } else {
      code.constant(type, RecordType.class).load(Object.class, 2);
      code.call(ValueKeys.class, "write", Object.class, RecordType.class, ByteSink.class);
    }
  }
}

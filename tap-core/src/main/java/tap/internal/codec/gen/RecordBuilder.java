package tap.internal.codec.gen;

import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Builds the instances of one class from columns of their fields. The subclasses are generated. */
public abstract class RecordBuilder {
  private static final ClassValue<Map<BitSet, RecordBuilder>> BUILDERS =
      new ClassValue<>() {
        @Override
        protected Map<BitSet, RecordBuilder> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  /**
   * The record of one row.
   *
   * @param columns an array for each field that is filled: {@code long[]} for a primitive, which
   *     holds a float or double as its bits, and otherwise {@code Object[]}
   */
  public abstract Object build(@Nullable Object[] columns, int row);

  /** The builder that fills the fields at these positions, and leaves the others null or zero. */
  public static RecordBuilder of(Class<?> type, BitSet filled) {
    Map<BitSet, RecordBuilder> known = BUILDERS.get(type);
    // One instance for all threads, so that the calls to it can be inlined.
    synchronized (known) {
      RecordBuilder builder = known.get(filled);
      if (builder == null) {
        builder = generate(ClassLayout.of(type), filled);
        known.put((BitSet) filled.clone(), builder);
      }
      return builder;
    }
  }

  private static RecordBuilder generate(ClassLayout layout, BitSet filled) {
    Generator generator = layout.generator(RecordBuilder.class);
    Code code = generator.method("build", Object.class, Object[].class, int.class);
    int[] values = new int[layout.fields().size()];
    for (int i = 0; i < values.length; i++) {
      Class<?> type = layout.erased(i);
      if (!type.isPrimitive() && filled.get(i)) {
        code.element(1, i).cast(Object[].class).load(int.class, 2);
        code.visitor().visitInsn(Opcodes.AALOAD);
      } else if (!type.isPrimitive()) {
        code.visitor().visitInsn(Opcodes.ACONST_NULL);
      } else {
        if (filled.get(i)) {
          code.element(1, i).cast(long[].class).load(int.class, 2);
        }
        code.visitor().visitInsn(filled.get(i) ? Opcodes.LALOAD : Opcodes.LCONST_0);
        narrow(code, type);
      }
      values[i] = code.store(type);
    }
    layout.emitCreate(code, values);
    code.returns();
    return (RecordBuilder) generator.instantiate();
  }

  private static void narrow(Code code, Class<?> type) {
    if (type == double.class) {
      code.call(Double.class, "longBitsToDouble", long.class);
    } else if (type != long.class) {
      code.visitor().visitInsn(Opcodes.L2I);
      if (type == float.class) {
        code.call(Float.class, "intBitsToFloat", int.class);
      }
    }
  }
}

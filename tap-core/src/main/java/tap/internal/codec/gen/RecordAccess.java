package tap.internal.codec.gen;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Reads, builds and copies the instances of one class. The subclasses are generated. */
public abstract class RecordAccess {
  /** Copies the value of one field. */
  public interface FieldCopier {
    /** A deep copy of the value of the field at that index. */
    @Nullable Object copyField(@Nullable Object value, int field);
  }

  /** The value of a field, boxed. */
  public abstract @Nullable Object get(Object record, int field);

  /** A record with these field values. */
  public abstract Object create(@Nullable Object[] values);

  /** A POJO as its constructor leaves it. */
  public abstract Object newInstance();

  /** A new record; fields other than primitives and strings go through the copier. */
  public abstract Object copy(Object record, FieldCopier copier);

  static RecordAccess generate(ClassLayout layout) {
    Generator generator = layout.generator(RecordAccess.class);
    emitGet(layout, generator.method("get", Object.class, Object.class, int.class));
    emitCreate(layout, generator.method("create", Object.class, Object[].class));
    emitCopy(layout, generator.method("copy", Object.class, Object.class, FieldCopier.class));
    if (!layout.isRecord()) {
      generator.method("newInstance", Object.class).invoke(layout.constructorHandle()).returns();
    }
    return (RecordAccess) generator.instantiate();
  }

  private static void emitGet(ClassLayout layout, Code code) {
    MethodVisitor visitor = code.visitor();
    Label[] cases = new Label[layout.fields().size()];
    for (int i = 0; i < cases.length; i++) {
      cases[i] = new Label();
    }
    if (cases.length > 0) {
      Label otherwise = new Label();
      code.load(int.class, 2);
      visitor.visitTableSwitchInsn(0, cases.length - 1, otherwise, cases);
      for (int i = 0; i < cases.length; i++) {
        visitor.visitLabel(cases[i]);
        layout.emitGet(code, 1, i);
        code.box(layout.erased(i));
        visitor.visitInsn(Opcodes.ARETURN);
      }
      visitor.visitLabel(otherwise);
    }
    visitor.visitInsn(Opcodes.ACONST_NULL);
    code.returns();
  }

  private static void emitCreate(ClassLayout layout, Code code) {
    int[] values = new int[layout.fields().size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = code.element(1, i).unbox(layout.erased(i)).store(layout.erased(i));
    }
    layout.emitCreate(code, values);
    code.returns();
  }

  private static void emitCopy(ClassLayout layout, Code code) {
    int[] values = new int[layout.fields().size()];
    for (int i = 0; i < values.length; i++) {
      Class<?> declared = layout.fields().get(i).getType();
      if (declared.isPrimitive() || declared == String.class) {
        layout.emitGet(code, 1, i);
      } else {
        code.load(Object.class, 2);
        layout.emitGet(code, 1, i);
        code.push(i).call(FieldCopier.class, "copyField", Object.class, int.class);
      }
      values[i] = code.store(layout.erased(i));
    }
    layout.emitCreate(code, values);
    code.returns();
  }
}

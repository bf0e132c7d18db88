package tap.internal.fields;

import java.lang.reflect.RecordComponent;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import tap.internal.type.Projection;
import tap.type.RecordType;
import tap.type.Row;

/** Tells which types can be built with blank fields, because building them runs no check. */
final class Constructors {
  private static final ClassValue<Optional<String>> PLAIN =
      new ClassValue<>() {
        @Override
        protected Optional<String> computeValue(Class<?> type) {
          return Optional.ofNullable(plainDescriptor(type));
        }
      };

  private Constructors() {}

  static boolean allowsBlanks(RecordType<?> type) {
    Class<?> javaClass = type.javaClass();
    return type.isPlainClass()
        ? !javaClass.isRecord() || PLAIN.get(javaClass).isPresent()
        : javaClass == Row.class && Projection.declared(type).equals(type);
  }

  /** Whether this is the constructor of a Java record that only stores its arguments. */
  static boolean onlyStores(Class<?> type, String descriptor) {
    return type.isRecord() && descriptor.equals(PLAIN.get(type).orElse(null));
  }

  private static @Nullable String plainDescriptor(Class<?> type) {
    RecordComponent[] components = type.getRecordComponents();
    StringBuilder descriptor = new StringBuilder("(");
    for (RecordComponent component : components) {
      descriptor.append(component.getType().descriptorString());
    }
    MethodBody body = MethodBody.find(type, "<init>", descriptor.append(")V").toString());
    // After the call of Record's constructor, each field takes three instructions.
    if (body == null || body.node.instructions.size() != 3 * components.length + 3) {
      return null;
    }
    int local = 1;
    for (int i = 0; i < components.length; i++) {
      if (!(body.node.instructions.get(3 * i + 3) instanceof VarInsnNode load
          && load.var == local
          && body.node.instructions.get(3 * i + 4) instanceof FieldInsnNode store
          && store.getOpcode() == Opcodes.PUTFIELD
          && store.name.equals(components[i].getName()))) {
        return null;
      }
      local += store.desc.equals("J") || store.desc.equals("D") ? 2 : 1;
    }
    return descriptor.toString();
  }
}

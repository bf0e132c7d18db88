package tap.internal.codec.gen;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the methods of a class that only return one of its own stored fields. */
public final class Getters {
  private static final ClassValue<Map<String, String>> FIELDS =
      new ClassValue<>() {
        @Override
        protected Map<String, String> computeValue(Class<?> type) {
          return read(type);
        }
      };

  private Getters() {}

  /** The name of the field that a method without parameters returns, if that is all it does. */
  public static Optional<String> fieldOf(Class<?> type, String method) {
    return Optional.ofNullable(FIELDS.get(type).get(method));
  }

  private static Map<String, String> read(Class<?> type) {
    ClassNode node = new ClassNode();
    try (InputStream in =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      new ClassReader(in).accept(node, ClassReader.SKIP_DEBUG);
    } catch (IOException | IllegalArgumentException noReadableClassFile) {
      return Map.of();
    }
    List<String> stored = new ArrayList<>();
    for (FieldNode field : node.fields) {
      if ((field.access & Opcodes.ACC_TRANSIENT) == 0) {
        stored.add(field.name);
      }
    }
    Map<String, String> fields = new HashMap<>();
    for (MethodNode method : node.methods) {
      List<AbstractInsnNode> code = new ArrayList<>();
      method.instructions.forEach(code::add);
      // With no parameter, the only object that can be loaded is this.
      if (method.desc.startsWith("()")
          && code.size() == 3
          && code.get(0).getOpcode() == Opcodes.ALOAD
          && code.get(1) instanceof FieldInsnNode get
          && get.getOpcode() == Opcodes.GETFIELD
          && stored.contains(get.name)
          && get.owner.equals(node.name)
          && method.desc.equals("()".concat(get.desc))) {
        fields.put(method.name, get.name);
      }
    }
    return Map.copyOf(fields);
  }
}

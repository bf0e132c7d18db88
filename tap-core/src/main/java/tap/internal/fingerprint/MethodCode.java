package tap.internal.fingerprint;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** A method's instructions, or a run of whole statements from one. */
final class MethodCode {
  /** An exception handler; positions count instructions. */
  record Handler(int from, int to, int target, String type) {}

  final ClassCode owner;
  final int access;
  final String name;
  final String descriptor;
  final List<Instruction> instructions = new ArrayList<>();
  final List<Handler> handlers = new ArrayList<>();
  final List<Object> annotations = new ArrayList<>();

  /** Its digest, once {@link CodeDigest} has taken it. */
  @Nullable Hash digest;

  private @Nullable OperandStack stack;

  MethodCode(ClassCode owner, int access, String name, String descriptor) {
    this.owner = owner;
    this.access = access;
    this.name = name;
    this.descriptor = descriptor;
  }

  boolean is(int modifiers) {
    return (access & modifiers) != 0;
  }

  /** Whether the compiler made up its name, as for a lambda's body or an accessor. */
  boolean isNumbered() {
    return is(Opcodes.ACC_SYNTHETIC)
        && !is(Opcodes.ACC_BRIDGE)
        && (name.indexOf('$') >= 0 || (name.equals("<init>") && ClassCode.isNumbered(descriptor)));
  }

  OperandStack stack() {
    if (stack == null) {
      stack = new OperandStack(this);
    }
    return stack;
  }

  /** A range that no jump or handler enters or leaves. */
  MethodCode slice(int from, int to) {
    MethodCode slice = new MethodCode(owner, access, name, descriptor);
    slice.instructions.addAll(instructions.subList(from, to));
    for (Handler each : handlers) {
      if (each.from >= from && each.from < to) {
        slice.handlers.add(
            new Handler(each.from - from, each.to - from, each.target - from, each.type));
      }
    }
    return slice;
  }

  /** Its name for people, the same however the compiler numbered things. */
  String label() {
    String type = owner.label();
    if (ClassCode.isNumbered(owner.type.getName())) {
      return "an inner class of " + type;
    }
    if (name.startsWith("lambda$") && name.indexOf('$', 7) > 0) {
      return "a lambda in " + type + "." + name.substring(7, name.indexOf('$', 7));
    }
    return switch (name) {
      case "<init>" -> "the constructor of " + type;
      case "<clinit>" -> "the static initialiser of " + type;
      case "" -> "a method reference in " + type;
      default -> type + "." + name;
    };
  }

  /** Where an instruction stands, for people. */
  String place(Instruction instruction) {
    return instruction.line == 0 ? label() : label() + " (line " + instruction.line + ")";
  }
}

package tap.internal.fingerprint;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Sees a static field behind its getter, and what a singleton's methods do to its own fields. */
final class IndirectUses {
  private final Program program;

  IndirectUses(Program program) {
    this.program = program;
  }

  /** The static field whose object a call returns, if the method returns no other. */
  @Nullable Field returnedBy(Instruction call, MethodCode caller) {
    MethodCode getter = call.descriptor.endsWith(";") ? target(call, caller) : null;
    if (getter == null) {
      return null;
    }
    Field found = null;
    for (int i = 1; i < getter.instructions.size(); i++) {
      if (getter.instructions.get(i).opcode == Opcodes.ARETURN) {
        Instruction load = getter.instructions.get(i - 1);
        Class<?> owner =
            load.opcode == Opcodes.GETSTATIC
                ? Program.resolve(load.owner, getter.owner.type)
                : null;
        Field field = owner == null ? null : Hierarchy.field(owner, load.name);
        if (field == null || (found != null && !found.equals(field))) {
          return null;
        }
        found = field;
      }
    }
    return found;
  }

  /** The uses of its own fields by the method that is called on the object given at an index. */
  List<StaticUse> inside(MethodCode method, int index) {
    List<StaticUse> uses = new ArrayList<>();
    Instruction giver = method.instructions.get(index);
    if (giver.opcode != Opcodes.PUTSTATIC && giver.descriptor.endsWith(";")) {
      int consumer = method.stack().consumerOf(index);
      if (consumer != index && method.stack().isReceiver(index, consumer)) {
        collect(target(method.instructions.get(consumer), method), uses, new HashSet<>());
      }
    }
    return uses;
  }

  private void collect(@Nullable MethodCode method, List<StaticUse> uses, Set<MethodCode> seen) {
    if (method == null || method.name.equals("<init>") || !seen.add(method)) {
      return;
    }
    String self = method.owner.type.getName().replace('.', '/');
    for (int i = 0; i < method.instructions.size(); i++) {
      Instruction each = method.instructions.get(i);
      if (each.owner.equals(self) && each.isCall()) {
        collect(target(each, method), uses, seen);
      } else if (each.owner.equals(self) && !each.isStaticAccess() && !each.name.isEmpty()) {
        uses.add(StaticUse.at(method, i));
      }
    }
  }

  private @Nullable MethodCode target(Instruction call, MethodCode caller) {
    if (call.owner.startsWith("java/") || call.owner.startsWith("[")) {
      return null;
    }
    Class<?> type = Program.resolve(call.owner, caller.owner.type);
    if (type != null && program.code(type) != null) {
      for (ClassCode code : program.lineage(type)) {
        MethodCode method = code.methods.get(call.name + call.descriptor);
        if (method != null) {
          return method;
        }
      }
    }
    return null;
  }
}

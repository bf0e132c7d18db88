package tap.internal.fingerprint;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * A static initialiser cut into statements. The compiler joins those of all a class's fields into
 * one method, but a phase depends only on those that build the fields it reads, and on those with
 * other effects.
 */
final class Initialiser {
  /** Statements that do more than fill the class's own fields, in order. */
  final List<MethodCode> effects = new ArrayList<>();

  private final Map<String, List<MethodCode>> builders = new HashMap<>();

  static Initialiser of(Program program, ClassCode code) {
    if (code.initialiser == null) {
      code.initialiser = new Initialiser(program, code);
    }
    return code.initialiser;
  }

  private Initialiser(Program program, ClassCode code) {
    MethodCode whole = code.methods.get("<clinit>()V");
    if (whole == null) {
      return;
    }
    String self = Type.getInternalName(code.type);
    for (MethodCode statement : statements(whole)) {
      Set<String> built = new HashSet<>();
      for (int i = 0; i < statement.instructions.size(); i++) {
        Instruction each = statement.instructions.get(i);
        if (each.isStaticAccess()
            && each.owner.equals(self)
            && StaticUse.at(statement, i).writes()) {
          built.add(each.name);
        }
      }
      for (String field : built) {
        builders.putIfAbsent(field, new ArrayList<>());
        buildersOf(field).add(statement);
      }
      if (built.isEmpty() || writesOtherStatics(program, statement, self, new HashSet<>())) {
        effects.add(statement);
      }
    }
  }

  List<MethodCode> buildersOf(String field) {
    return builders.getOrDefault(field, List.of());
  }

  /** Cuts wherever the stack is empty and no jump, handler or local variable crosses. */
  private static List<MethodCode> statements(MethodCode whole) {
    List<Instruction> code = whole.instructions;
    int[] joinedTo = new int[code.size()];
    Map<Integer, Integer> lastStore = new HashMap<>();
    for (int i = 0; i < code.size(); i++) {
      Instruction each = code.get(i);
      for (int jump : each.jumps) {
        join(joinedTo, Math.min(i, i + jump), jump > 0 ? i + jump - 1 : i);
      }
      if (each.opcode >= Opcodes.ISTORE && each.opcode <= Opcodes.ASTORE) {
        lastStore.put(each.operand, i);
      } else if (each.opcode >= Opcodes.ILOAD && each.opcode <= Opcodes.ALOAD) {
        join(joinedTo, lastStore.getOrDefault(each.operand, i), i);
      }
    }
    for (MethodCode.Handler handler : whole.handlers) {
      join(
          joinedTo,
          Math.min(handler.from(), handler.target()),
          Math.max(handler.to() - 1, handler.target()));
    }
    List<MethodCode> statements = new ArrayList<>();
    int start = 0;
    int reach = 0;
    for (int i = 0; i < code.size(); i++) {
      reach = Math.max(reach, joinedTo[i]);
      if (reach <= i && whole.stack().depthBefore(i + 1) <= 0) {
        if (i > start || code.get(i).opcode != Opcodes.RETURN) {
          statements.add(whole.slice(start, i + 1));
        }
        start = i + 1;
      }
    }
    return statements;
  }

  private static void join(int[] joinedTo, int from, int to) {
    joinedTo[from] = Math.max(joinedTo[from], to);
  }

  private static boolean writesOtherStatics(
      Program program, MethodCode method, String self, Set<MethodCode> seen) {
    for (int i = 0; i < method.instructions.size(); i++) {
      Instruction each = method.instructions.get(i);
      if (each.isStaticAccess() && !each.owner.equals(self) && StaticUse.at(method, i).writes()) {
        return true;
      }
      if (each.isCall() && !each.owner.startsWith("java/") && !each.name.equals("getLogger")) {
        ClassCode target = program.code(Program.resolve(each.owner, method.owner.type));
        MethodCode callee = target == null ? null : target.methods.get(each.name + each.descriptor);
        if (callee != null && seen.add(callee) && writesOtherStatics(program, callee, self, seen)) {
          return true;
        }
      }
    }
    return false;
  }
}

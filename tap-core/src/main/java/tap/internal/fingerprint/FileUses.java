package tap.internal.fingerprint;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import tap.internal.fingerprint.Undeclared.Kind;

/** The calls with which some code uses files, and whether its declared files account for them. */
final class FileUses {
  private record Use(MethodCode method, int index, Instruction call, String what) {}

  private final List<Use> uses = new ArrayList<>();

  void add(MethodCode method, int index, Instruction call, String what) {
    uses.add(new Use(method, index, call, what));
  }

  /** The uses that may be of a file that is not declared. */
  List<Undeclared> undeclared(DeclaredFiles declared, Reach reach, StaticFields statics) {
    List<Undeclared> found = new ArrayList<>();
    if (uses.isEmpty() || declared.paths().isEmpty()) {
      for (Use use : uses) {
        found.add(new Undeclared(Kind.FILE, use.what, use.method.place(use.call)));
      }
      return found;
    }
    PathFlow flow =
        new PathFlow(
            statics, reach.reached, reach.values, declared.parameters(), reach.reflection::binds);
    for (Use use : uses) {
      String place = use.method.place(use.call);
      for (String path : flow.pathsGiven(new PathFlow.Site(use.method, use.index), use.call)) {
        if (!declared.cover(path)) {
          found.add(
              PathText.isOpen(path) || path.contains(PathText.INPUT)
                  ? new Undeclared(Kind.UNTRACED_FILE, use.what, place)
                  : new Undeclared(Kind.FILE, use.what + " (" + path + ")", place));
          break;
        }
      }
    }
    return found;
  }

  /** Whether some statements, or the user's methods that they call, may use a declared path. */
  static boolean mayUse(Program program, Collection<MethodCode> statements, String path) {
    List<MethodCode> methods = new ArrayList<>(statements);
    Set<MethodCode> seen = new HashSet<>(methods);
    FileUses found = new FileUses();
    for (int next = 0; next < methods.size(); next++) {
      MethodCode method = methods.get(next);
      for (int i = 0; i < method.instructions.size(); i++) {
        Instruction each = method.instructions.get(i);
        Instruction call = each.isCall() ? each : PathFlow.bodyOf(each);
        if (call == null || !call.isCall() || (!each.isCall() && isForLater(method, i))) {
          continue;
        }
        ClassCode target = program.code(Program.resolve(call.owner, method.owner.type));
        MethodCode callee = target == null ? null : target.methods.get(call.name + call.descriptor);
        if (callee != null && seen.add(callee)) {
          methods.add(callee);
        } else if (target == null && JdkCalls.usesFile(call)) {
          found.add(method, i, call, call.name);
        }
      }
    }
    PathFlow flow =
        new PathFlow(new StaticFields(program), methods, List.of(), Map.of(), type -> false);
    DeclaredFiles declared = new DeclaredFiles(List.of(path), Map.of());
    for (Use use : found.uses) {
      for (String text : flow.pathsGiven(new PathFlow.Site(use.method, use.index), use.call)) {
        if (PathText.isOpen(text) || declared.cover(text)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether a lambda is handed to something that runs it when it is first asked for a value. */
  private static boolean isForLater(MethodCode method, int lambda) {
    Instruction taker = method.instructions.get(method.stack().consumerOf(lambda));
    return taker.opcode == Opcodes.PUTSTATIC
        || taker.name.equals("withInitial")
        || taker.name.startsWith("memoize")
        || taker.owner.contains("Cache")
        || taker.owner.endsWith("Caffeine");
  }
}

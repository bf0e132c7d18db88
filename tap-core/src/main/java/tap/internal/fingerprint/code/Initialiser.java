package tap.internal.fingerprint.code;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * A static initialiser cut into statements. The compiler joins those of all a class's fields into
 * one method, but a phase depends only on those that build the fields it reads, and on those with
 * other effects.
 */
public final class Initialiser {
  /** The statements that fill none of the class's own fields, in order. */
  public final List<List<Site>> effects = new ArrayList<>();

  /** The statements that fill each of the class's fields, by its name. */
  public final Map<String, List<List<Site>>> builders = new LinkedHashMap<>();

  Initialiser(ClassCode code) {
    MethodCode whole = code.methods.get("<clinit>()V");
    for (List<Site> statement : whole == null ? List.<List<Site>>of() : statements(whole)) {
      Set<String> assigned = new HashSet<>();
      Set<String> changed = new HashSet<>();
      for (Site site : statement) {
        if (site.opcode() == Opcodes.PUTSTATIC && site.owner().equals(code.node.name)) {
          assigned.add(site.name());
        } else if (site.opcode() == Opcodes.GETSTATIC && site.owner().equals(code.node.name)) {
          for (DataFlow.Use use : site.uses()) {
            Site user = use.site();
            if (use.operand() == 0 && (user.hasReceiver() || user.isArrayStore())) {
              changed.add(site.name());
            }
          }
        }
      }
      for (String field : assigned.isEmpty() ? changed : assigned) {
        builders.putIfAbsent(field, new ArrayList<>());
        buildersOf(field).add(statement);
      }
      if (assigned.isEmpty() && changed.isEmpty()) {
        effects.add(statement);
      }
    }
  }

  public List<List<Site>> buildersOf(String field) {
    return builders.getOrDefault(field, List.of());
  }

  /** Cuts wherever the stack is empty and no jump, handler or local variable crosses. */
  private static List<List<Site>> statements(MethodCode whole) {
    List<Site> code = whole.sites();
    int[] joinedTo = new int[code.size()];
    for (Site site : code) {
      int at = site.position;
      for (int target : site.jumps()) {
        join(joinedTo, Math.min(at, target), target > at ? target - 1 : at);
      }
      for (DataFlow.Use use : site.uses()) {
        join(joinedTo, at, use.site().position);
      }
    }
    for (TryCatchBlockNode handler : whole.node.tryCatchBlocks) {
      int target = whole.positionOf(handler.handler);
      join(
          joinedTo,
          Math.min(whole.positionOf(handler.start), target),
          Math.max(whole.positionOf(handler.end) - 1, target));
    }
    List<List<Site>> statements = new ArrayList<>();
    int start = 0;
    int end = 0;
    for (int i = 0; i < code.size(); i++) {
      end = Math.max(end, joinedTo[i]);
      if (end <= i && whole.flow().stackSizeBefore(i + 1) == 0) {
        if (i > start || code.get(i).opcode() != Opcodes.RETURN) {
          statements.add(code.subList(start, i + 1));
        }
        start = i + 1;
      }
    }
    return statements;
  }

  private static void join(int[] joinedTo, int from, int to) {
    joinedTo[from] = Math.max(joinedTo[from], to);
  }
}

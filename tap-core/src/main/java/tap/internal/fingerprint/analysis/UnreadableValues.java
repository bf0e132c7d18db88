package tap.internal.fingerprint.analysis;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import tap.internal.fingerprint.StaticField.Trait;
import tap.internal.fingerprint.code.CallGraph;
import tap.internal.fingerprint.code.ClassCode;
import tap.internal.fingerprint.code.MethodCode;
import tap.internal.fingerprint.code.Site;
import tap.internal.fingerprint.values.Value;

/**
 * Decides whether a stage's code can stand for a static field's value that is not read. It can if
 * that code is all that built the value, and no other code may have changed it.
 */
final class UnreadableValues {
  /** How far the code around a field's uses is followed. */
  private static final int MOST_SITES = 3_000;

  private final Reach reach;

  UnreadableValues(Reach reach) {
    this.reach = reach;
  }

  /** Whether the code in reach is all that may have changed a field or its object. */
  boolean isChangedOnlyInReach(Field field, Value value) {
    List<List<Site>> users = new ArrayList<>();
    for (ClassCode code : reach.program.classesThatSee(field)) {
      for (MethodCode method : code.methods.values()) {
        if (method.sites().stream().anyMatch(site -> site.name().equals(field.getName()))) {
          users.add(method.sites());
        }
      }
    }
    CallGraph launch = reach.settings.launchCode();
    for (CallGraph code : List.of(CallGraph.around(reach.program, users, MOST_SITES), launch)) {
      // Whoever fills a lazy field first, the same code does it.
      boolean lazy = new StaticUse(code, code.accesses(field)).traits.contains(Trait.LAZY);
      for (Site store : StaticUse.possibleStores(code, field, value.instances)) {
        if (!StaticUse.isMemo(store)
            && (lazy
                ? isOutOfReach(store.method, field)
                : runsElsewhere(store.method, field, new HashSet<>()))) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean isOutOfReach(MethodCode method, Field field) {
    return !initialises(method, field) && !reach.graph.contains(method);
  }

  /** Whether a method may be run by other code than the stage's and the field's initialiser. */
  private boolean runsElsewhere(MethodCode method, Field field, Set<MethodCode> seen) {
    if (initialises(method, field)) {
      return false;
    } else if (!reach.graph.contains(method)) {
      return true;
    }
    return seen.add(method)
        && reach.program.isOwn(method.owner.type)
        && reach.settings.launchCode().callers(method).stream()
            .anyMatch(call -> runsElsewhere(call.method, field, seen));
  }

  private static boolean initialises(MethodCode method, Field field) {
    return method.isInitialiser() && method.owner.type == field.getDeclaringClass();
  }

  /** Whether the static fields that a field's initialiser reads still hold what it found there. */
  boolean isBuiltFromSteadyFields(Field field) {
    ClassCode code = reach.program.code(field.getDeclaringClass());
    List<List<Site>> builders =
        code == null ? List.of() : code.initialiser().buildersOf(field.getName());
    CallGraph builder = CallGraph.around(reach.program, builders, MOST_SITES);
    for (Site site : builder.sites()) {
      Field source = site.opcode() == Opcodes.GETSTATIC ? builder.fieldOf(site) : null;
      if (source != null
          && reach.program.isOwn(source.getDeclaringClass())
          && assignments(source) > 1) {
        return false;
      }
    }
    return true;
  }

  private long assignments(Field field) {
    return reach.settings.launchCode().accesses(field).stream()
        .filter(access -> access.isFieldStore() && !access.method.isInitialiser())
        .count();
  }
}

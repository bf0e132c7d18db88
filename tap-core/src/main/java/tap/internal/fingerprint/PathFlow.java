package tap.internal.fingerprint;

import static tap.internal.fingerprint.PathText.UNKNOWN;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Traces a value back through locals, fields, calls and lambdas to the constants, captured values
 * and parameters that it is made of. The answer is a {@link PathText} set.
 */
final class PathFlow {
  /** A loop that still adds texts after this many turns is taken to make any. */
  private static final int MOST_ROUNDS = 6;

  private static final int MOST_DEPTH = 200;

  /** An instruction of a method. */
  static final class Site {
    final MethodCode method;
    final int index;

    Site(MethodCode method, int index) {
      this.method = method;
      this.index = index;
    }

    Instruction instruction() {
      return method.instructions.get(index);
    }
  }

  private final StaticFields statics;
  private final List<Value> values;
  private final Predicate<Class<?>> isRecordClass;
  private final PathCalls calls;

  /** By a member's name and descriptor: the calls, lambdas and stores that give it values. */
  private final Map<String, List<Site>> sites = new HashMap<>();

  private final Map<String, List<MethodCode>> bodies = new HashMap<>();
  private final Map<MethodCode, Backtrace> traces = new HashMap<>();
  private final Map<Instruction, Set<String>> known = new HashMap<>();
  private final Set<Instruction> visited = new HashSet<>();
  private boolean grew;
  private int depth;

  PathFlow(
      StaticFields statics,
      Collection<MethodCode> methods,
      List<Value> values,
      Map<String, List<String>> parameters,
      Predicate<Class<?>> isRecordClass) {
    this.statics = statics;
    this.values = values;
    this.isRecordClass = isRecordClass;
    calls = new PathCalls(this, parameters);
    for (MethodCode method : methods) {
      bodies.computeIfAbsent(method.name + method.descriptor, key -> new ArrayList<>()).add(method);
      for (int i = 0; i < method.instructions.size(); i++) {
        Instruction each = method.instructions.get(i);
        Instruction target = each.opcode == Opcodes.INVOKEDYNAMIC ? bodyOf(each) : each;
        boolean stores = each.opcode == Opcodes.PUTFIELD || each.opcode == Opcodes.PUTSTATIC;
        if (target != null && (target.isCall() || stores)) {
          sites
              .computeIfAbsent(target.name + target.descriptor, key -> new ArrayList<>())
              .add(new Site(method, i));
        }
      }
    }
  }

  /** The call that a lambda or method reference makes; null for other dynamic calls. */
  static @Nullable Instruction bodyOf(Instruction dynamic) {
    return dynamic.constants.size() > 2 && dynamic.constants.get(2) instanceof Handle handle
        ? Instruction.of(handle)
        : null;
  }

  /** The paths that a call which uses files may be given. The site may be a reference to it. */
  Set<String> pathsGiven(Site site, Instruction call) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
      visited.clear();
      grew = false;
      List<Set<String>> paths = new ArrayList<>();
      for (int position : JdkCalls.pathArguments(call)) {
        paths.add(
            site.index < site.method.instructions.size() ? passed(site, call, position) : UNKNOWN);
      }
      if (!grew) {
        return paths.isEmpty() ? UNKNOWN : PathText.union(paths);
      }
    }
    known.clear();
    return UNKNOWN;
  }

  /** A reference to a constructor is not given the receiver that a call of it has. */
  private Set<String> passed(Site site, Instruction call, int position) {
    boolean makesItsReceiver = !site.instruction().isCall() && call.name.equals("<init>");
    return passed(site, makesItsReceiver ? position - 1 : position);
  }

  Backtrace trace(MethodCode method) {
    return traces.computeIfAbsent(method, Backtrace::new);
  }

  /** What a call is given at a position, counting its receiver; or the lambda made at a site. */
  Set<String> passed(Site site, int position) {
    List<Integer> slots = trace(site.method).argumentSlots(site.index);
    return position < slots.size()
        ? onStack(site, slots.get(position))
        : calls.givenToLambda(site, position - slots.size());
  }

  Set<String> onStack(Site site, int slot) {
    List<Set<String>> all = new ArrayList<>();
    for (int giver : trace(site.method).givers(site.index, slot)) {
      all.add(giver == Backtrace.ENTRY ? UNKNOWN : given(new Site(site.method, giver)));
    }
    return PathText.union(all);
  }

  /** The value that is the given number of slots below the top when an instruction starts. */
  Set<String> operand(Site site, int fromTop) {
    return onStack(site, site.method.stack().depthBefore(site.index) - 1 - fromTop);
  }

  private Set<String> given(Site site) {
    Instruction giver = site.instruction();
    Set<String> before = known.getOrDefault(giver, Set.of());
    if (!visited.add(giver)) {
      return before;
    }
    Set<String> texts = ++depth > MOST_DEPTH ? UNKNOWN : evaluate(site);
    depth--;
    texts = PathText.union(List.of(before, texts));
    grew |= !texts.equals(before);
    known.put(giver, texts);
    return texts;
  }

  private Set<String> evaluate(Site site) {
    Instruction each = site.instruction();
    return switch (each.opcode) {
      case Opcodes.ACONST_NULL -> Set.of();
      case Opcodes.LDC -> PathText.of(each.constants.get(0));
      case Opcodes.DUP -> operand(site, 0);
      case Opcodes.AALOAD -> operand(site, 1);
      case Opcodes.ALOAD, Opcodes.ILOAD -> local(site);
      case Opcodes.GETFIELD, Opcodes.GETSTATIC -> field(each, site.method);
      case Opcodes.ANEWARRAY -> elements(site).isEmpty() ? UNKNOWN : PathText.union(elements(site));
      case Opcodes.INVOKEDYNAMIC -> calls.concatenation(site);
      default -> each.isCall() ? calls.result(site) : UNKNOWN;
    };
  }

  List<Set<String>> elements(Site newArray) {
    List<Set<String>> elements = new ArrayList<>();
    for (int store : trace(newArray.method).elementStores(newArray.index)) {
      elements.add(operand(new Site(newArray.method, store), 0));
    }
    return elements;
  }

  private Set<String> local(Site load) {
    List<Set<String>> all = new ArrayList<>();
    for (int store : trace(load.method).stores(load.index)) {
      if (store == Backtrace.ENTRY) {
        all.add(parameter(load.method, load.instruction().operand));
      } else {
        Site site = new Site(load.method, store);
        all.add(site.instruction().opcode == Opcodes.IINC ? UNKNOWN : operand(site, 0));
      }
    }
    return PathText.union(all);
  }

  private Set<String> parameter(MethodCode method, int variable) {
    int receivers = method.is(Opcodes.ACC_STATIC) ? 0 : 1;
    int position = receivers;
    Type[] types = Type.getArgumentTypes(method.descriptor);
    for (int slot = receivers; slot < variable; position++) {
      slot += types[position - receivers].getSize();
    }
    if (variable < receivers) {
      return UNKNOWN;
    }
    List<Set<String>> all = new ArrayList<>();
    String signature = method.name + method.descriptor;
    for (Site site : sites.getOrDefault(signature, List.of())) {
      Instruction each = site.instruction();
      Instruction call = each.isCall() ? each : bodyOf(each);
      if (call != null && mayRun(call, site.method, method)) {
        all.add(passed(site, call, position));
      }
    }
    for (Value value : values) {
      for (Value.Lambda lambda : value.lambdas) {
        Instruction call = Instruction.of(lambda.body());
        if (signature.equals(call.name + call.descriptor) && mayRun(call, method, method)) {
          List<?> captured = lambda.captured();
          all.add(position < captured.size() ? PathText.of(captured.get(position)) : UNKNOWN);
        }
      }
    }
    // A setter is reached because a library might call it; the field's own value is known.
    return all.isEmpty() && !method.name.startsWith("set") ? UNKNOWN : PathText.union(all);
  }

  private static boolean mayRun(Instruction call, MethodCode caller, MethodCode method) {
    Class<?> named = Program.resolve(call.owner, caller.owner.type);
    Class<?> declarer = method.owner.type;
    return named == declarer
        || (named != null
            && !method.name.equals("<init>")
            && !method.isNumbered()
            && (named.isAssignableFrom(declarer) || declarer.isAssignableFrom(named)));
  }

  /** What the user's methods that a call may run return. */
  Set<String> returned(Instruction call, MethodCode caller) {
    List<Set<String>> all = new ArrayList<>();
    for (MethodCode body : bodies.getOrDefault(call.name + call.descriptor, List.of())) {
      for (int i = 0; mayRun(call, caller, body) && i < body.instructions.size(); i++) {
        int opcode = body.instructions.get(i).opcode;
        if (opcode == Opcodes.ARETURN || opcode == Opcodes.IRETURN) {
          all.add(operand(new Site(body, i), 0));
        }
      }
    }
    return all.isEmpty() ? UNKNOWN : PathText.union(all);
  }

  private Set<String> field(Instruction access, MethodCode method) {
    Field field = fieldOf(access, method);
    if (field == null || !field.trySetAccessible()) {
      return UNKNOWN;
    }
    List<Set<String>> all = new ArrayList<>();
    if (access.opcode == Opcodes.GETSTATIC) {
      StaticFields.Reading reading = statics.read(field, null);
      all.add(reading == null ? UNKNOWN : PathText.of(reading.object()));
    } else if (isRecordClass.test(field.getDeclaringClass())) {
      return UNKNOWN;
    } else {
      addHeld(field, all);
    }
    for (Site store : sites.getOrDefault(access.name + access.descriptor, List.of())) {
      if (field.equals(fieldOf(store.instruction(), store.method))) {
        all.add(operand(store, 0));
      }
    }
    Set<String> texts = PathText.union(all);
    // A collection that is empty now is there to be filled.
    boolean container = Set.of("Ljava/util", "[").stream().anyMatch(access.descriptor::startsWith);
    return all.isEmpty() || (container && texts.isEmpty() && all.size() == 1) ? UNKNOWN : texts;
  }

  private void addHeld(Field field, List<Set<String>> all) {
    for (Value value : values) {
      for (Object object : value.objects) {
        try {
          if (field.getDeclaringClass().isInstance(object)) {
            all.add(PathText.of(field.get(object)));
          }
        } catch (IllegalAccessException e) {
          all.add(UNKNOWN);
        }
      }
    }
  }

  private static @Nullable Field fieldOf(Instruction access, MethodCode method) {
    Class<?> owner = Program.resolve(access.owner, method.owner.type);
    return owner == null ? null : Hierarchy.field(owner, access.name);
  }
}

package tap.internal.fingerprint;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import tap.internal.fingerprint.Ownership.Owner;
import tap.internal.fingerprint.Undeclared.Kind;

/**
 * The methods that one stage can run, by rapid type analysis: a virtual call reaches a method only
 * in the classes that may have instances. Code other than the user's is not read, and is taken to
 * call everything that overrides one of its methods.
 */
final class Reach {
  private static final Set<String> SERIAL_HOOKS =
      Names.of("readObject readObjectNoData readResolve writeObject writeReplace");
  private static final String INNER_CLASS = "code of an inner class of ";

  final Parts parts = new Parts();
  final FileUses files = new FileUses();
  final Set<MethodCode> reached = new HashSet<>();
  final List<Value> values = new ArrayList<>();
  final Lookups lookups;
  final Reflection reflection;
  final StaticReads statics;
  final @Nullable UnaryOperator<Object> standIn;

  private final Program program;
  private final Libraries libraries;
  private final MethodScan scan;
  private final Deque<MethodCode> pending = new ArrayDeque<>();
  private final Set<Class<?>> used = new HashSet<>();
  private final Set<Class<?>> instantiated = new HashSet<>();
  private final Map<Class<?>, Set<String>> virtualCalls = new HashMap<>();

  /** With no {@code fields}, static fields count only by the code that builds them. */
  Reach(Program program, @Nullable StaticFields fields, @Nullable UnaryOperator<Object> standIn) {
    this.program = program;
    this.standIn = standIn;
    lookups = new Lookups(program, this);
    reflection = new Reflection(program, this);
    statics = new StaticReads(program, fields, this);
    libraries = new Libraries(program, this);
    scan = new MethodScan(program, this);
  }

  /** Follows everything that the stage's roots lead to. */
  void from(List<?> roots) {
    libraries.addPlatform();
    Value value = ValueWalk.ofCaptured(program, new ArrayList<>(roots), standIn);
    parts.add(Fingerprint.VALUES, value.hash);
    follow(value, Fingerprint.VALUES);
    for (String type : value.opaque) {
      parts.add(new Undeclared(Kind.UNREADABLE_VALUE, type, "the phase"));
    }
    int before;
    do {
      while (!pending.isEmpty() || libraries.step()) {
        MethodCode next = pending.poll();
        if (next != null) {
          scan.scan(next);
        }
      }
      before = reached.size() + used.size() + instantiated.size();
      reflection.followInto(instantiated);
      statics.countWhatOthersLeft();
    } while (before != reached.size() + used.size() + instantiated.size());
    statics.checkOpaqueValues(scan.lambdasMade);
  }

  /** Reaches the code of the objects in a value. */
  void follow(Value value, String holder) {
    values.add(value);
    for (Class<?> type : value.instances) {
      instantiate(type);
    }
    for (Class<?> type : value.classes) {
      reflection.mention(type);
    }
    for (Value.Lambda lambda : value.lambdas) {
      scan.lambda(lambda);
    }
    for (Undeclared found : value.undeclared) {
      parts.add(new Undeclared(found.kind(), found.what(), holder));
    }
  }

  /**
   * Notes that the stage uses a class, so it is initialised. Gives its code if it is the user's.
   */
  @Nullable ClassCode use(Class<?> type) {
    Owner owner = program.ownerOf(type);
    ClassCode code = program.code(type);
    if (owner == Owner.JDK || !used.add(type)) {
      return code;
    }
    if (owner != Owner.USER) {
      reflection.callsLibrary |= owner == Owner.LIBRARY && !Inert.isLogging(type);
      libraries.add(type);
    } else if (code == null) {
      unreadable(type);
    } else {
      initialise(code);
    }
    return code;
  }

  private void initialise(ClassCode code) {
    if (program.wasRebuilt(code.type)) {
      parts.addRebuilt(code.label());
    }
    for (ClassCode parent : program.lineage(code.type)) {
      use(parent.type);
    }
    if (code.type.isEnum()) {
      method(code.methods.get("<clinit>()V"));
    } else {
      statements(
          "the static initialiser of " + code.label(), Initialiser.of(program, code).effects);
    }
  }

  /** Reaches statements of a static initialiser; their order counts. */
  void statements(String label, List<MethodCode> statements) {
    Hash hash = new Hash();
    for (MethodCode statement : statements) {
      hash.add(CodeDigest.ofMethod(program, statement));
      if (reached.add(statement)) {
        pending.add(statement);
      }
    }
    if (!statements.isEmpty()) {
      parts.add(label, hash);
    }
  }

  void unreadable(Class<?> type) {
    parts.add(new Undeclared(Kind.UNREADABLE_CODE, type.getName(), "the phase"));
    parts.add("class " + ClassCode.label(type.getName()), new Hash().add(System.nanoTime()));
  }

  /** Notes that a class may have instances. */
  void instantiate(Class<?> type) {
    ClassCode code = use(type);
    if (code == null || !instantiated.add(type)) {
      return;
    }
    Set<String> callbacks = new HashSet<>(type.isRecord() ? code.fields.keySet() : Set.of());
    boolean unknownCallbacks = false;
    for (Class<?> parent : Hierarchy.of(type)) {
      ClassCode inherited = use(parent);
      if (inherited != null) {
        String label = ClassCode.isNumbered(parent.getName()) ? INNER_CLASS : "class ";
        parts.add(label + inherited.label(), CodeDigest.ofShape(program, inherited));
      } else if (!parent.getName().equals("tap.TapApp")) {
        Set<String> names = Hierarchy.overridable(parent);
        unknownCallbacks |= names == null;
        callbacks.addAll(names == null ? Set.of() : names);
      }
      for (String signature : virtualCalls.getOrDefault(parent, Set.of())) {
        dispatch(type, signature);
      }
    }
    for (ClassCode each : program.lineage(type)) {
      for (MethodCode method : each.methods.values()) {
        if (SERIAL_HOOKS.contains(method.name)) {
          method(method);
        } else if (!method.is(Opcodes.ACC_STATIC)
            && (unknownCallbacks || callbacks.contains(method.name))) {
          dispatch(type, method.name + method.descriptor);
        }
      }
    }
  }

  void virtualCall(Class<?> receiver, String signature) {
    Set<String> signatures = virtualCalls.getOrDefault(receiver, new HashSet<>());
    virtualCalls.put(receiver, signatures);
    if (signatures.add(signature)) {
      for (Class<?> type : List.copyOf(instantiated)) {
        if (receiver.isAssignableFrom(type)) {
          dispatch(type, signature);
        }
      }
    }
  }

  /** Reaches the method that a class has or inherits; false if it is not the user's. */
  boolean dispatch(Class<?> type, String signature) {
    boolean found = false;
    for (ClassCode code : program.lineage(type)) {
      MethodCode method = code.methods.get(signature);
      if (method != null) {
        method(method);
        found = true;
        if (!code.type.isInterface()) {
          break;
        }
      }
    }
    return found;
  }

  boolean hasReached(MethodCode method) {
    return reached.contains(method);
  }

  void method(@Nullable MethodCode method) {
    if (method != null && reached.add(method)) {
      use(method.owner.type);
      count(method);
      pending.add(method);
    }
  }

  /** Counts a method without following it. Numbered code counts where it is mentioned. */
  void count(MethodCode method) {
    if (!method.isNumbered() && !ClassCode.isNumbered(method.owner.type.getName())) {
      parts.add("code of " + method.label(), CodeDigest.ofMethod(program, method));
    }
  }
}

package tap.internal.fields;

import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;
import tap.internal.fields.Referent.Built;
import tap.internal.fields.Referent.Closure;
import tap.internal.fields.Referent.Held;
import tap.internal.fields.Referent.Input;
import tap.internal.fields.Referent.Members;
import tap.internal.fields.Referent.Output;
import tap.spi.FieldUse;
import tap.type.BoundKey;

/**
 * Follows the input of one function through the calls that it makes. An input that reaches code
 * which cannot be followed is said to escape, and all its fields are then needed.
 */
final class UseTracer {
  private static final int MAX_CALL_DEPTH = 24;
  private static final int MAX_WORK = 2_000;

  private final FieldUse result;
  private final Map<List<Object>, Referents> calls = new HashMap<>();
  private final Map<List<Object>, Referent> made = new HashMap<>();
  private final IdentityHashMap<Object, Held> held = new IdentityHashMap<>();
  private final Deque<MethodBody> running = new ArrayDeque<>();
  private int work;

  /** Whether the code has no effect but for what it writes, and reads no changing state. */
  boolean pure;

  /** All that the code writes to its context. */
  Referents written = Referents.NULL;

  /**
   * A tracer for code whose results are used in some way.
   *
   * @param checksPurity whether to follow calls that the input does not reach, too
   */
  UseTracer(FieldUse result, boolean checksPurity) {
    this.result = result;
    this.pure = checksPurity;
  }

  Referents held(@Nullable Object value) {
    if (value == null || MethodBody.isJdk(value.getClass())) {
      return Referents.UNKNOWN;
    }
    held.putIfAbsent(value, new Held(value.getClass(), value));
    return Referents.of(held.get(value));
  }

  /** Notes that a value is used in some way. */
  void use(Referents value, FieldUse use) {
    for (Referent referent : value.known()) {
      if (referent instanceof Input input) {
        input.note(use);
      } else if (referent instanceof Members members) {
        members.each.note(FieldUse.ALL);
      } else if (referent instanceof Closure closure) {
        escape(closure.captured);
      } else if (referent instanceof Built built) {
        RecordComponent[] components = built.type.getRecordComponents();
        for (int i = 0; i < components.length; i++) {
          FieldUse inner = use.field(components[i].getName());
          use(built.fields.get(i), inner == null ? FieldUse.NONE : inner);
        }
      }
    }
  }

  void escape(List<Referents> values) {
    for (Referents value : values) {
      use(value, FieldUse.ALL);
    }
  }

  Referents field(Referents holder, FieldInsnNode read, MethodBody method) {
    Referents value = holder.unknown() ? Referents.UNKNOWN : Referents.NULL;
    boolean outside = holder.unknown();
    for (Referent referent : holder.known()) {
      if (referent instanceof Input input) {
        value = value.or(Referents.of(input.read(read.name)));
      } else if (referent instanceof Built built) {
        RecordComponent[] components = built.type.getRecordComponents();
        for (int i = 0; i < components.length; i++) {
          value = components[i].getName().equals(read.name) ? value.or(built.fields.get(i)) : value;
        }
      } else {
        Object known = referent instanceof Held object ? object.value : null;
        value = value.or(known == null ? Referents.UNKNOWN : held(method.finalValue(read, known)));
        outside = true;
      }
    }
    if (outside) {
      readsState(read, method);
    }
    return value;
  }

  /** Notes that a field outside the input is read. */
  void readsState(FieldInsnNode read, MethodBody method) {
    if (pure) {
      java.lang.reflect.Field field = method.field(read);
      pure = field != null && Modifier.isFinal(field.getModifiers());
    }
  }

  Referents closure(Object site, Closure closure) {
    return made(List.of(site, closure.captured), closure);
  }

  /** The object that a constructor makes of these arguments. */
  Referents construct(CallTarget constructor, List<Referents> arguments) {
    Class<?> type = constructor.owner();
    if ((pure || Referents.anyReachesInput(arguments))
        && Constructors.onlyStores(type, constructor.descriptor())) {
      return made(List.of(type, arguments), new Built(type, arguments));
    }
    return unknown(constructor, arguments);
  }

  /** One referent for equal keys, so that a loop's analysis comes to an end. */
  private Referents made(List<Object> key, Referent referent) {
    spend();
    made.putIfAbsent(key, referent);
    return Referents.of(made.get(key));
  }

  private void spend() {
    if (++work > MAX_WORK || made.size() > MAX_WORK / 20) {
      throw new IllegalStateException("the code is too large to follow");
    }
  }

  /** What a call gives. The arguments start with any receiver. */
  Referents call(CallTarget target, List<Referents> arguments) {
    if (target.opcode() == Opcodes.NEW) {
      return construct(target, arguments);
    } else if (target.owner() == Objects.class && target.name().equals("requireNonNull")) {
      escape(arguments.subList(1, arguments.size()));
      return arguments.get(0);
    } else if (!pure && !Referents.anyReachesInput(arguments)) {
      return Referents.UNKNOWN;
    } else if (!target.isVirtual()) {
      return run(target.fixedBody(), target, arguments);
    }
    Referents value = Referents.NULL;
    for (Referent receiver : arguments.get(0).known()) {
      value = value.or(callOn(receiver, target, with(Referents.of(receiver), arguments)));
    }
    if (arguments.get(0).unknown()) {
      value = value.or(run(target.fixedBody(), target, with(Referents.UNKNOWN, arguments)));
    }
    return value;
  }

  private static List<Referents> with(Referents receiver, List<Referents> arguments) {
    return joined(List.of(receiver), arguments);
  }

  /** Some values in place of the receiver. */
  private static List<Referents> joined(List<Referents> first, List<Referents> arguments) {
    List<Referents> all = new ArrayList<>(first);
    all.addAll(arguments.subList(1, arguments.size()));
    return all;
  }

  private Referents callOn(Referent receiver, CallTarget target, List<Referents> arguments) {
    if (receiver instanceof Input input && input.type.isPlainClass()) {
      return run(target.bodyIn(input.type.javaClass()), target, arguments);
    } else if (receiver instanceof Built built) {
      return run(target.bodyIn(built.type), target, arguments);
    } else if (receiver instanceof Closure closure
        && target.names(closure.method, closure.descriptor)) {
      return call(closure.target, joined(closure.captured, arguments));
    } else if (receiver instanceof Held object) {
      return callOnHeld(object, target, arguments);
    } else if (receiver instanceof Members members) {
      return callOnMembers(members, target, arguments);
    } else if (receiver instanceof Output && target.isWrite()) {
      written = written.or(arguments.get(1));
      use(arguments.get(1), result);
      return Referents.UNKNOWN;
    }
    return unknown(target, arguments);
  }

  private Referents callOnHeld(Held object, CallTarget target, List<Referents> arguments) {
    if (object.value instanceof BoundKey<?, ?> key && target.name().equals("apply")) {
      pure = false;
      use(arguments.get(1), FieldAnalysis.INSTANCE.of(key));
      return Referents.UNKNOWN;
    }
    CallTarget lambda = object.value == null ? null : CallTarget.ofLambda(object.value, target);
    if (lambda == null) {
      return run(target.bodyIn(object.type), target, arguments);
    }
    List<Referents> captured = new ArrayList<>();
    for (Object value : lambda.captured()) {
      captured.add(held(value));
    }
    return call(lambda, joined(captured, arguments));
  }

  private Referents callOnMembers(Members members, CallTarget target, List<Referents> arguments) {
    return switch (target.name()) {
      case "iterator" -> Referents.of(members);
      case "hasNext" -> Referents.UNKNOWN;
      case "next" -> Referents.of(members.each);
      case "forEach", "forEachRemaining" ->
          call(
              CallTarget.of(CallTarget.abstractMethod(Consumer.class)),
              List.of(arguments.get(1), Referents.of(members.each)));
      default -> unknown(target, arguments);
    };
  }

  private Referents run(@Nullable MethodBody body, CallTarget target, List<Referents> arguments) {
    if (body == null || running.contains(body) || running.size() == MAX_CALL_DEPTH) {
      return unknown(target, arguments);
    }
    List<Object> key = List.of(body, arguments);
    Referents value = calls.get(key);
    if (value == null) {
      spend();
      running.push(body);
      value = new UseInterpreter(this, body, arguments).run();
      running.pop();
      calls.put(key, value);
    }
    return value;
  }

  private Referents unknown(CallTarget target, List<Referents> arguments) {
    pure = pure && target.isPureInJdk();
    for (Referents argument : arguments) {
      for (Referent referent : argument.known()) {
        // The JDK may call back a lambda, or a method of the user's object.
        pure &=
            referent instanceof Referent.Fresh
                || (referent instanceof Held held && held.value instanceof Enum);
      }
    }
    escape(arguments);
    return Referents.UNKNOWN;
  }
}

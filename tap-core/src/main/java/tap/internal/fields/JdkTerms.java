package tap.internal.fields;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import tap.internal.fields.Term.Sort;
import tap.type.Field;
import tap.type.Kind;

/** What the JDK's pure methods give for terms: a constant, a comparison, or nothing known. */
final class JdkTerms {
  private static final Set<Class<?>> IMMUTABLE =
      Set.of(
          String.class,
          Integer.class,
          Long.class,
          Double.class,
          BigDecimal.class,
          LocalDate.class,
          LocalDateTime.class,
          Instant.class,
          Duration.class,
          ZoneOffset.class,
          Set.class,
          List.class);

  private JdkTerms() {}

  /** The arguments start with any receiver. */
  static Term call(CallTarget target, List<Term> arguments) {
    boolean constants = IMMUTABLE.contains(target.owner());
    for (Term argument : arguments) {
      constants &= argument.is(Sort.CONSTANT) && isImmutable(requireNonNull(argument.constant()));
    }
    if (constants) {
      return Term.constant(evaluate(target, arguments));
    } else if (arguments.size() == 1 && arguments.get(0).is(Sort.FIELD)) {
      return ofField(target, arguments.get(0));
    }
    return arguments.size() == 2 ? ofTwo(target, arguments.get(0), arguments.get(1)) : Term.UNKNOWN;
  }

  private static boolean isImmutable(Object value) {
    return IMMUTABLE.contains(value.getClass())
        || value.getClass().getName().startsWith("java.util.ImmutableCollections$");
  }

  private static Term ofField(CallTarget target, Term value) {
    Kind kind = requireNonNull(value.field()).type().kind();
    String name = target.name();
    boolean whole = kind.isWholeNumber() && kind != Kind.BIG_INTEGER;
    boolean same =
        (name.equals("valueOf")
                && target.owner() == value.field().type().javaClass()
                && kind.isNumber())
            || (name.equals("longValue") && whole)
            || (name.equals("intValue") && whole && kind != Kind.LONG)
            || (name.equals("doubleValue") && kind == Kind.DOUBLE);
    if (same) {
      return value;
    }
    return name.equals("signum") && kind == Kind.DECIMAL
        ? Term.difference(value, Term.constant(BigDecimal.ZERO), 0)
        : Term.UNKNOWN;
  }

  private static Term ofTwo(CallTarget target, Term first, Term second) {
    Term difference = Term.difference(first, second, 0);
    Field field = difference.field();
    // As objects, doubles put NaN last and tell the two zeros apart.
    if (field == null || field.type().kind() == Kind.DOUBLE) {
      return Term.UNKNOWN;
    }
    Object constant = requireNonNull(difference.constant());
    return switch (target.name()) {
      case "compareTo", "compare" -> difference;
      case "isBefore" -> difference.test(Term.LESS);
      case "isAfter" -> difference.test(Term.GREATER);
      case "isEqual" -> difference.test(Term.EQUAL);
      case "equals" -> new Term(1, Sort.MEMBERSHIP, List.of(constant), field, 0);
      case "contains" ->
          second.is(Sort.FIELD) && constant instanceof Collection<?> values && isImmutable(values)
              ? new Term(1, Sort.MEMBERSHIP, new ArrayList<>(values), field, 0)
              : Term.UNKNOWN;
      default -> Term.UNKNOWN;
    };
  }

  /** Null if the call fails, which is then left to happen in the task. */
  private static @Nullable Object evaluate(CallTarget target, List<Term> arguments) {
    List<Object> values = new ArrayList<>();
    for (Term argument : arguments) {
      values.add(requireNonNull(argument.constant()));
    }
    try {
      Class<?>[] parameters =
          MethodType.fromMethodDescriptorString(target.descriptor(), null).parameterArray();
      if (target.name().equals("<init>")) {
        return target.owner().getConstructor(parameters).newInstance(values.toArray());
      }
      Object receiver = target.opcode() == Opcodes.INVOKESTATIC ? null : values.remove(0);
      Method method = target.owner().getMethod(target.name(), parameters);
      return method.invoke(receiver, values.toArray());
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      return null;
    }
  }
}

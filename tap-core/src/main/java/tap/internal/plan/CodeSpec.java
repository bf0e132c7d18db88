package tap.internal.plan;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.BaseMapper;
import tap.BaseReducer;
import tap.MapFunction;
import tap.internal.generics.TypeArguments;
import tap.internal.type.FunctionTypes;
import tap.spi.CallSite;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * A mapper, combiner, reducer or aggregate as it was passed to a phase: a class, an instance or a
 * lambda. Once the phase's types are known, it is checked and becomes a {@link Recipe}.
 */
public final class CodeSpec {
  private final CallSite site;
  private final Class<?> base;
  private final Class<?> type;
  private final @Nullable Object instance;
  private final Aggregate.@Nullable Finisher<?, ?, ?> finisher;

  /** {@code base} is the one of Tap's classes or interfaces that {@code code} extends. */
  public CodeSpec(Class<?> base, Object code, CallSite site) {
    this(base, code, null, site);
  }

  private CodeSpec(
      Class<?> base, Object code, Aggregate.@Nullable Finisher<?, ?, ?> finisher, CallSite site) {
    this.site = site;
    this.base = base;
    this.type = code instanceof Class<?> given ? given : code.getClass();
    this.instance = code instanceof Class<?> ? null : code;
    this.finisher = finisher;
  }

  public static CodeSpec of(
      Aggregate<?, ?, ?> aggregate, Aggregate.@Nullable Finisher<?, ?, ?> finisher, CallSite site) {
    return new CodeSpec(Aggregate.class, aggregate, finisher, site);
  }

  CallSite site() {
    return site;
  }

  /** The simple name of the code's class, or null for a lambda or an anonymous class. */
  @Nullable String className() {
    if (base == Aggregate.class) {
      String name = aggregate().describe();
      return name.isEmpty() ? null : name;
    }
    return type.isSynthetic() || type.isAnonymousClass() ? null : type.getSimpleName();
  }

  /** How messages refer to the code. */
  String label(String role) {
    String name = className();
    return name == null ? "the " + role : role + " " + name;
  }

  /** The records it takes, or null if its class does not say. */
  @Nullable Type input() {
    if (instance instanceof MapFunction<?, ?> && type.isSynthetic()) {
      Class<?> taken = FunctionTypes.parameter(instance, 0);
      return taken == Object.class ? null : taken;
    }
    return TypeArguments.argument(type, base, 0);
  }

  /** The records it gives, or null if its class does not say. */
  @Nullable Type output() {
    return finisher != null
        ? null
        : TypeArguments.argument(type, base, base == Aggregate.class ? 2 : 1);
  }

  /** Checks a mapper that writes {@code output}, and takes its snapshot. */
  Recipe<BaseMapper<?, ?>> asMapper(@Nullable RecordType<?> output, Problems problems) {
    return prepare(true, output, problems);
  }

  /** Checks a combiner or reducer that writes {@code output}, and takes its snapshot. */
  Recipe<BaseReducer<?, ?>> asReducer(@Nullable RecordType<?> output, Problems problems) {
    return prepare(false, output, problems);
  }

  /** Fits an aggregate to its input, and takes its snapshot. Gives null after a problem. */
  Grouping.@Nullable Aggregation asAggregation(@Nullable RecordType<?> input, Problems problems) {
    try {
      Aggregate<?, ?, ?> fitted =
          input == null ? aggregate() : aggregate().fittedTo(input.erased());
      RecordType<?> accumulator = fitted.accumulatorType();
      Frozen<?> snapshot =
          Snapshots.take(Aggregator.of(fitted, finisher), label("aggregate"), site, problems);
      return snapshot == null
          ? null
          : new Grouping.Aggregation(new UserCode<>(base, snapshot, null), accumulator);
    } catch (TypeException e) {
      problems.add(site, label("aggregate") + ": " + e.getMessage());
      return null;
    }
  }

  @SuppressWarnings("unchecked")
  private Aggregate<Object, ?, ?> aggregate() {
    return (Aggregate<Object, ?, ?>) Objects.requireNonNull(instance);
  }

  private <T> Recipe<T> prepare(boolean maps, @Nullable RecordType<?> output, Problems problems) {
    String label = label(maps ? "mapper" : "reducer");
    boolean takesOut = !base.isInterface() && takesOut(maps, output, label, problems);
    Frozen<Object> snapshot = null;
    if (instance != null) {
      snapshot = Snapshots.take(instance, label, site, problems);
    } else if (Modifier.isAbstract(type.getModifiers()) || !hasPlainConstructor()) {
      problems.add(
          site,
          label
              + " cannot be created. Make it a concrete, static class with a constructor that takes"
              + " no arguments, or pass an instance");
    }
    return new UserCode<>(snapshot == null ? type : base, snapshot, takesOut ? output : null);
  }

  private boolean takesOut(
      boolean maps, @Nullable RecordType<?> output, String label, Problems problems) {
    String method = maps ? "map" : "reduce";
    String withOut = method + "(in, out, context)";
    String withoutOut = method + "(in, context)";
    boolean with = overrides(method, 3);
    boolean without = overrides(method, 2);
    boolean mutable = output != null && output.isMutable();
    if (with == without) {
      problems.add(
          site,
          "%s overrides %s %s %s %s. Override %s"
              .formatted(
                  label,
                  with ? "both" : "neither",
                  withOut,
                  with ? "and" : "nor",
                  withoutOut,
                  "only " + (mutable ? withOut : withoutOut)));
    } else if (output != null && with && !mutable) {
      problems.add(
          site,
          "%s overrides %s, but %s is immutable, so there is no out to fill. Override %s"
              .formatted(label, withOut, output, withoutOut));
    } else if (without && mutable && isPlainObject(output())) {
      problems.add(
          site,
          "%s overrides %s, but %s is a mutable class. Override %s"
              .formatted(label, withoutOut, output, withOut));
    }
    return with;
  }

  /** Generic code, and code that writes collections or generic records, makes its own output. */
  private static boolean isPlainObject(@Nullable Type declared) {
    return declared instanceof Class<?> plain && !plain.isInterface() && !plain.isArray();
  }

  /** An override always leaves a method, or a bridge to it, with the erased signature. */
  private boolean overrides(String name, int parameters) {
    for (Method method : base.getDeclaredMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == parameters) {
        try {
          return type.getMethod(name, method.getParameterTypes()).getDeclaringClass() != base;
        } catch (NoSuchMethodException e) {
          return false;
        }
      }
    }
    return false;
  }

  private boolean hasPlainConstructor() {
    for (var constructor : type.getDeclaredConstructors()) {
      if (constructor.getParameterCount() == 0) {
        return true;
      }
    }
    return false;
  }
}

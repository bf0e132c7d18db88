package tap;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;
import tap.internal.declare.CodeSpec;
import tap.internal.declare.JavaTypes;
import tap.internal.declare.Problems;
import tap.internal.declare.Snapshots;
import tap.internal.plan.CallSite;
import tap.internal.plan.Frozen;
import tap.internal.plan.Operator;
import tap.internal.plan.Recipe;
import tap.type.FunctionTypes;
import tap.type.RecordType;

/** A mapper, combiner or reducer as it was passed to a phase: a class, an instance or a lambda. */
final class OperatorSpec implements CodeSpec<Recipe<Operator<?, ?>>> {
  private final CallSite site = CallSite.here();
  private final Class<?> base;
  private final Class<?> type;
  private final @Nullable Object instance;

  /** {@code base} is the one of Tap's classes or interfaces that {@code code} extends. */
  OperatorSpec(Class<?> base, Object code) {
    this.base = base;
    this.type = code instanceof Class<?> given ? given : code.getClass();
    this.instance = code instanceof Class<?> ? null : code;
  }

  @Override
  public CallSite site() {
    return site;
  }

  @Override
  public @Nullable String className() {
    return type.isSynthetic() || type.isAnonymousClass() ? null : type.getSimpleName();
  }

  @Override
  public @Nullable Type input() {
    if (instance instanceof MapFunction<?, ?> && type.isSynthetic()) {
      Class<?> taken = FunctionTypes.parameter(instance, 0);
      return taken == Object.class ? null : taken;
    }
    return JavaTypes.argument(type, base, 0);
  }

  @Override
  public @Nullable Type output() {
    return JavaTypes.argument(type, base, 1);
  }

  @Override
  public @Nullable Recipe<Operator<?, ?>> prepare(
      @Nullable RecordType<?> output, Problems problems) {
    boolean maps = base == BaseMapper.class || base == MapFunction.class;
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
    return new OperatorRecipe(
        snapshot == null ? type : base, snapshot, maps, takesOut ? output : null);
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

package tap.query;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tap.TapException;

/**
 * Runs queries, and makes taps, generators and macros. A generator is a {@link Subquery}, a {@link
 * QueryTap}, a {@code Pipe}, a {@code Relation} or a list of rows. A sink is a tap or a pipe.
 */
public final class Api {
  private Api() {}

  /**
   * Writes a generator's rows to a sink. Files that are up to date are left as they are; a {@link
   * StdoutTap} always prints.
   *
   * @throws TapException if the query is refused or fails
   */
  public static void execute(Object sink, Object generator) {
    run(null, List.of(sink), List.of(generator));
  }

  /** The same, with a name for the pipeline. */
  public static void execute(String name, Object sink, Object generator) {
    run(name, List.of(sink), List.of(generator));
  }

  /** Writes each generator to its sink in one run, which computes what they share once. */
  public static void execute(List<?> sinks, List<?> generators) {
    run(null, sinks, generators);
  }

  /** The same, with a name for the pipeline. */
  public static void execute(String name, List<?> sinks, List<?> generators) {
    run(name, sinks, generators);
  }

  private static void run(@Nullable String name, List<?> sinks, List<?> generators) {
    if (sinks.isEmpty() || sinks.size() != generators.size()) {
      throw TapException.declaration(
          "execute takes one sink for each generator, but has %d and %d"
              .formatted(sinks.size(), generators.size()));
    }
    Execution.run(
        name, sinks, checked("execute", () -> generators.stream().map(Generators::open).toList()));
  }

  /** Replaces the settings of every later {@link #execute}. They act as {@code -Dkey=value}. */
  public static void setApplicationConf(Map<?, ?> conf) {
    Map<String, String> settings = new TreeMap<>();
    conf.forEach((key, value) -> settings.put(String.valueOf(key), String.valueOf(value)));
    Execution.configure(settings);
  }

  /** Lines of text in a file, folder or glob. Rows are written with tabs between their fields. */
  public static QueryTap hfsTextline(String path) {
    return new TextLineTap(path);
  }

  /** Tab-separated text in a file, folder or glob. It needs tap-formats on the class path. */
  public static DelimitedTap hfsDelimited(String path) {
    return new DelimitedTap(path);
  }

  /** The rows of all the generators, each once. Fields go by position, with the first's names. */
  public static Subquery union(Object... generators) {
    return union(List.of(generators));
  }

  /** The rows of all the generators, each once. */
  public static Subquery union(List<?> generators) {
    return derive("union", () -> GeneratorSteps.concatenate(generators, true));
  }

  /** The rows of all the generators, with their duplicates. */
  public static Subquery combine(Object... generators) {
    return combine(List.of(generators));
  }

  /** The rows of all the generators, with their duplicates. */
  public static Subquery combine(List<?> generators) {
    return derive("combine", () -> GeneratorSteps.concatenate(generators, false));
  }

  /** The order for {@link #firstN}. Each method changes this object and returns it. */
  public static final class FirstNArgs {
    private List<?> sort = List.of();
    private boolean reverse;

    /** The order of the input. */
    public FirstNArgs() {}

    /** Orders by one of the generator's fields. */
    public FirstNArgs sort(String field) {
      return sort(List.of(field));
    }

    /** Orders by fields, as listed. */
    public FirstNArgs sort(List<?> fields) {
      sort = new ArrayList<>(fields);
      return this;
    }

    /** Whether the order is descending, in all its fields. */
    public FirstNArgs reverse(boolean descending) {
      reverse = descending;
      return this;
    }
  }

  /** The first {@code n} rows of a generator. */
  public static Subquery firstN(Object generator, int n) {
    return firstN(generator, n, new FirstNArgs());
  }

  /** The first {@code n} rows in an order, sorted, in memory proportional to {@code n}. */
  public static Subquery firstN(Object generator, int n, FirstNArgs order) {
    return derive(
        "firstN",
        () -> {
          Object named = order.sort.isEmpty() ? generator : Generators.withNamedFields(generator);
          return GeneratorSteps.firstN(Generators.open(named), n, order.sort, order.reverse);
        });
  }

  /** {@code n} rows chosen at random. The same input gives the same rows. */
  public static Subquery fixedSample(Object generator, int n) {
    return derive("fixedSample", () -> GeneratorSteps.sample(Generators.open(generator), n));
  }

  /** The number of a generator's fields. */
  public static int numOutFields(Object generator) {
    return getOutFields(generator).size();
  }

  /** The names of a generator's fields. */
  public static Fields getOutFields(Object generator) {
    return checked("getOutFields", () -> new Fields(Generators.names(generator)));
  }

  /**
   * Some of a generator's fields, by name and in this order. {@code "?doc-id"} names a field {@code
   * docId}, and a list of records has the fields of their class.
   */
  public static Subquery selectFields(Object generator, List<?> fields) {
    return derive(
        "selectFields",
        () ->
            GeneratorSteps.select(Generators.open(Generators.withNamedFields(generator)), fields));
  }

  /** A generator with new names for its fields, by position. */
  public static Subquery nameVars(Object generator, List<?> names) {
    return derive("nameVars", () -> GeneratorSteps.rename(generator, names));
  }

  /** An unused {@code !} variable, for a macro. */
  public static String genNullableVar() {
    return Variables.generate();
  }

  /** Unused {@code !} variables, for a macro. */
  public static Fields genNullableVars(int count) {
    return Variables.generate(count);
  }

  /** A lambda as an operation that can be kept, or given to a macro. */
  public static <A> ValueFunction fn(Lambda.One<A> lambda) {
    return new LambdaFunction(lambda);
  }

  /** A lambda as an operation that can be kept, or given to a macro. */
  public static <A, B> ValueFunction fn(Lambda.Two<A, B> lambda) {
    return new LambdaFunction(lambda);
  }

  /** A lambda as an operation that can be kept, or given to a macro. */
  public static <A, B, C> ValueFunction fn(Lambda.Three<A, B, C> lambda) {
    return new LambdaFunction(lambda);
  }

  /** The opposite of a filter. For a generator: the rows that it has no match for. */
  public static PredicateMacro negate(Object op) {
    return (in, out) -> Macros.negate(op, in, out);
  }

  /** Whether all of the filters hold for the same inputs. */
  public static PredicateMacro all(Object... ops) {
    return (in, out) -> Macros.all(List.of(ops), in, out);
  }

  /** Whether any of the filters holds for the same inputs. Each of them is called. */
  public static PredicateMacro any(Object... ops) {
    return (in, out) -> Macros.connect(Logic.ANY, List.of(ops), in, out);
  }

  /** Operations applied from right to left, each passing one value to the next. */
  public static PredicateMacro comp(Object... ops) {
    return (in, out) -> Macros.comp(List.of(ops), in, out);
  }

  /** Operations on the same inputs, with one output each. */
  public static PredicateMacro juxt(Object... ops) {
    return (in, out) -> Macros.juxt(List.of(ops), in, out);
  }

  /** An operation or a generator applied to each input alone, with one output each or none. */
  public static PredicateMacro each(Object op) {
    return (in, out) -> Macros.each(op, in, out);
  }

  /** An operation whose first inputs are given. */
  public static PredicateMacro partial(Object op, @Nullable Object... leading) {
    return (in, out) -> Macros.partial(op, new Fields(leading), in, out);
  }

  /** A predicate that pairs the rows of generators that have no variable in common. */
  public static Predicate crossJoin() {
    return new Predicate(Logic.SAME, new Fields(true), new Fields("_"));
  }

  private static Subquery derive(String method, Supplier<DeclaredRows> table) {
    return new Subquery(checked(method, table));
  }

  private static <T> T checked(String method, Supplier<T> declaration) {
    try {
      return declaration.get();
    } catch (IllegalArgumentException e) {
      throw TapException.declaration("Api." + method + ": " + e.getMessage());
    }
  }
}

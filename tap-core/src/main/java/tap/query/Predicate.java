package tap.query;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.spi.CallSite;

/**
 * One clause of a query: a generator, an operation, a macro or an option, with its fields.
 *
 * <p>A generator is a {@link Subquery}, a {@link QueryTap}, a {@code Pipe}, a {@code Relation} or a
 * list of rows. An operation is an {@link Operation}, a {@link ParallelAgg} or a {@link Lambda}.
 */
public final class Predicate {
  final Object subject;
  final Fields first;
  final @Nullable Fields second;
  final CallSite site;

  /**
   * A predicate with one list: the outputs of a generator, function, aggregator or buffer, or the
   * inputs of a filter, {@link ValueFunction}, macro or option.
   */
  public Predicate(Object subject, List<?> fields) {
    this(subject, fields, null, CallSite.here());
  }

  /**
   * A predicate with inputs and outputs. A generator is then a set: its one output is whether it
   * has a row that matches the inputs.
   */
  public Predicate(Object subject, List<?> inputs, List<?> outputs) {
    this(subject, inputs, outputs, CallSite.here());
  }

  /** A lambda as a filter. */
  public <A> Predicate(Lambda.One<A> filter, List<?> inputs) {
    this((Object) filter, inputs);
  }

  /** A lambda as a filter. */
  public <A, B> Predicate(Lambda.Two<A, B> filter, List<?> inputs) {
    this((Object) filter, inputs);
  }

  /** A lambda as a filter. */
  public <A, B, C> Predicate(Lambda.Three<A, B, C> filter, List<?> inputs) {
    this((Object) filter, inputs);
  }

  /** A lambda as a function. */
  public <A> Predicate(Lambda.One<A> function, List<?> inputs, List<?> outputs) {
    this((Object) function, inputs, outputs);
  }

  /** A lambda as a function. */
  public <A, B> Predicate(Lambda.Two<A, B> function, List<?> inputs, List<?> outputs) {
    this((Object) function, inputs, outputs);
  }

  /** A lambda as a function. */
  public <A, B, C> Predicate(Lambda.Three<A, B, C> function, List<?> inputs, List<?> outputs) {
    this((Object) function, inputs, outputs);
  }

  Predicate(Object subject, List<?> first, @Nullable List<?> second, CallSite site) {
    this.subject = subject;
    this.first = new Fields(first);
    this.second = second == null ? null : new Fields(second);
    this.site = site;
  }
}

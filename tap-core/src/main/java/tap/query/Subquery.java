package tap.query;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.Pipe;
import tap.TapException;
import tap.spi.CallSite;

/**
 * A query: its output variables and the predicates that bind them, in any order. It is a generator
 * for other queries, and is computed once however many of them use it.
 *
 * <p>A query that cannot run is refused with a {@link TapException}: by the constructor if that is
 * given the predicates, otherwise when the query is first used.
 */
public final class Subquery extends PredicateList<Subquery> {
  private final CallSite site = CallSite.here();
  private final Fields outputs;
  private final boolean derived;
  private @Nullable DeclaredRows table;
  private boolean compiling;

  /** A query with its predicates. */
  public Subquery(Fields outputs, Predicate... predicates) {
    this(outputs, List.of(predicates));
  }

  /** A query with its predicates. */
  public Subquery(Fields outputs, List<Predicate> predicates) {
    this.outputs = new Fields(outputs);
    this.derived = false;
    this.predicates.addAll(predicates);
    if (!predicates.isEmpty()) {
      table();
    }
  }

  /** A query whose predicates follow, each with {@code .predicate(...)}. */
  public Subquery(String... outputs) {
    this(List.of(outputs));
  }

  /** A query whose predicates follow, each with {@code .predicate(...)}. */
  public Subquery(List<String> outputs) {
    this(new Fields(outputs));
  }

  /** The result of one of {@link Api}'s methods. */
  Subquery(DeclaredRows table) {
    this.outputs = new Fields(table.names());
    this.derived = true;
    this.table = table;
  }

  /** The names of the outputs. */
  public Fields getOutputFields() {
    return new Fields(outputs);
  }

  /**
   * Makes this query the producer of a pipe, as a step of a pipeline. An output goes to the field
   * of its name ({@code ?doc-id} to {@code docId}); the others fill the remaining fields in order.
   *
   * @return the pipe
   */
  public <T> Pipe<T> writes(Pipe<T> pipe) {
    Outputs.step(table(), pipe);
    return pipe;
  }

  /**
   * Makes this query the producer of a tap, as a step of a pipeline.
   *
   * @return the pipe to give to {@code tap.produces}
   */
  public Pipe<?> writes(QueryTap sink) {
    return Outputs.step(table(), sink);
  }

  @Override
  Subquery changed() {
    if (derived) {
      predicates.clear();
      throw TapException.declaration(
          "this query is complete, and takes no predicates. Use it as a generator of another");
    }
    table = null;
    return this;
  }

  DeclaredRows table() {
    // The queries that it reads come first, from a stack of its own, as they may nest deeply.
    Deque<Subquery> waiting = new ArrayDeque<>();
    try {
      while (table == null) {
        Subquery next = waiting.isEmpty() ? this : waiting.element().firstUncompiledGenerator();
        if (next == null) {
          waiting.element().compile();
          waiting.pop().compiling = false;
        } else if (next.compiling) {
          throw new TapException(next.site + ": the query " + next.outputs + " reads itself");
        } else {
          next.compiling = true;
          waiting.push(next);
        }
      }
      return table;
    } finally {
      waiting.forEach(query -> query.compiling = false);
    }
  }

  private @Nullable Subquery firstUncompiledGenerator() {
    for (Predicate predicate : predicates) {
      if (predicate.subject instanceof Subquery query && query.table == null) {
        return query;
      }
    }
    return null;
  }

  private void compile() {
    table = QueryLowering.table(new Expansion(outputs, predicates, site));
  }
}

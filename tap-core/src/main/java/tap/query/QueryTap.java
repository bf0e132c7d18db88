package tap.query;

import java.util.List;
import tap.Pipe;

/**
 * A place that queries read from or write to. Its methods are called when a query is declared, and
 * throw {@link IllegalArgumentException} for a mistake.
 */
public interface QueryTap {
  /**
   * A pipe to read, whose records have one field, or one list element, for each variable.
   *
   * @param variables with their prefixes; {@code "_"} for an ignored field or a constant
   */
  Pipe<?> source(List<String> variables);

  /**
   * A pipe to write, which is filled as {@link Subquery#writes(Pipe)} says.
   *
   * @param variables the query's outputs, with their prefixes
   */
  Pipe<?> sink(List<String> variables);

  /** A name for each field, for {@link Api#selectFields} and the like. Empty if not known. */
  default List<String> fieldNames() {
    return List.of();
  }
}

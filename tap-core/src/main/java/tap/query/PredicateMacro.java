package tap.query;

import java.util.List;

/** Stands for other predicates, which replace it before the query is planned. */
@FunctionalInterface
public interface PredicateMacro {
  /**
   * The predicates for one use, which may be macros themselves. Name their own variables with
   * {@link Api#genNullableVar}.
   *
   * @throws IllegalArgumentException if the fields do not fit, saying why
   */
  List<Predicate> getPredicates(Fields inFields, Fields outFields);
}

package tap.query;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which fields of records a query's predicates bind. A predicate with an entry for each
 * field binds by position. One with fewer, all of them variables that name fields, binds by name.
 * Where the two readings would differ and either may be meant, the query is refused.
 */
final class FieldBindings {
  /** A predicate whose variables all name fields, with the rank of each one's field. */
  private record Use(Object generator, Goal goal, List<String> fields, List<Integer> ranks) {
    boolean isComplete() {
      return ranks.size() == fields.size();
    }

    boolean isInOrder() {
      return ranks.equals(IntStream.range(0, fields.size()).boxed().toList());
    }

    @SuppressWarnings("ReferenceEquality") // Two equal lists are still two generators.
    boolean reorders(Use other) {
      return generator == other.generator
          && !ranks.equals(other.ranks)
          && new HashSet<>(ranks).equals(new HashSet<>(other.ranks));
    }
  }

  private final List<Use> uses = new ArrayList<>();

  /**
   * The entries of a predicate, each at the position of its field.
   *
   * @param fields the names of the generator's fields, or none if it binds only by position
   */
  Fields place(Object generator, List<String> fields, Goal goal, Fields given) {
    List<Integer> ranks = new ArrayList<>();
    for (@Nullable Object entry : given) {
      int rank = Variables.isVariable(entry) ? Variables.find(String.valueOf(entry), fields) : -1;
      if (rank < 0 || ranks.contains(rank)) {
        return given;
      }
      ranks.add(rank);
    }
    if (ranks.isEmpty()) {
      return given;
    }
    Use use = new Use(generator, goal, fields, ranks);
    uses.add(use);
    if (use.isComplete()) {
      return given;
    }
    Fields placed = new Fields(Collections.nCopies(fields.size(), "_"));
    for (int i = 0; i < ranks.size(); i++) {
      placed.set(ranks.get(i), given.get(i));
    }
    return placed;
  }

  /**
   * Refuses what is ambiguous. Beside the same variables in another order, as in a test for links
   * that go both ways, a predicate can only be meant by position: by name it would add nothing.
   */
  void check() {
    for (Use use : uses) {
      boolean byPosition = uses.stream().anyMatch(use::reorders);
      if (use.isComplete() && !use.isInOrder() && !byPosition) {
        throw use.goal.mistake(
            ("its variables name the fields %s in another order, so they could bind by position or"
                    + " by name. Put them in that order, or to swap the fields give them other names")
                .formatted(use.fields));
      } else if (!use.isComplete() && byPosition) {
        throw use.goal.mistake(
            ("its variables bind by name, so another predicate that has them in another order is"
                    + " the same. To swap them, give a variable or _ for each of the fields %s")
                .formatted(use.fields));
      }
    }
  }
}

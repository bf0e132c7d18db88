package tap.query;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One field of a goal. Its text is the same in every run. */
sealed interface GoalTerm {
  /** The variables among terms, each once, in order. */
  static Set<Variable> variables(Collection<? extends GoalTerm> terms) {
    Set<Variable> variables = new LinkedHashSet<>();
    for (GoalTerm term : terms) {
      if (term instanceof Variable variable) {
        variables.add(variable);
      }
    }
    return variables;
  }

  /** Terms as a list in a message. */
  static String text(Collection<? extends GoalTerm> terms) {
    return String.join(", ", terms.stream().map(GoalTerm::toString).toList());
  }

  /**
   * A variable.
   *
   * @param name with its prefix
   * @param serial 0 if the user named it; else it tells apart those that look alike, such as each _
   */
  record Variable(String name, long serial) implements GoalTerm {
    /** Whether a row may hold null for it. */
    boolean isNullable() {
      return !name.startsWith("?");
    }

    /** Whether it makes its generator the optional side of a join. */
    boolean isOptional() {
      return name.startsWith("!!");
    }

    /** Whether it was written as an underscore. */
    boolean isIgnored() {
      return name.equals("_");
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /** A fixed value. */
  record Constant(@Nullable Object value) implements GoalTerm {
    @Override
    public String toString() {
      if (value instanceof String text) {
        return '"' + text + '"';
      }
      return value == null || value instanceof Number || value instanceof Boolean
          ? String.valueOf(value)
          : "a constant";
    }
  }
}

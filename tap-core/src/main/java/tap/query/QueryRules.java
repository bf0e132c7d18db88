package tap.query;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tap.query.Goal.Kind;
import tap.query.GoalTerm.Constant;
import tap.query.GoalTerm.Variable;

/** The mistakes that show without a plan. */
final class QueryRules {
  private QueryRules() {}

  static void check(Query query) {
    if (query.goals(Kind.GENERATOR).isEmpty()) {
      throw query.mistake("the query has no generator. Add a predicate that reads rows");
    }
    checkOptionalVariables(query);
    checkEverythingIsBound(query);
    checkAggregators(query);
  }

  private static void checkOptionalVariables(Query query) {
    Set<Variable> seen = new HashSet<>();
    boolean joins = query.goals(Kind.GENERATOR).size() > 1;
    for (Goal goal : query.goals()) {
      for (GoalTerm term : goal.outputs()) {
        if (term instanceof Variable variable && variable.isOptional()) {
          if (goal.kind() != Kind.GENERATOR) {
            throw goal.mistake(
                "only a generator can bind " + variable + ". For a nullable result use one !");
          } else if (!seen.add(variable)) {
            throw goal.mistake(variable + " is bound twice. Join on a ? or ! variable instead");
          } else if (joins && goal.outputs().stream().anyMatch(Constant.class::isInstance)) {
            throw goal.mistake(
                variable
                    + " makes this generator optional, so it cannot have a constant. Select its"
                    + " rows in a subquery");
          }
        }
      }
      for (Variable variable : goal.reads()) {
        if (goal.kind() == Kind.SET && variable.isOptional()) {
          throw goal.mistake(variable + " cannot be used in a set. Use a ? or ! variable");
        }
      }
    }
  }

  private static void checkEverythingIsBound(Query query) {
    Set<Variable> bound = new LinkedHashSet<>();
    for (Goal goal : query.goals()) {
      bound.addAll(goal.binds());
      if (goal.kind() == Kind.SET) {
        bound.addAll(goal.reads());
      }
    }
    for (Goal goal : query.goals()) {
      for (Variable input : goal.reads()) {
        if (!bound.contains(input)) {
          throw goal.mistake(
              input.isIgnored()
                  ? "_ has no value, so it cannot be an input"
                  : unbound(input, bound));
        }
      }
    }
    for (Variable output : query.outputs()) {
      if (!bound.contains(output)) {
        throw query.mistake("among the query's outputs, " + unbound(output, bound));
      }
    }
    for (Variable key : query.sort()) {
      if (!bound.contains(key)) {
        throw query.mistake("in Option.sort, " + unbound(key, bound));
      }
    }
  }

  private static String unbound(Variable variable, Set<Variable> bound) {
    List<Variable> named = bound.stream().filter(each -> each.serial() == 0).toList();
    boolean otherPrefix = named.stream().anyMatch(each -> bare(each).equals(bare(variable)));
    return "nothing binds "
        + variable
        + (otherPrefix ? " (the prefix is part of the name)" : "")
        + (named.isEmpty() ? "" : ". The query binds: " + GoalTerm.text(named));
  }

  private static String bare(Variable variable) {
    return variable.name().substring(variable.isOptional() ? 2 : 1);
  }

  private static void checkAggregators(Query query) {
    for (Goal buffer : query.goals(Kind.BUFFER)) {
      for (Goal other : query.goals()) {
        if (other.aggregates() && other.id() != buffer.id()) {
          throw buffer.mistake(
              "a buffer cannot stand beside another aggregator, here %s (%s). Move one to a subquery"
                  .formatted(other, other.origin()));
        }
      }
    }
    if (!query.sort().isEmpty() && !query.aggregates()) {
      throw query.mistake(
          "Option.sort("
              + GoalTerm.text(query.sort())
              + ") orders rows for an aggregator or a buffer, and the query has none. For the first"
              + " rows in an order, use Api.firstN");
    }
  }
}

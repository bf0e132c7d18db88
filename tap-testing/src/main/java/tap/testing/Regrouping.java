package tap.testing;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.BaseReducer;
import tap.internal.plan.Aggregator;
import tap.internal.plan.Grouping;
import tap.internal.plan.Plan;
import tap.internal.plan.Recipe;
import tap.internal.plan.Stage;
import tap.internal.plan.Step;
import tap.type.RecordType;

/**
 * Another lawful way to apply one step's combiner or aggregate, and what it means if the rows then
 * change. Test data is too small for the engine to take these ways by itself.
 */
record Regrouping(Step step, Grouping grouping, String blame) {

  static List<Regrouping> allFor(Plan plan) {
    List<Regrouping> all = new ArrayList<>();
    for (Stage stage : plan.stages()) {
      for (Step step : stage.steps()) {
        Grouping grouping = step.grouping();
        if (grouping != null) {
          combiners(step, grouping, all);
          aggregates(step, grouping, all);
        }
      }
    }
    return all;
  }

  private static void combiners(Step step, Grouping grouping, List<Regrouping> all) {
    Recipe<BaseReducer<?, ?>> combiner = grouping.combiner();
    if (combiner == null) {
      return;
    }
    String culprit = describe("combiner", combiner, step);
    Recipe<BaseReducer<?, ?>> finisher = grouping.reducer() == null ? combiner : grouping.reducer();
    for (Recombining.Way way : Recombining.Way.values()) {
      all.add(
          new Regrouping(
              step,
              with(grouping, new Recombining(combiner, finisher, grouping.type(), way), null),
              culprit + way.blame));
    }
  }

  private static void aggregates(Step step, Grouping grouping, List<Regrouping> all) {
    Grouping.Aggregation aggregation = grouping.aggregation();
    if (aggregation == null) {
      return;
    }
    String culprit = describe("aggregate", aggregation.aggregator(), step);
    for (Remerging.Way way : Remerging.Way.values()) {
      Recipe<Aggregator> remerging = new Remerging(aggregation.aggregator(), way);
      Grouping.Aggregation other =
          new Grouping.Aggregation(remerging, RecordType.listOf(grouping.type()));
      all.add(new Regrouping(step, with(grouping, grouping.reducer(), other), culprit + way.blame));
    }
  }

  private static String describe(String role, Recipe<?> recipe, Step step) {
    Object code = recipe.code().get(0);
    Class<?> type = code instanceof Class<?> given ? given : code.getClass();
    String name = type.isSynthetic() || type.isAnonymousClass() ? "" : " " + type.getSimpleName();
    return "The " + role + name + " of phase " + step.name() + " (" + step.site() + ")";
  }

  private static Grouping with(
      Grouping base,
      @Nullable Recipe<BaseReducer<?, ?>> reducer,
      Grouping.@Nullable Aggregation aggregation) {
    return new Grouping(
        base.type(), base.key(), base.order(), base.partitioning(), null, reducer, aggregation);
  }

  /** The same pipeline, planned again, with this step's grouping exchanged. */
  Plan apply(Plan plan) {
    List<Stage> stages = new ArrayList<>();
    for (Stage stage : plan.stages()) {
      stages.add(new Stage(stage.name(), stage.steps().stream().map(this::apply).toList()));
    }
    return new Plan(plan.name(), plan.mainClass(), stages, plan.targets(), plan.checks());
  }

  private Step apply(Step other) {
    if (!other.name().equals(step.name())) {
      return other;
    }
    return new Step(
        other.name(),
        other.site(),
        other.inputs(),
        grouping,
        other.outputs(),
        other.sides(),
        other.after(),
        other.parameters(),
        other.files(),
        other.version(),
        other.fusable(),
        other.shortcuts(),
        other.maxRejects(),
        other.uses());
  }
}

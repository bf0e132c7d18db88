package tap.internal.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Groups steps into stages. A fusable step absorbs the fusable step before it when the dataset
 * between them is an intermediate that nothing else needs, and the stage is left with at most one
 * certain shuffle. A step with shortcuts may need no shuffle, so it does not count as one.
 */
public final class Fusion {
  // Fused steps call each other, so a chain without end would overflow a task's stack.
  private static final int MAX_STEPS = 100;

  private Fusion() {}

  /** The stages for steps that are in dependency order, in dependency order. */
  public static List<Stage> stages(List<Step> steps, List<Dataset> targets, boolean fuse) {
    Map<Dataset, Integer> uses = new HashMap<>();
    for (Dataset target : targets) {
      uses.merge(target, 1, Integer::sum);
    }
    for (Step step : steps) {
      for (Dataset need : step.needs()) {
        uses.merge(need, 1, Integer::sum);
      }
    }
    IdentityHashMap<Step, List<Step>> trees = new IdentityHashMap<>();
    Map<Dataset, Step> absorbable = new HashMap<>();
    for (Step step : steps) {
      List<Step> tree = new ArrayList<>();
      for (Step.Input input : step.inputs()) {
        Step before = absorbable.get(input.dataset());
        List<Step> upstream = before == null ? null : trees.get(before);
        if (upstream != null
            && step.fusable()
            && upstream.size() < MAX_STEPS
            && (isPlainMap(step) || !shuffles(upstream))) {
          tree.addAll(upstream);
          trees.remove(before);
        }
      }
      tree.add(step);
      trees.put(step, tree);
      if (fuse
          && step.fusable()
          && step.outputs().size() == 1
          && step.output().location() instanceof Location.Intermediate
          && uses.getOrDefault(step.output(), 0) == 1) {
        absorbable.put(step.output(), step);
      }
    }
    List<Stage> stages = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (Step step : steps) {
      List<Step> tree = trees.get(step);
      if (tree != null) {
        String name = name(tree);
        stages.add(new Stage(names.add(name) ? name : name + " #" + stages.size(), tree));
      }
    }
    return stages;
  }

  private static boolean isPlainMap(Step step) {
    return step.grouping() == null && step.shortcuts().isEmpty() && step.inputs().size() == 1;
  }

  private static boolean shuffles(List<Step> tree) {
    for (Step step : tree) {
      if (step.grouping() != null && step.shortcuts().isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private static String name(List<Step> tree) {
    Set<String> names = new LinkedHashSet<>();
    for (Step step : tree) {
      boolean onlyCopies = isPlainMap(step) && step.inputs().get(0).mapper() == null;
      if (!step.name().startsWith("(") && (!onlyCopies || names.isEmpty())) {
        names.add(step.name());
      }
    }
    return names.isEmpty() ? tree.get(0).name() : String.join(" > ", names);
  }
}

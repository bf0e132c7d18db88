package tap.internal.plan;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tap.spi.FieldUse;

/**
 * A pipeline ready to be resolved and run.
 *
 * @param stages each after the stages whose outputs it reads
 * @param targets what the run is for: outputs, or any dataset that is about to be read
 * @param checks datasets whose stages must succeed before any output is published
 */
public record Plan(
    String name,
    Class<?> mainClass,
    List<Stage> stages,
    List<Dataset> targets,
    List<Dataset> checks) {
  /** The stage that writes a dataset; empty for a plain input. */
  public Optional<Stage> producer(Dataset dataset) {
    for (Stage stage : stages) {
      if (stage.outputs().contains(dataset)) {
        return Optional.of(stage);
      }
    }
    return Optional.empty();
  }

  /**
   * The part of this plan that makes the main output of a phase, or of one of its fused steps. That
   * dataset is its only target.
   *
   * @throws UsageException if no phase or step has the name
   */
  public Plan upTo(String phase) {
    for (Stage stage : stages) {
      for (Step step : stage.steps()) {
        boolean last = step.output().equals(stage.last().output());
        if (step.name().equals(phase) || (last && stage.name().equals(phase))) {
          List<Stage> all = new ArrayList<>(stages);
          all.replaceAll(each -> each.withOutputUse(FieldUse.ALL));
          if (!last) {
            all.add(stages.indexOf(stage), stage.upTo(step));
          }
          List<Dataset> shown = List.of(step.output());
          Plan unchecked = new Plan(name, mainClass, all, shown, List.of()).only(shown);
          return unchecked.publishes()
              ? new Plan(name, mainClass, all, shown, checks).only(shown)
              : unchecked;
        }
      }
    }
    throw new UsageException(
        "There is no phase "
            + phase
            + " to show. The phases: "
            + String.join(", ", stages.stream().map(Stage::name).toList()));
  }

  private boolean publishes() {
    return stages.stream()
        .flatMap(stage -> stage.outputs().stream())
        .anyMatch(output -> !(output.location() instanceof Location.Intermediate));
  }

  /** The part of this plan that some of its datasets need, with the checks. */
  public Plan only(Collection<Dataset> wanted) {
    Set<Dataset> needed = new HashSet<>(wanted);
    needed.addAll(checks);
    for (Dataset dataset : wanted) {
      needed.addAll(dataset.after());
    }
    List<Stage> kept = new ArrayList<>();
    for (int i = stages.size() - 1; i >= 0; i--) {
      if (!Collections.disjoint(needed, stages.get(i).outputs())) {
        kept.add(stages.get(i));
        needed.addAll(stages.get(i).inputs());
      }
    }
    Collections.reverse(kept);
    List<Dataset> left = new ArrayList<>(targets);
    left.retainAll(new HashSet<>(wanted));
    return kept.size() == stages.size() ? this : new Plan(name, mainClass, kept, left, checks);
  }
}

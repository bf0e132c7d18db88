package tap.internal.plan;

import java.util.List;
import java.util.Optional;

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
}

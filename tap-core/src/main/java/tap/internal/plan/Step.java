package tap.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.BaseMapper;
import tap.spi.CallSite;
import tap.spi.FieldUse;

/**
 * One declared phase, checked.
 *
 * @param outputs the main output, then the further ones
 * @param sides side inputs
 * @param after datasets that must be built first although the step does not read them
 * @param files paths that the step's code opens itself
 * @param shortcuts cheaper plans for the same rows, in order of preference
 * @param maxRejects not negative for a step that writes its input's bad records, and nothing else
 * @param uses which fields of its inputs it looks at, if its library has said so
 */
public record Step(
    String name,
    CallSite site,
    List<Input> inputs,
    @Nullable Grouping grouping,
    List<Dataset> outputs,
    List<Dataset> sides,
    List<Dataset> after,
    Map<String, String> parameters,
    List<String> files,
    @Nullable String version,
    boolean fusable,
    List<Shortcut> shortcuts,
    long maxRejects,
    FieldUse.@Nullable Declaration uses) {

  /** A main input. Without a mapper its records pass unchanged. */
  public record Input(Dataset dataset, @Nullable Recipe<BaseMapper<?, ?>> mapper) {}

  /**
   * A map-only step that takes its owner's place when {@code small} has at most so many bytes.
   *
   * @param preparations steps that run only for this one, in dependency order
   */
  public record Shortcut(Dataset small, long maxBytes, List<Step> preparations, Step step) {
    /** The preparations, then the step. */
    public List<Step> steps() {
      List<Step> steps = new ArrayList<>(preparations);
      steps.add(step);
      return steps;
    }
  }

  public Dataset output() {
    return outputs.get(0);
  }

  /** Every dataset that must exist before this step runs, once for each use. */
  public List<Dataset> needs() {
    List<Dataset> needs = new ArrayList<>();
    for (Input input : inputs) {
      needs.add(input.dataset());
    }
    needs.addAll(sides);
    needs.addAll(after);
    return needs;
  }
}

package tap.internal.exec.lowering;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.Split;
import tap.internal.exec.Job;
import tap.internal.exec.Keeping;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;
import tap.internal.plan.Stage;
import tap.internal.plan.Step;

/** Gathers all that the jobs of a stage depend on, apart from the files that they map. */
final class ReuseKeys {
  private final Stage stage;
  private final @Nullable Keeping keeping;
  private final StringBuilder facts = new StringBuilder();

  private boolean known;

  ReuseKeys(Stage stage, @Nullable Keeping keeping) {
    this.stage = stage;
    this.keeping = keeping;
    known = keeping != null;
  }

  /** Notes the content of a side input, on which every row may depend. */
  void readsSide(List<Split<?>> splits) {
    for (Split<?> split : splits) {
      known &= split.contentVersion().isPresent();
      facts.append(split.contentVersion().orElse("")).append(' ');
    }
    facts.append('\n');
  }

  /** Notes the plan that was chosen for a step. */
  void chose(Step step, Step plan) {
    facts.append(rank(step, stage.steps())).append(" as ");
    facts.append(rank(plan, step.shortcuts().stream().map(Step.Shortcut::step).toList()));

    facts.append('\n');
  }

  /** By identity, since a record's generated equals would add 35 ms to a run. */
  @SuppressWarnings("ReferenceEquality")
  private static int rank(@Nullable Step step, List<Step> steps) {
    int rank = steps.size() - 1;
    while (rank >= 0 && steps.get(rank) != step) {
      rank--;
    }
    return rank;
  }

  /** The key of the job that writes a dataset, or null if its work cannot be trusted again. */
  Job.@Nullable Reuse of(Dataset written, boolean keepsParts, long splitBytes) {
    if (keeping == null || !known) {
      return null;
    }
    StringBuilder key = new StringBuilder(keeping.definition()).append('\n').append(facts);
    int rank = rank(stage.producer(written), stage.steps());
    key.append(rank).append(' ').append(splitBytes);
    for (Dataset output : stage.outputs()) {
      // A kept part is linked into the output; an edit to one output must not reach another.
      if (keepsParts && output.location() instanceof Location.Files) {
        key.append('\n').append(output.name());
      }
    }
    return new Job.Reuse(stage.name() + " " + rank, key.toString());
  }
}

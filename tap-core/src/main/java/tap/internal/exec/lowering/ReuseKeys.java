package tap.internal.exec.lowering;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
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

  /** Notes the plan that was chosen for a step, and the content of that plan's side inputs. */
  void chose(Step step, Step plan) {
    facts.append(rank(step, stage.steps())).append(" as ");
    facts.append(rank(plan, step.shortcuts().stream().map(Step.Shortcut::step).toList()));
    plan.sides().forEach(this::noteContent);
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

  private void noteContent(Dataset dataset) {
    Step producer = stage.producer(dataset);
    Keeping.Versions versions = keeping == null ? null : keeping.inputs().get(dataset);
    if (producer != null) {
      producer.needs().forEach(this::noteContent);
    } else if (versions != null) {
      facts.append(' ').append(versions.whole());
    } else {
      known = false;
    }
  }

  /** The version of each file of a dataset, or null for a file that has none. */
  Function<String, @Nullable String> files(Dataset dataset) {
    Keeping.Versions versions = keeping == null ? null : keeping.inputs().get(dataset);
    return versions == null ? path -> null : versions::ofFile;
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

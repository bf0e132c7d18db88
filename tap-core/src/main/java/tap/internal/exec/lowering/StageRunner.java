package tap.internal.exec.lowering;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import tap.format.FormatException;
import tap.format.Pushdown;
import tap.format.Source;
import tap.format.Split;
import tap.internal.exec.Engine;
import tap.internal.exec.Job;
import tap.internal.exec.Keeping;
import tap.internal.exec.Progress;
import tap.internal.exec.StageResult;
import tap.internal.exec.StageWorkspace;
import tap.internal.exec.TaskFailure;
import tap.internal.exec.task.Rejecting;
import tap.internal.exec.task.SizeSampler;
import tap.internal.files.BlockFormat;
import tap.internal.files.FileSource;
import tap.internal.files.InputListing;
import tap.internal.files.PartFiles;
import tap.internal.plan.Dataset;
import tap.internal.plan.FieldNeeds;
import tap.internal.plan.Grouping;
import tap.internal.plan.Location;
import tap.internal.plan.Stage;
import tap.internal.plan.Step;
import tap.internal.storage.BlockDigest;
import tap.internal.storage.PathNames;
import tap.spi.FieldUse;
import tap.spi.FileEntry;

/**
 * Runs one stage. It is usually one job. A further job is run only to measure or to index a dataset
 * inside the stage, or to end one shuffle before another begins.
 */
public final class StageRunner {
  private final Stage stage;
  private final Map<Dataset, ? extends Source<?>> inputs;
  private final Engine engine;
  private final StageWorkspace workspace;
  private final Progress progress;
  private final Jobs jobs;
  private final ReuseKeys reuseKeys;
  private final FieldNeeds needs;
  private final Map<Dataset, Flow> flows = new HashMap<>();
  private final InputCount inputCount = new InputCount();
  private final Explanation explanation = new Explanation();
  private StageResult result = StageResult.NONE;
  private int innerFolders;

  private StageRunner(
      Stage stage,
      Map<Dataset, ? extends Source<?>> inputs,
      Engine engine,
      StageWorkspace workspace,
      Progress progress) {
    this.stage = stage;
    this.inputs = inputs;
    this.engine = engine;
    this.workspace = workspace;
    this.progress = progress;
    jobs = new Jobs(workspace);
    needs = new FieldNeeds(stage);
    reuseKeys = new ReuseKeys(stage, workspace.keeping());
  }

  /**
   * Writes at least one part of each output. Returns, or throws, only when all tasks have stopped.
   *
   * @param inputs a source for each of the stage's inputs
   * @param outputs an empty folder for each of its outputs
   * @throws TaskFailure if a task failed
   */
  public static StageResult run(
      Stage stage,
      Map<Dataset, ? extends Source<?>> inputs,
      Map<Dataset, ? extends PartFiles<?>> outputs,
      Engine engine,
      StageWorkspace workspace,
      Progress progress)
      throws IOException, InterruptedException {
    return new StageRunner(stage, inputs, engine, workspace, progress).write(outputs);
  }

  private StageResult write(Map<Dataset, ? extends PartFiles<?>> outputs)
      throws IOException, InterruptedException {
    Step last = stage.last();
    List<Job.Outlet> further = new ArrayList<>();
    for (Dataset output : last.outputs().subList(1, last.outputs().size())) {
      further.add(new Job.Outlet(output.pipes(), Objects.requireNonNull(outputs.get(output))));
    }
    PartFiles<?> main = Objects.requireNonNull(outputs.get(last.output()));
    StageResult own = runJob(last.output(), last.maxRejects(), main, further, progress);
    long rejected = own.counters().getOrDefault(Rejecting.COUNTER, 0L);
    if (last.maxRejects() >= 0 && rejected > last.maxRejects()) {
      String input = last.inputs().get(0).dataset().name();
      throw new TaskFailure(
          stage.name(), "", new FormatException(input, "", Rejecting.tooMany(last.maxRejects())));
    }
    for (PartFiles<?> output : outputs.values()) {
      output.ensureNotEmpty();
    }
    return result.withRecords(inputCount.total(), own.recordsOut()).withPlan(explanation.lines());
  }

  private StageResult runJob(
      Dataset written,
      long maxRejects,
      PartFiles<?> parts,
      List<Job.Outlet> further,
      Progress watcher)
      throws IOException, InterruptedException {
    Flow flow = needed(written);
    Job.Reuse key = reuseKeys.of(written, flow.tail() == null, jobs.splitBytes());
    Job job = jobs.make(stage.name(), flow, maxRejects, parts, further, key);
    StageResult own = engine.run(job, workspace, watcher);
    inputCount.add(flow, job, own);
    explanation.ran(written, needs.of(written), flow, job, own);
    result = result.plus(own);
    return own;
  }

  private Flow flow(Dataset dataset) throws IOException, InterruptedException {
    Flow flow = flows.get(dataset);
    if (flow == null) {
      Step producer = stage.producer(dataset);
      if (producer == null) {
        flow = read(Objects.requireNonNull(inputs.get(dataset)), dataset);
      } else {
        Step plan = choose(producer);
        flow = lower(plan, producer);
        reuseKeys.chose(producer, plan);
      }
      flows.put(dataset, flow);
    }
    return flow;
  }

  @SuppressWarnings("unchecked")
  private Flow read(Source<?> source, Dataset dataset) throws IOException {
    List<Split<Object>> splits =
        ((Source<Object>) source).splits(dataset.type().erased(), jobs.splitBytes());

    return Flow.of(
        new Flow.Stored(
            dataset.name(),
            List.copyOf(splits),
            dataset.type(),
            needs.of(dataset),
            dataset.skipsBadRecords(),
            changes(dataset, splits)));
  }

  private Flow.Changes changes(Dataset dataset, List<Split<Object>> splits) {
    Keeping keeping = workspace.keeping();
    if (keeping == null
        || !stage.inputs().contains(dataset)
        || keeping.shuffled().contains(dataset)) {
      return Flow.Changes.ALWAYS;
    }
    if (dataset.location() instanceof Location.External) {
      long versions = splits.stream().map(Split::contentVersion).distinct().count();
      return versions > 1 ? Flow.Changes.BY_SPLIT : Flow.Changes.AS_A_WHOLE;
    }
    boolean whole =
        dataset.location() instanceof Location.Values
            || splits.stream().allMatch(split -> split.path().equals(dataset.name()));
    return whole ? Flow.Changes.AS_A_WHOLE : Flow.Changes.BY_FILE;
  }

  /** The step or its shortcut. */
  private Step choose(Step step) throws IOException, InterruptedException {
    if (step.shortcuts().isEmpty()) {
      return step;
    }
    Step.Shortcut shortcut = new ShortcutChoice(new Sizes()).choose(step);
    explanation.chose(step, shortcut, shortcut == null ? 0 : flow(shortcut.small()).bytes());
    if (shortcut == null) {
      return step;
    }
    storeShared(shortcut);
    return shortcut.step();
  }

  private final class Sizes implements ShortcutChoice.Datasets {
    @Override
    public Flow flow(Dataset dataset) throws IOException, InterruptedException {
      return StageRunner.this.flow(dataset);
    }

    @Override
    public Flow stored(Dataset dataset) throws IOException, InterruptedException {
      return StageRunner.this.stored(dataset);
    }

    @Override
    public long estimate(Dataset dataset, long most) throws IOException, InterruptedException {
      Job job = jobs.make(stage.name(), needed(dataset), -1, innerParts(dataset), List.of(), null);
      return SizeSampler.estimate(job, most, workspace.scratch());
    }
  }

  /** The records of a dataset, with only the fields that the stage needs. */
  private Flow needed(Dataset dataset) throws IOException, InterruptedException {
    return Blanking.apply(flow(dataset), stage.name(), dataset.type(), needs.of(dataset));
  }

  /** Stores what several steps of a shortcut read, so that it is computed once. */
  private void storeShared(Step.Shortcut shortcut) throws IOException, InterruptedException {
    List<Dataset> read = new ArrayList<>();
    for (Step step : shortcut.steps()) {
      step.inputs().forEach(input -> read.add(input.dataset()));
      read.addAll(step.sides());
    }
    for (Dataset dataset : read) {
      if (read.indexOf(dataset) != read.lastIndexOf(dataset)) {
        stored(dataset);
      }
    }
  }

  /** The flow of a step, which is {@code owner} or one of its shortcuts. */
  private Flow lower(Step step, Step owner) throws IOException, InterruptedException {
    List<Job.Side> sides = new ArrayList<>();
    for (Dataset side : step.sides()) {
      Flow.Stored source = stored(side).scans().get(0).source();
      reuseKeys.readsSide(source.splits());
      Pushdown fields = Pushdowns.ofFields(side.type(), source.use());
      sides.add(
          new Job.Side(
              side.pipes(), side.type(), source.splits(), source.skipsBadRecords(), fields));
    }
    Job.Scope scope = new Job.Scope(step.name(), step.parameters(), sides);
    Grouping grouping = step.grouping();
    Dataset output = step.output();
    boolean shufflesAll = grouping != null && !grouping.combines();
    boolean alone = grouping == null && step.inputs().size() == 1;
    List<Flow.Scan> scans = new ArrayList<>();
    for (Step.Input input : step.inputs()) {
      Flow flow = flow(input.dataset());
      if (flow.tail() != null && !alone) {
        flow = stored(input.dataset());
      }
      FieldUse use = needs.of(owner, input.dataset());
      flow = flow.needing(use);
      if (shufflesAll && !flow.isStored() && (input.mapper() == null || step.uses() != null)) {
        flow = Blanking.apply(flow, step.name(), input.dataset().type(), use);
      }
      if (input.mapper() != null) {
        flow =
            flow.then(
                grouping == null
                    ? new Job.Mapping(scope, input.mapper(), output.type(), output.pipes())
                    : new Job.Mapping(scope, input.mapper(), grouping.type(), Set.of()));
        if (grouping != null && shufflesAll) {
          flow = Blanking.apply(flow, step.name(), grouping.type(), needs.ofShuffle(step));
        }
      }
      if (alone) {
        return flow;
      }
      scans.addAll(flow.scans());
    }
    return new Flow(
        scans,
        grouping == null
            ? null
            : new Flow.Tail(scope, grouping, output.type(), output.pipes(), List.of()));
  }

  /** The dataset as stored records, for which a job is run if need be. */
  private Flow stored(Dataset dataset) throws IOException, InterruptedException {
    Flow flow = flow(dataset);
    if (flow.isStored()) {
      return flow;
    }
    PartFiles<?> parts = innerParts(dataset);
    String folder = parts.folder();
    StageResult inner = runJob(dataset, -1, parts, List.of(), (done, bytes) -> {});
    parts.ensureNotEmpty();
    InputListing listing = InputListing.list(workspace.storages().of(folder), folder, false);
    Map<String, String> versions = new HashMap<>();
    for (FileEntry file : workspace.keeping() == null ? List.<FileEntry>of() : listing.files()) {
      versions.put(file.path(), BlockDigest.of(workspace.storages().of(folder), file));
    }
    Flow written =
        read(
            new FileSource<>(listing, parts.choice().format(), workspace.storages(), versions),
            dataset);
    inputCount.leaveOut(written.scans().get(0).source(), inner.recordsOut());
    flows.put(dataset, written);
    return written;
  }

  private PartFiles<?> innerParts(Dataset dataset) {
    String folder = PathNames.child(workspace.shared(), "inner-" + innerFolders++);
    return new PartFiles<>(workspace.storages(), folder, dataset.type(), BlockFormat.PARTS, null);
  }
}

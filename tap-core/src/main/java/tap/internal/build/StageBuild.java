package tap.internal.build;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import tap.internal.build.PhaseResult.Status;
import tap.internal.build.manifest.Build;
import tap.internal.build.manifest.InputState;
import tap.internal.build.manifest.Manifest;
import tap.internal.build.manifest.Tally;
import tap.internal.build.resolve.Definition;
import tap.internal.build.resolve.Reason;
import tap.internal.commit.Inspection;
import tap.internal.commit.Publisher;
import tap.internal.commit.Recovery;
import tap.internal.commit.Staging;
import tap.internal.exec.Keeping;
import tap.internal.exec.StageResult;
import tap.internal.exec.Workspace;
import tap.internal.exec.lowering.StageRunner;
import tap.internal.files.PartFiles;
import tap.internal.fingerprint.StageStatics;
import tap.internal.fingerprint.StaticValue;
import tap.internal.plan.Dataset;
import tap.internal.plan.Stage;
import tap.spi.LostLockException;

/**
 * Builds one stale stage: runs it into staging, publishes its outputs and writes its sinks. It is
 * set up on the scheduler's thread, from which it takes all it needs, and then runs on its own.
 */
final class StageBuild {
  private final RunContext context;
  private final Node node;
  private final Stage stage;
  private final Reason reason;
  private final String id = newId();
  private final @Nullable StageInputs inputs;
  private final List<StagedOutput> outputs = new ArrayList<>();
  private final List<List<Build>> lineages = new ArrayList<>();
  private final @Nullable Keeping keeping;
  private final Delivery delivery;
  private final boolean partsMatter;
  private List<Manifest> published = List.of();
  private Tally tally = Tally.NONE;
  private StageResult counted = StageResult.NONE;
  private boolean unchanged;
  private boolean cancelled;
  private boolean publishing;

  StageBuild(Pipeline pipeline, Node node) throws IOException {
    this.context = pipeline.context();
    this.node = node;
    this.stage = node.stage;
    this.reason = node.reason;
    this.inputs = node.deliversOnly ? null : new StageInputs(pipeline, node);
    this.keeping = node.deliversOnly ? null : KeptWork.of(pipeline, node);
    this.delivery = new Delivery(context, stage, node.places, node.isRebuild || node.deliversOnly);
    this.partsMatter = pipeline.partsMatter(node);
    for (Dataset output : node.deliversOnly ? List.<Dataset>of() : stage.outputs()) {
      outputs.add(new StagedOutput(context, output, node.places.get(node.indexOf(output)), id));
      lineages.add(pipeline.lineage(node, output));
    }
  }

  /** Returns a name that no other build or run has. */
  static String newId() {
    long process = ProcessHandle.current().pid() << 40;
    return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong() ^ process);
  }

  Node node() {
    return node;
  }

  Instant now() {
    return context.settings().clock().instant();
  }

  void run() throws IOException, InterruptedException {
    if (inputs == null) {
      tally = delivery.deliver(node.inspections, node.build == null ? tally : node.build.tally());
      return;
    }
    List<Manifest> manifests;
    try {
      manifests = stage(inputs);
      context.locks().check(node.places);
      beginPublishing();
    } catch (Throwable failure) {
      abandon();
      if (!Thread.currentThread().isInterrupted() && !(failure instanceof InterruptedException)) {
        checkLocksAfter(failure);
      }
      throw failure;
    }
    publish(manifests);
    tally = delivery.deliver(inspections(), tally);
  }

  /** A run that takes over an expired lease clears this one's staging, which then fails oddly. */
  private void checkLocksAfter(Throwable failure) throws LostLockException {
    try {
      context.locks().check(node.places);
    } catch (LostLockException lost) {
      lost.addSuppressed(failure);
      throw lost;
    } catch (IOException unreachable) {
      failure.addSuppressed(unreachable);
    }
  }

  private List<Manifest> stage(StageInputs read) throws IOException, InterruptedException {
    StageStatics statics = node.definition.code().state();
    try {
      String obstacle = statics.enter();
      if (obstacle != null) {
        throw new IOException(obstacle);
      }
      counted = execute(read);
    } finally {
      statics.leave();
    }
    List<InputState> states = read.finish();
    List<String> contents = new ArrayList<>();
    long bytesOut = 0;
    unchanged = true;
    for (StagedOutput output : outputs) {
      output.finish(
          outputs.size() == 1 ? OptionalLong.of(counted.recordsOut()) : OptionalLong.empty(),
          partsMatter);
      contents.add(output.content());
      bytesOut += output.bytes();
      unchanged &= output.isUnchanged();
    }

    tally =
        new Tally(
            counted.counters(), counted.recordsIn(), counted.recordsOut(), read.bytes(), bytesOut);
    Definition definition = node.definition;
    Build build =
        new Build(
            id,
            stage.name(),
            now().toEpochMilli(),
            definition.code().digest(),
            definition.code().parts(),
            definition.declaration(),
            definition.settingsNamed(counted.settingsRead()),
            states,
            contents,
            tally);
    List<Manifest> manifests = new ArrayList<>();
    for (int i = 0; i < outputs.size(); i++) {
      manifests.add(outputs.get(i).manifest(build, i, lineages.get(i)));
    }
    return manifests;
  }

  private StageResult execute(StageInputs read) throws IOException, InterruptedException {
    Map<Dataset, PartFiles<?>> parts = new HashMap<>();
    for (StagedOutput output : outputs) {
      parts.put(output.dataset(), output.parts());
    }
    Map<Field, @Nullable Object> statics = new LinkedHashMap<>();
    for (StaticValue value : node.definition.code().statics()) {
      statics.put(value.field(), value.current());
    }
    Settings settings = context.settings();
    Path scratch = context.scratch().newFolder();
    Workspace workspace =
        new Workspace(
            scratch,
            outputs.get(0).staging().between(),
            settings.storages(),
            settings.properties(),
            settings.splitBytes(),
            statics,
            stage.files(),
            keeping);
    try {
      return StageRunner.run(
          stage,
          read.sources(),
          parts,
          context.engines().get(),
          workspace,
          (fraction, bytes) -> context.events().progress(stage.name(), fraction, bytes));
    } catch (IOException | RuntimeException failure) {
      // Whatever went wrong, it may have been a symptom of this.
      read.checkNotReplaced();
      throw failure;
    } finally {
      context.scratch().delete(scratch);
    }
  }

  private void publish(List<Manifest> manifests) throws IOException {
    List<Staging> stagings = new ArrayList<>();
    for (StagedOutput output : outputs) {
      stagings.add(output.staging());
    }
    try {
      published = Publisher.publish(stagings, manifests, context.events());
    } catch (IOException | RuntimeException failure) {
      try {
        context.locks().check(node.places);
        Recovery.recover(node.places, context.events());
      } catch (IOException | RuntimeException leftToTheNextRun) {
        failure.addSuppressed(leftToTheNextRun);
      }
      throw failure;
    } finally {
      endPublishing();
    }
  }

  private synchronized void beginPublishing() throws InterruptedException {
    if (cancelled) {
      throw new InterruptedException();
    }
    publishing = true;
  }

  private synchronized void endPublishing() {
    publishing = false;
    if (cancelled) {
      Thread.currentThread().interrupt();
    }
  }

  synchronized boolean isPublishing() {
    return publishing;
  }

  /**
   * Interrupts the thread that runs this build, or has it interrupt itself once it has published.
   */
  synchronized void cancel(Thread thread) {
    cancelled = true;
    if (!publishing) {
      thread.interrupt();
    }
  }

  /** Deletes what was staged. What cannot be deleted now, the next run deletes. */
  void abandon() {
    boolean interrupted = Thread.interrupted();
    for (StagedOutput output : outputs) {
      try {
        output.staging().discard();
      } catch (IOException | UncheckedIOException e) {
        context.events().notice("Could not remove the unfinished files of " + stage + ": " + e);
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private List<Inspection> inspections() {
    List<Inspection> inspections = new ArrayList<>();
    for (Manifest manifest : published) {
      inspections.add(Inspection.intact(manifest));
    }
    return inspections;
  }

  /** Tells the node what its outputs now hold. */
  void applyTo(Node built) {
    if (!published.isEmpty()) {
      built.build = published.get(0).build();
      built.inspections = inspections();
    }
  }

  PhaseResult result(Instant started, Duration elapsed, @Nullable Throwable failure) {
    return new PhaseResult(
        stage.name(),
        failure == null ? Status.RAN : Status.FAILED,
        reason,
        tally,
        counted.heaviestKeys(),
        counted.filesRead(),
        counted.filesReused(),
        started,
        elapsed,
        failure == null && unchanged && !delivery.hasWritten(),
        failure);
  }
}

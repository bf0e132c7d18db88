package tap.internal.build;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.internal.build.PhaseResult.Status;
import tap.internal.build.manifest.Build;
import tap.internal.build.manifest.InputState;
import tap.internal.build.manifest.Manifest;
import tap.internal.build.manifest.Tally;
import tap.internal.build.resolve.Definition;
import tap.internal.build.resolve.Reason;
import tap.internal.build.sink.Delivery;
import tap.internal.commit.Committer;
import tap.internal.commit.Inspection;
import tap.internal.commit.OutputLocation;
import tap.internal.commit.Staging;
import tap.internal.exec.Keeping;
import tap.internal.exec.StageResult;
import tap.internal.files.PartFiles;
import tap.internal.fingerprint.analysis.StaticGuard;
import tap.internal.plan.Dataset;
import tap.internal.plan.ImplicitSetting;
import tap.internal.plan.Stage;
import tap.internal.storage.Storages;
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
  private final String id = Build.newId();
  private final @Nullable StageInputs inputs;
  private final List<StagedOutput> outputs = new ArrayList<>();
  private final List<List<Build>> lineages = new ArrayList<>();
  private final @Nullable Keeping keeping;
  private final boolean onlyIfLacking;
  private final Ancestry ancestry;
  private final Instant started;
  private final boolean partsMatter;
  private List<OutputLocation> places;
  private List<Inspection> inspections;
  private List<Manifest> manifests = List.of();
  private Duration elapsed = Duration.ZERO;
  private Tally tally = Tally.NONE;
  private StageResult counted = StageResult.NONE;
  private boolean unchanged;
  private boolean cancelled;
  private boolean publishing;

  StageBuild(BuildGraph graph, Node node) throws IOException {
    this.context = graph.context();
    this.node = node;
    this.stage = node.stage;
    this.reason = node.reason;
    this.inputs = node.deliversOnly ? null : new StageInputs(graph, node);
    this.keeping = node.deliversOnly ? null : KeptWork.of(graph, node);
    this.onlyIfLacking = node.isRebuild || node.deliversOnly;
    this.ancestry =
        PeriodChoice.isOpen(context.settings(), stage, node.places)
            ? Ancestry.of(graph, node)
            : Ancestry.NONE;
    this.started = context.settings().clock().instant();
    this.places = node.places;
    this.inspections = node.inspections;
    if (node.deliversOnly && node.build != null) {
      tally = node.build.tally();
    }
    this.partsMatter = graph.lineage().partsMatter(node);
    for (Dataset output : node.deliversOnly ? List.<Dataset>of() : stage.outputs()) {
      outputs.add(new StagedOutput(context, output, node.places.get(node.indexOf(output)), id));
      lineages.add(graph.lineage().of(node, output));
    }
  }

  Node node() {
    return node;
  }

  /** Runs the stage into staging, unless that has been done. */
  void prepare() throws IOException, InterruptedException {
    if (inputs != null && manifests.isEmpty()) {
      try {
        manifests = stage(inputs);
        inspections = intact(manifests);
      } catch (Throwable failure) {
        giveUp(failure);
        throw failure;
      }
    }
  }

  /** Commits the staged outputs, and then writes the sinks. */
  void publish() throws IOException, InterruptedException {
    if (inputs != null) {
      try {
        context.locks().check(places);
        beginPublishing();
      } catch (Throwable failure) {
        giveUp(failure);
        throw failure;
      }
      commit();
    }
    Delivery delivery =
        new Delivery(
            context.sinks(),
            stage,
            new SinkHost(context, stage, places, inspections),
            onlyIfLacking);
    tally = delivery.deliver(inspections, tally);
    unchanged &= !delivery.hasWritten();
  }

  private void giveUp(Throwable failure) throws LostLockException {
    abandon();
    if (!Thread.currentThread().isInterrupted() && !(failure instanceof InterruptedException)) {
      checkLocksAfter(failure);
    }
  }

  /** Returns storages in which the staged outputs are in place. */
  Storages preview(Storages storages) throws IOException {
    Storages view = storages;
    for (StagedOutput output : outputs) {
      view = output.staging().preview(view);
    }
    return view;
  }

  /** A run that takes over an expired lease clears this one's staging, which then fails oddly. */
  private void checkLocksAfter(Throwable failure) throws LostLockException {
    try {
      context.locks().check(places);
    } catch (LostLockException lost) {
      lost.addSuppressed(failure);
      throw lost;
    } catch (IOException unreachable) {
      failure.addSuppressed(unreachable);
    }
  }

  private List<Manifest> stage(StageInputs read) throws IOException, InterruptedException {
    StaticGuard statics =
        context.digests().guard(node.definition, read.sideVersions(), context.settings().period());
    boolean hasVersion = stage.version() != null;
    try {
      counted = execute(read, statics.doubt(hasVersion).isEmpty() ? keeping : null);
    } finally {
      statics.close();
    }
    List<InputState> states = read.finish();
    Set<String> asked = settingsAsked(statics.doubt(hasVersion).orElse(null));
    if (ancestry.asked()) {
      asked.add(TimePeriod.SETTING);
    }
    List<String> contents = new ArrayList<>();
    List<OutputLocation> chosen = new ArrayList<>();
    long bytesOut = 0;
    unchanged = true;
    for (int i = 0; i < outputs.size(); i++) {
      StagedOutput output = outputs.get(i);
      chosen.add(
          PeriodChoice.after(
              context.settings(),
              stage,
              places.get(i),
              describe(asked, states, List.of()),
              lineages.get(i),
              ancestry));
      output.finish(
          chosen.get(i).period(),
          outputs.size() == 1 ? OptionalLong.of(counted.recordsOut()) : OptionalLong.empty(),
          partsMatter);
      contents.add(output.content());
      bytesOut += output.bytes();
      unchanged &= output.isUnchanged();
    }
    places = chosen;
    tally =
        new Tally(
            counted.counters(), counted.recordsIn(), counted.recordsOut(), read.bytes(), bytesOut);
    Build build = describe(asked, states, contents);
    List<Manifest> next = new ArrayList<>();
    for (int i = 0; i < outputs.size(); i++) {
      next.add(outputs.get(i).manifest(build, i, lineages.get(i)));
    }
    return next;
  }

  /** What the tasks asked for, and what they met that keeps this build from being up to date. */
  private Set<String> settingsAsked(@Nullable String doubt) {
    Set<String> asked = new TreeSet<>();
    for (String key : counted.settingsRead()) {
      if (key.startsWith(ImplicitSetting.AGENT)) {
        context
            .digests()
            .unseenAgent(stage, key.substring(ImplicitSetting.AGENT.length()))
            .ifPresent(why -> asked.add(Definition.UNSEEN + why));
      } else {
        asked.add(key);
      }
    }
    if (doubt != null) {
      asked.add(Definition.UNSEEN + doubt);
      context.events().notice(stage.name() + " will run again next time, because " + doubt + ".");
    }
    return asked;
  }

  private Build describe(
      Set<String> settingsAsked, List<InputState> states, List<String> contents) {
    Definition definition = node.definition;
    return new Build(
        id,
        stage.name(),
        context.settings().clock().millis(),
        definition.code().digest(),
        definition.code().parts(),
        definition.storedDeclaration(ancestry.origin()),
        definition.settingsNamed(settingsAsked),
        states,
        contents,
        tally);
  }

  /** Runs the stage, and once more without kept work if that had filled the disk. */
  private StageResult execute(StageInputs read, @Nullable Keeping kept)
      throws IOException, InterruptedException {
    try {
      return attempt(read, kept);
    } catch (IOException | RuntimeException failure) {
      // The first attempt may have left its mark on static fields.
      if (!KeptWork.giveWay(context, failure) || node.definition.code().remembers()) {
        throw failure;
      }
      for (StagedOutput output : outputs) {
        output.staging().discard();
      }
      return attempt(read, null);
    }
  }

  private StageResult attempt(StageInputs read, @Nullable Keeping kept)
      throws IOException, InterruptedException {
    Map<Dataset, PartFiles<?>> parts = new HashMap<>();
    for (StagedOutput output : outputs) {
      output.staging().open();
      parts.put(output.dataset(), output.parts());
    }
    Map<Field, @Nullable Object> statics = new LinkedHashMap<>();
    for (Field field : node.definition.code().fieldsRead()) {
      statics.put(field, StaticGuard.valueOf(field));
    }
    try {
      return context.execute(
          stage,
          node.definition.files(),
          read.sources(),
          parts,
          outputs.get(0).staging().between(),
          statics,
          kept);
    } catch (IOException | RuntimeException failure) {
      // Whatever went wrong, it may have been a symptom of this.
      read.checkNotReplaced();
      throw failure;
    }
  }

  private void commit() throws IOException {
    List<Staging> stagings = new ArrayList<>();
    for (StagedOutput output : outputs) {
      stagings.add(output.staging());
    }
    Committer committer = context.committer(places);
    try {
      inspections = intact(committer.commit(stagings, manifests));
    } catch (LostLockException anotherRunsNow) {
      throw anotherRunsNow;
    } catch (IOException | RuntimeException failure) {
      try {
        context.locks().check(places);
        committer.recover();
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

  private static List<Inspection> intact(List<Manifest> manifests) {
    List<Inspection> intact = new ArrayList<>();
    for (Manifest manifest : manifests) {
      intact.add(Inspection.intact(manifest));
    }
    return intact;
  }

  /** Returns whether the stage gave the rows that one of its outputs already held. */
  boolean isUnchanged(int output) {
    return outputs.get(output).isUnchanged();
  }

  /** Returns where the outputs are. The build may have shown that they belong to no period. */
  List<OutputLocation> places() {
    return places;
  }

  /** Returns what the outputs hold, or will once they are published. */
  List<Inspection> inspections() {
    return inspections;
  }

  /** Adds the time of a worker that has ended, and returns the result so far. */
  PhaseResult result(Duration worked, @Nullable Throwable failure) {
    elapsed = elapsed.plus(worked);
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
        failure == null && unchanged,
        failure,
        counted.plan());
  }
}

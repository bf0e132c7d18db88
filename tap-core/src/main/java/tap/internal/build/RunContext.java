package tap.internal.build;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.format.Source;
import tap.internal.build.resolve.Digests;
import tap.internal.build.sink.Sinks;
import tap.internal.build.work.Scratch;
import tap.internal.build.work.WorkFolder;
import tap.internal.commit.Committer;
import tap.internal.commit.Locks;
import tap.internal.commit.OutputLocation;
import tap.internal.exec.Keeping;
import tap.internal.exec.StageResult;
import tap.internal.exec.StageWorkspace;
import tap.internal.exec.lowering.StageRunner;
import tap.internal.files.PartFiles;
import tap.internal.fingerprint.code.Program;
import tap.internal.plan.Dataset;
import tap.internal.plan.Plan;
import tap.internal.plan.Stage;

/** What the parts of one run share. Whatever needs closing is opened only when first used. */
final class RunContext {
  private final Plan plan;
  private final Settings settings;
  private final Events events;
  private final WorkFolder work;
  private final Digests digests;
  private final Locks locks;
  private final Scratch scratch;
  private final Sinks sinks;
  private final Engines engines;

  RunContext(Plan plan, Settings settings, RunListener listener) {
    this.plan = plan;
    this.settings = settings;
    this.events = new Events(listener);
    this.work = new WorkFolder(plan, settings.workDir(), settings.storages());
    Program program = new Program(plan.mainClass(), settings.userPackages(), settings.vouched());
    this.engines = new Engines(plan, settings);
    boolean remote = !engines.provider().runsInThisProcess();
    this.digests = new Digests(plan, settings.properties(), program, remote, work);
    this.locks = new Locks(plan.name(), settings.storages(), events);
    this.scratch = new Scratch(work);
    this.sinks = new Sinks(plan, settings.period(), work, digests);
  }

  Plan plan() {
    return plan;
  }

  Settings settings() {
    return settings;
  }

  Events events() {
    return events;
  }

  WorkFolder work() {
    return work;
  }

  Digests digests() {
    return digests;
  }

  Locks locks() {
    return locks;
  }

  Scratch scratch() {
    return scratch;
  }

  Sinks sinks() {
    return sinks;
  }

  Engines engines() {
    return engines;
  }

  /**
   * Runs a stage on the engine, with a folder for spills that is removed afterwards.
   *
   * @param shared a folder that all tasks can reach
   */
  StageResult execute(
      Stage stage,
      List<String> files,
      Map<Dataset, ? extends Source<?>> inputs,
      Map<Dataset, ? extends PartFiles<?>> outputs,
      String shared,
      Map<Field, @Nullable Object> statics,
      @Nullable Keeping keeping)
      throws IOException, InterruptedException {
    Path spills = scratch.newFolder();
    try {
      return StageRunner.run(
          stage,
          inputs,
          outputs,
          engines.get(),
          new StageWorkspace(
              spills,
              shared,
              settings.storages(),
              settings.properties(),
              settings.splitBytes(),
              statics,
              files,
              keeping),
          (fraction, bytes) -> events.progress(stage.name(), fraction, bytes));
    } finally {
      scratch.delete(spills);
    }
  }

  /** Returns the committer of one stage's outputs. */
  Committer committer(List<OutputLocation> outputs) {
    return new Committer(outputs, events);
  }

  /** Returns how long interrupted phases get to stop. */
  Duration patience() {
    return engines.provider().timeToStop();
  }

  /** Stops the engine, removes the spills and releases the locks. */
  void close() {
    try (locks;
        scratch;
        engines) {
      // Closed in the reverse order.
    } catch (IOException | RuntimeException e) {
      events.notice("Could not tidy up after the run: " + e);
    }
  }
}

package tap.internal.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tap.internal.build.ModelPipeline.Kept;
import tap.internal.build.ModelPipeline.Output;
import tap.internal.build.ModelPipeline.Step;
import tap.internal.build.PhaseResult.Status;
import tap.internal.build.resolve.Reason;
import tap.internal.plan.Plan;

/**
 * Random pipelines under random edits and crashes, against an oracle for both the rows and the
 * phases that run. {@code -Dtap.model.scale=N} tries N times as many seeds.
 */
class StalenessModelTest {
  private static final int SCALE = Integer.getInteger("tap.model.scale", 1);

  private enum Mishap {
    KILL,
    POWER_CUT,
    POWER_CUT_WITH_SOME_WRITES_KEPT,
    FULL_DISK
  }

  @TempDir Path folder;

  static IntStream editSeeds() {
    return IntStream.range(0, 20 * SCALE);
  }

  static IntStream crashSeeds() {
    return IntStream.range(0, 4 * SCALE);
  }

  @ParameterizedTest
  @MethodSource("editSeeds")
  void rowsAreRightAndExactlyTheNeededPhasesRun(int seed) throws IOException {
    Random random = new Random(seed * 7919L);
    ModelProject project = new ModelProject(folder + "/project", random, 2 + random.nextInt(5));
    for (int round = 0; round < 12; round++) {
      Plan plan = project.plan();
      if (round % 3 == 1) {
        checkDryRun(project, plan);
      }
      Settings settings = project.settings(project.disk).threads(1 + random.nextInt(3)).build();
      RunResult result = Run.execute(plan, settings, RunListener.SILENT);
      List<String> ran = Runs.ran(result);
      assertThat(ran)
          .as(
              "%s, then %s",
              project.history, result.phases().stream().map(PhaseResult::reason).toList())
          .containsAll(project.needed())
          .isSubsetOf(project.allowed());
      checkOutcome(project, project.disk, result, project.history.toString());
      project.completed(ran);
      for (int edits = random.nextInt(4); edits > 0; edits--) {
        project.edit();
      }
    }
  }

  private static void checkDryRun(ModelProject project, Plan plan) {
    CrashingDisk disk = project.disk.snapshot();
    disk.haltAt(0);
    RunResult dry =
        Run.execute(plan, project.settings(disk).dryRun(true).build(), RunListener.SILENT);
    assertThat(Runs.ran(dry)).isEmpty();
    assertThat(disk.hasHalted()).as("a dry run wrote").isFalse();
    assertThat(Runs.named(dry, Status.WOULD_RUN)).containsAll(project.needed());
    assertThat(Runs.named(dry, Status.WOULD_RUN).isEmpty()).isEqualTo(project.needed().isEmpty());
  }

  @ParameterizedTest
  @MethodSource("crashSeeds")
  void aHaltAtAnyStepLosesOnlyUnfinishedPhases(int seed) throws IOException {
    Random random = new Random(seed * 104_729L);
    ModelProject project = new ModelProject(folder + "/project", random, 2 + random.nextInt(2));
    if (seed % 4 != 0) {
      Settings settings = project.settings(project.disk).build();
      project.completed(Runs.ran(Run.execute(project.plan(), settings, RunListener.SILENT)));
      for (int edits = 0; edits < 4 || project.needed().isEmpty(); edits++) {
        project.edit();
      }
    }
    Plan plan = project.plan();
    boolean halted = true;
    for (int step = 0; halted; step++) {
      halted = crashAndRecover(project, plan, step, Mishap.POWER_CUT, random);
      Mishap other =
          List.of(Mishap.KILL, Mishap.POWER_CUT_WITH_SOME_WRITES_KEPT, Mishap.FULL_DISK)
              .get((step + seed) % 3);
      if (SCALE > 1 || step % 2 == 0) {
        crashAndRecover(project, plan, step, other, random);
      }
    }
  }

  /** Returns false if the run ended before the step. */
  private static boolean crashAndRecover(
      ModelProject project, Plan plan, int step, Mishap mishap, Random random) {
    String what = project.history + ", then " + mishap + " at step " + step;
    CrashingDisk disk = project.disk.snapshot();
    Settings settings = project.settings(disk).build();
    if (mishap == Mishap.FULL_DISK) {
      disk.fillAt(step);
    } else {
      disk.haltAt(step);
    }
    List<String> finished = Runs.named(Run.execute(plan, settings, RunListener.SILENT), Status.RAN);
    boolean halted = disk.hasHalted();
    switch (mishap) {
      case POWER_CUT -> disk.powerCut(() -> false);
      case POWER_CUT_WITH_SOME_WRITES_KEPT -> disk.powerCut(random::nextBoolean);
      default -> disk.restart();
    }
    checkOldOrNew(project, disk, mishap, what);
    if (mishap == Mishap.KILL) {
      // The recovery is cut short too.
      disk.haltAt(random.nextInt(12));
      Run.execute(plan, settings, RunListener.SILENT);
      disk.powerCut(() -> false);
      checkOldOrNew(project, disk, mishap, what);
    }

    List<Map<String, List<String>>> recovered = new ArrayList<>();
    RunListener atFirstDecision =
        new RunListener() {
          @Override
          public void decided(String phase, Reason reason) {
            recovered.add(project.outputs(disk));
          }
        };
    RunResult next = Run.execute(plan, settings, atFirstDecision);
    assertThat(Runs.ran(next)).as(what).isSubsetOf(project.allowed()).noneMatch(finished::contains);
    if (!recovered.isEmpty()) {
      checkTogether(project, recovered.get(0), what);
    }
    checkOutcome(project, disk, next, what);
    return halted;
  }

  private static void checkOldOrNew(
      ModelProject project, CrashingDisk disk, Mishap mishap, String what) {
    Map<String, List<String>> old = project.outputs(project.disk);
    Map<String, List<String>> found = project.outputs(disk);
    for (Output output : project.pipeline.named()) {
      List<String> rows = found.get(output.name());
      // A folder cannot be exchanged in one step, so for an instant there is none.
      boolean betweenRenames =
          mishap != Mishap.FULL_DISK
              && disk.files(project.root + "/out").keySet().stream()
                  .anyMatch(file -> file.contains(output.name()) && file.endsWith("/journal.json"));
      if (rows != null || !betweenRenames) {
        assertThat(rows)
            .as("%s after %s", output, what)
            .isIn(old.get(output.name()), project.expectedRows().get(output.name()));
      }
    }
  }

  private static void checkTogether(
      ModelProject project, Map<String, List<String>> found, String what) {
    for (Step step : project.pipeline.steps) {
      List<String> names =
          step.outputs.stream()
              .filter(o -> o.kept() != Kept.INTERMEDIATE)
              .map(Output::name)
              .toList();
      assertThat(names.stream().map(found::get).toList())
          .as("the outputs of %s after %s", step.name, what)
          .isIn(
              names.stream().map(project.outputs(project.disk)::get).toList(),
              names.stream().map(project.expectedRows()::get).toList());
    }
  }

  private static void checkOutcome(
      ModelProject project, CrashingDisk disk, RunResult result, String what) {
    Map<String, List<String>> rows = project.expectedRows();
    Map<String, List<String>> expected = new TreeMap<>();
    project
        .pipeline
        .named()
        .forEach(output -> expected.put(output.name(), rows.get(output.name())));
    assertThat(project.outputs(disk)).as(what).isEqualTo(expected);
    for (Step step : project.pipeline.steps) {
      long read = step.reads.stream().mapToLong(pipe -> rows.get(pipe).size()).sum();
      PhaseResult phase =
          result.phases().stream().filter(p -> p.name().equals(step.name)).findAny().orElseThrow();
      assertThat(phase.counters().getOrDefault("read", 0L)).as(what).isEqualTo(read);
    }
    Map<String, byte[]> files = disk.files(project.root);
    assertThat(files.keySet())
        .as(what)
        .noneMatch(file -> file.matches(".*\\.tap/(staging|journal|draft).*"));
    Set<String> texts =
        Set.copyOf(files.values().stream().map(bytes -> new String(bytes, UTF_8)).toList());
    assertThat(texts.containsAll(project.precious)).as("the user's bytes after %s", what).isTrue();
    if (project.history.stream().noneMatch(edit -> edit.matches("(edit /|damage).*"))) {
      assertThat(files.keySet()).as(what).noneMatch(file -> file.contains("/aside/"));
    }
  }
}

package tap.internal.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.internal.build.ProjectFolder.Append;
import tap.internal.build.ProjectFolder.Upper;
import tap.internal.plan.Plan;
import tap.internal.storage.ForwardingStorage;
import tap.internal.storage.Storages;
import tap.spi.Storage;

/** Runs, and phases, at the same time. */
@Timeout(60)
class OverlapTest {
  private ProjectFolder project;

  @BeforeEach
  void writeInput(@TempDir Path folder) throws IOException {
    project = new ProjectFolder(folder);
    project.write("in/a.txt", "a\n");
    project.write("in/b.txt", "b\n");
  }

  private interface Action {
    void before(String path) throws IOException, InterruptedException;
  }

  /** Settings under which something happens just before an input's part is opened. */
  private static Settings.Builder onRead(Action action) {
    UnaryOperator<Storage> hooked =
        local ->
            new ForwardingStorage(local) {
              @Override
              public SeekableByteChannel read(String path) throws IOException {
                try {
                  if (path.endsWith(".txt")) {
                    action.before(path);
                  }
                } catch (InterruptedException e) {
                  throw new InterruptedIOException();
                }
                return super.read(path);
              }
            };
    return Settings.builder().storages(Storages.standard().decorated(hooked));
  }

  private static CompletableFuture<RunResult> start(
      Tap tap, Settings settings, RunListener listener) {
    Plan plan = Runs.plan(tap);
    return CompletableFuture.supplyAsync(
        () -> Run.execute(plan, settings, listener), run -> new Thread(run).start());
  }

  @Test
  void theSecondRunSaysWhomItWaitsForAndFindsTheWorkDone() throws Exception {
    CountDownLatch reading = new CountDownLatch(1);
    CompletableFuture<String> holder = new CompletableFuture<>();
    Action holdUntilAwaited =
        path -> {
          reading.countDown();
          holder.join();
        };
    CompletableFuture<RunResult> first =
        start(project.chain("!"), onRead(holdUntilAwaited).build(), RunListener.SILENT);
    reading.await();
    RunListener listener =
        new RunListener() {
          @Override
          public void waiting(String output, String whom) {
            holder.complete(whom);
          }
        };
    RunResult second = start(project.chain("!"), Settings.builder().build(), listener).get();
    assertThat(holder.get()).contains("process " + ProcessHandle.current().pid(), "pipeline test");
    assertThat(Runs.ran(first.get())).containsExactly("append", "upper");
    assertThat(Runs.ran(second)).isEmpty();
  }

  @Test
  void runsThatNameTheirOutputsInOppositeOrdersDoNotDeadlock() throws Exception {
    List<CompletableFuture<RunResult>> runs = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      Tap tap = project.tap();
      for (String name : i % 2 == 0 ? List.of("x", "y", "z") : List.of("z", "y", "x")) {
        Pipe<String> out = project.text(name);
        new Phase().named(name).reads(project.text("in")).map(Upper.class).writes(out);
        tap.produces(out);
      }
      runs.add(start(tap, Settings.builder().build(), RunListener.SILENT));
    }
    assertThat(runs.stream().flatMap(run -> Runs.ran(run.join()).stream()))
        .containsExactlyInAnyOrder("x", "y", "z");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void anInputThatAnotherRunReplacesNeverGivesAMix(int replacements) throws IOException {
    Tap producer = project.upper("in", "shared").named("producer");
    producer.run();
    AtomicBoolean once = new AtomicBoolean();
    Action replaceBetweenParts =
        path -> {
          if (path.endsWith("part-00001.txt") && !once.getAndSet(true)) {
            // The second replacement is likely to get the first version's inodes back.
            for (int i = replacements; i > 0; i--) {
              project.write("in/a.txt", "c" + i + "\n");
              project.write("in/b.txt", "d" + i + "\n");
              producer.run();
            }
          }
        };
    Plan plan = Runs.plan(project.upper("shared", "out"));
    RunResult result =
        Run.execute(plan, onRead(replaceBetweenParts).threads(1).build(), RunListener.SILENT);
    assertThat(Runs.ran(result)).containsExactly("upper");
    assertThat(project.lines("out")).containsExactly("C1", "D1");
  }

  @Test
  void bothBranchesOfADiamondSeeOneVersionOfAnInput() throws IOException {
    Tap producer = project.upper("in/a.txt", "shared").named("producer");
    producer.run();
    Pipe<String> shared = project.text("shared");
    Pipe<String> left = Pipe.of(String.class);
    Pipe<String> right = Pipe.of(String.class);
    Pipe<String> out = project.text("out");
    new Phase().named("left").reads(shared).map(new Append("l")).writes(left);
    new Phase().named("right").reads(shared).map(new Append("r")).writes(right);
    new Phase().named("both").reads(left, right).writes(out);
    project.write("in/a.txt", "new\n");
    RunListener replaceAfterTheFirstBranch =
        new RunListener() {
          @Override
          public void finished(PhaseResult result) {
            producer.run();
          }
        };
    Plan plan = Runs.plan(project.tap().produces(out));
    Runs.ran(Run.execute(plan, Settings.builder().threads(1).build(), replaceAfterTheFirstBranch));
    assertThat(project.lines("out")).containsExactly("NEWl", "NEWr");
  }

  @Test
  void independentPhasesOverlap() throws IOException {
    Tap tap = project.tap();
    for (String name : List.of("a", "b")) {
      Pipe<String> out = project.text(name);
      new Phase()
          .named(name)
          .reads(project.text("in/" + name + ".txt"))
          .map(Upper.class)
          .writes(out);
      tap.produces(out);
    }
    CountDownLatch both = new CountDownLatch(2);
    Map<String, Boolean> arrived = new ConcurrentHashMap<>();
    Action meet =
        path -> {
          if (arrived.put(path, true) == null) {
            both.countDown();
          }
          both.await();
        };
    assertThat(
            Runs.ran(
                Run.execute(Runs.plan(tap), onRead(meet).threads(2).build(), RunListener.SILENT)))
        .containsExactly("a", "b");
  }

  @Test
  void anInterruptStopsTheRunAndCleansUp() throws IOException {
    project.upper("in", "out").run();
    project.write("in/b.txt", "new\n");
    Thread caller = Thread.currentThread();
    Action interruptAndHang =
        path -> {
          if (path.endsWith("b.txt")) {
            caller.interrupt();
            new CountDownLatch(1).await();
          }
        };
    RunResult result =
        Run.execute(
            Runs.plan(project.upper("in", "out")),
            onRead(interruptAndHang).build(),
            RunListener.SILENT);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(result.interrupted()).isTrue();
    assertThat(project.lines("out")).containsExactly("A", "B");
    assertThat(project.files(".out.tap")).containsExactly("manifest.json");
    assertThat(project.at(".tap/test/scratch")).doesNotExist();
  }
}

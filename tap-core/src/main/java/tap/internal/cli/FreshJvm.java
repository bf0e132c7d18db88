package tap.internal.cli;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import tap.TapApp;
import tap.TimePeriod;
import tap.internal.build.HeldBackException;
import tap.internal.driver.Ledger;
import tap.internal.fingerprint.analysis.ProcessState;
import tap.internal.jvm.ProcessCommand;
import tap.internal.plan.UsageException;
import tap.internal.report.RetoldFailure;

/**
 * Goes on with a backfill or a watch in a new JVM, once this one's static fields or code are no
 * longer those that a new process would have. The new JVM gets this process's own command line. A
 * private file, which an environment variable names, tells it where to go on and takes its answer.
 */
final class FreshJvm {
  private static final String VARIABLE = "TAP_HANDOVER";

  /** The exit status of a JVM that has written its answer. */
  private static final int ANSWERED = 75;

  private static final AtomicInteger INVOCATIONS = new AtomicInteger();

  /**
   * What one JVM hands to the next, and gets back.
   *
   * @param periods those of a backfill; none for a watch
   * @param updated whether a watch has made its first update
   * @param finished in an answer, whether no work is left
   */
  record Handover(
      int invocation, List<TimePeriod> periods, Ledger ledger, boolean updated, boolean finished)
      implements Serializable {
    Handover answer(boolean done) {
      return new Handover(invocation, periods, ledger, updated, done);
    }
  }

  /** Which of the process's command lines this is, as a main method may run several. */
  private final int invocation = INVOCATIONS.getAndIncrement();

  private final TapApp app;
  private final List<String> args;
  private final boolean ownsProcess;

  FreshJvm(TapApp app, List<String> args, boolean ownsProcess) {
    this.app = app;
    this.args = args;
    this.ownsProcess = ownsProcess;
  }

  /** Whether this JVM is outdated, and can be replaced. */
  boolean isDue() {
    return canStart() && ProcessState.whyOutdated().isPresent();
  }

  /**
   * A new process runs {@code main} again. That must be a method whose job is this command line.
   */
  private boolean canStart() {
    try {
      List<String> words = ProcessCommand.arguments();
      if (ownsProcess) {
        return !words.isEmpty();
      }
      StackTraceElement[] stack = new Throwable().getStackTrace();
      StackTraceElement bottom = stack[stack.length - 1];
      return invocation == 0
          && bottom.getMethodName().equals("main")
          && bottom.getClassName().equals(app.getClass().getName())
          && words.size() > args.size()
          && words.subList(words.size() - args.size(), words.size()).equals(args);
    } catch (IOException unknown) {
      return false;
    }
  }

  /**
   * Runs a new JVM until it ends.
   *
   * @return its answer
   * @throws IOException also if it ended without one
   */
  Handover run(List<TimePeriod> periods, Ledger ledger, boolean updated)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ProcessCommand.arguments());
    Path file = Files.createTempFile("tap-handover-", "");
    try {
      write(new Handover(invocation, periods, ledger, updated, false), file);
      ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
      builder.environment().put(VARIABLE, file.toString());
      int status = await(builder.start(), file);
      if (status != ANSWERED) {
        throw new IOException(
            "The fresh JVM that was to go on with the run ended with status " + status);
      }
      return read(file);
    } finally {
      Files.deleteIfExists(file);
    }
  }

  /** The new JVM stops, as on Ctrl-C, when this one does or its thread is interrupted. */
  private static int await(Process process, Path file) throws InterruptedException {
    Runnable stop =
        () -> {
          process.destroy();
          process.onExit().join();
          file.toFile().delete();
        };
    Thread hook = new Thread(stop);
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      return process.waitFor();
    } catch (InterruptedException e) {
      stop.run();
      throw e;
    } finally {
      remove(hook);
    }
  }

  private static void remove(Thread hook) throws InterruptedException {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      throw new InterruptedException();
    }
  }

  /** What this JVM was started to do, if another started it for this command line. */
  @Nullable Handover assignment() throws IOException {
    String file = System.getenv(VARIABLE);
    Handover handover = file == null ? null : read(Path.of(file));
    if (handover == null || handover.invocation() != invocation) {
      return null;
    }
    ProcessHandle.current()
        .parent()
        .ifPresent(parent -> parent.onExit().thenRun(() -> System.exit(1)).isDone());
    return handover;
  }

  /** Answers the JVM that started this one, and exits. */
  void answer(Handover handover) throws IOException {
    write(handover, Path.of(Objects.requireNonNull(System.getenv(VARIABLE))));
    System.out.flush();
    System.exit(ANSWERED);
  }

  private static void write(Handover handover, Path file) throws IOException {
    try (ObjectOutputStream out = new Writer(file)) {
      out.writeObject(handover);
    }
  }

  private static Handover read(Path file) throws IOException {
    try (ObjectInputStream in =
        new ObjectInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      return (Handover) in.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException("Tap itself has changed. Start the program again", e);
    }
  }

  /** Writes a failure as its text, since an exception can hold anything. */
  private static final class Writer extends ObjectOutputStream {
    Writer(Path file) throws IOException {
      super(new BufferedOutputStream(Files.newOutputStream(file)));
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object object) {
      boolean plain =
          object instanceof RetoldFailure
              || object instanceof HeldBackException
              || object instanceof UsageException;
      return object instanceof Throwable failure && !plain ? new RetoldFailure(failure) : object;
    }
  }
}

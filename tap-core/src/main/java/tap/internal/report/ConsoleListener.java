package tap.internal.report;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import tap.internal.build.PhaseResult;
import tap.internal.build.RunListener;
import tap.internal.build.resolve.Reason;

/** Shows a run as it goes: a bar for each running phase on a terminal, otherwise plain lines. */
public final class ConsoleListener implements RunListener {
  private static final long REDRAW_NANOS = 100_000_000L;
  private static final long PLAIN_LINE_NANOS = 30_000_000_000L;
  private static final int NAME_WIDTH = 20;
  // With wrapping off, a bar is one row on a terminal of any width, so it can be erased again.
  private static final String WRAP_OFF = "\033[?7l";
  private static final String WRAP_ON = "\033[?7h";
  private static final String ERASE_LINE_ABOVE = "\033[A\033[2K";

  private final PrintStream out;
  private final String prefix;
  private final boolean quiet;
  private final BooleanSupplier terminal;
  private final LongSupplier nanos;
  private final Map<String, Long> starts = new LinkedHashMap<>();
  private final Map<String, PhaseProgress> running = new LinkedHashMap<>();
  private boolean brief;
  private boolean bars;
  private int barsShown;
  private long lastShown;

  ConsoleListener(
      PrintStream out, String period, boolean quiet, BooleanSupplier terminal, LongSupplier nanos) {
    this.out = out;
    this.prefix = period.isEmpty() ? "" : period + " ";
    this.quiet = quiet;
    this.terminal = terminal;
    this.nanos = nanos;
  }

  /**
   * A listener on standard error. A quiet one shows only notices, and a brief one does not announce
   * phases.
   */
  public static ConsoleListener onStandardError(String period, boolean quiet, boolean brief) {
    Machine machine = new Machine();
    ConsoleListener listener = new ConsoleListener(System.err, period, quiet, machine, machine);
    listener.brief = brief;
    return listener;
  }

  @Override
  public void waiting(String output, String holder) {
    RunLog.info("waiting for " + holder + ", which holds " + output);
    if (!quiet) {
      show(prefix + "Waiting for " + holder + ", which holds " + output);
    }
  }

  @Override
  public void started(String phase, Reason reason) {
    RunLog.info(prefix + "phase " + phase + " started: " + reason.text());
    if (!quiet) {
      bars = terminal.getAsBoolean();
      starts.put(phase, nanos.getAsLong());
      running.put(phase, new PhaseProgress(0, 0, Duration.ZERO));
      show(brief ? "" : prefix + "Running " + phase + ": " + reason.text());
    }
  }

  @Override
  public void progress(String phase, double fraction, long bytesRead) {
    Long start = starts.get(phase);
    if (start == null) {
      return;
    }
    long now = nanos.getAsLong();
    running.put(phase, new PhaseProgress(fraction, bytesRead, Duration.ofNanos(now - start)));
    if (bars && now - lastShown >= REDRAW_NANOS) {
      show("");
    } else if (!bars && now - lastShown >= PLAIN_LINE_NANOS) {
      running.forEach((name, progress) -> show(prefix + name + ": " + progress));
    }
  }

  @Override
  public void finished(PhaseResult result) {
    if (result.status() == PhaseResult.Status.RAN) {
      RunLog.info(
          prefix
              + "phase "
              + result.name()
              + " wrote "
              + Words.count(result.tally().recordsOut(), "record")
              + " in "
              + Words.time(result.elapsed()));
    }
    end(result.name());
  }

  @Override
  public void failed(PhaseResult result) {
    RunLog.failed(
        prefix + "phase " + result.name() + " " + Words.status(result.status()), result.failure());
    end(result.name());
  }

  @Override
  public void notice(String message) {
    RunLog.info(message);
    show(prefix + message);
  }

  private void end(String phase) {
    starts.remove(phase);
    if (running.remove(phase) != null && bars) {
      show("");
    }
  }

  /** Prints a line, if there is one, above the bars. */
  private void show(String line) {
    StringBuilder text = new StringBuilder(ERASE_LINE_ABOVE.repeat(barsShown));
    if (!line.isEmpty()) {
      text.append(Words.line(line)).append('\n');
    }
    barsShown = bars ? running.size() : 0;
    if (barsShown > 0) {
      text.append(WRAP_OFF);
      running.forEach(
          (name, progress) ->
              text.append(
                  (brief ? prefix : "")
                      + fit(name)
                      + " "
                      + progress.bar()
                      + " "
                      + progress
                      + "\n"));
      text.append(WRAP_ON);
    }
    out.print(text);
    out.flush();
    lastShown = nanos.getAsLong();
  }

  private static String fit(String phase) {
    String name = Words.line(phase);
    return name.length() > NAME_WIDTH
        ? name.substring(0, NAME_WIDTH - 3) + "..."
        : name + " ".repeat(NAME_WIDTH - name.length());
  }

  /** The real terminal and the real time. */
  private static final class Machine implements BooleanSupplier, LongSupplier {
    /** Java only knows about standard input and output, so Linux is asked about standard error. */
    @Override
    @SuppressWarnings("SystemConsoleNull") // Null without a terminal, on Java 17 to 21 and on 25.
    public boolean getAsBoolean() {
      if ("dumb".equals(System.getenv("TERM"))) {
        return false;
      }
      try {
        String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
        return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
      } catch (IOException e) {
        return System.getenv("TERM") != null && System.console() != null;
      }
    }

    @Override
    public long getAsLong() {
      return System.nanoTime();
    }
  }
}

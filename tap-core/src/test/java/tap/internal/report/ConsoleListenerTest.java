package tap.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tap.internal.build.resolve.Reason;

class ConsoleListenerTest {
  private static final Reason NEW = new Reason(Reason.Kind.NEVER_BUILT, "never built");

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private Duration now = Duration.ZERO;

  private ConsoleListener listener(boolean terminal, boolean quiet) {
    return new ConsoleListener(
        new PrintStream(out, true, UTF_8), "", quiet, () -> terminal, () -> now.toNanos());
  }

  /** What a terminal shows after the output so far. */
  private List<String> screen() {
    List<String> rows = new ArrayList<>();
    for (String line : out.toString(UTF_8).replaceAll("\033\\[\\?7[lh]", "").split("\n")) {
      String[] erased = line.split("\033\\[A\033\\[2K", -1);
      rows.subList(rows.size() - erased.length + 1, rows.size()).clear();
      rows.add(erased[erased.length - 1]);
    }
    return rows;
  }

  @Test
  void textCannotMoveTheCursorOrReverseTheLine() {
    String reversal = Character.toString(0x202E);
    assertThat(Words.line("a\033[2J" + reversal + "é\n")).isEqualTo("a\\u001b[2J\\u202eé\\n");
  }

  @Test
  void aTerminalHasABarForEachRunningPhaseBelowTheLines() {
    ConsoleListener console = listener(true, false);
    console.started("count", NEW);
    console.started("join", NEW);
    now = Duration.ofSeconds(2);
    console.progress("count", 0.25, 100_000_000);
    console.notice("moved a aside");

    assertThat(screen())
        .containsExactly(
            "Running count: never built",
            "Running join: never built",
            "moved a aside",
            "count                [======>                 ] 25%, 50.0 MB/s, 6.0 s left",
            "join                 [>                       ] 0%");
  }

  @Test
  void noTimeLeftIsGivenUntilThePaceIsKnown() {
    assertThat(new PhaseProgress(0.5, 100, Duration.ofMillis(100))).hasToString("50%, 1.0 kB/s");
    assertThat(new PhaseProgress(0.01, 5000, Duration.ofSeconds(5))).hasToString("1%, 1.0 kB/s");
    assertThat(new PhaseProgress(1, 5000, Duration.ofSeconds(5))).hasToString("100%, 1.0 kB/s");
  }

  @Test
  void aLogGetsPlainLinesAndFewOfThem() {
    ConsoleListener console = listener(false, false);
    console.started("count", NEW);
    for (int second = 1; second <= 50; second++) {
      now = Duration.ofSeconds(second);
      console.progress("count", second / 120.0, second * 1000L);
    }

    assertThat(out.toString(UTF_8))
        .isEqualTo("Running count: never built\ncount: 25%, 1.0 kB/s, 1 min 30 s left\n");
  }

  @Test
  void quietShowsOnlyNoticesAndNoNameControlsTheTerminal() {
    ConsoleListener console = listener(true, true);
    console.started("count", NEW);
    console.progress("count", 0.5, 10);
    console.notice("moved a\033[2J\nb aside");

    assertThat(out.toString(UTF_8)).isEqualTo("moved a\\u001b[2J\\nb aside\n");
  }
}

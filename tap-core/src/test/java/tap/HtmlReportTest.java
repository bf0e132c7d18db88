package tap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HtmlReportTest {
  private static final String MARKUP =
      "\"'></pre></b><img src=x><script>document.title='ran'</script>&amp;{}";

  private static Browser browser;

  @TempDir Path dir;

  record Word(String text) {}

  /** A diamond with a long side, in which one phase fails on a line that reads "bad". */
  private final class Diamond extends TapApp {
    @Override
    protected void define(Tap tap) {
      Pipe<String> lines = Pipe.of(String.class).at(dir + "/{yyyy-MM-dd}.txt");
      Pipe<Word> stop = Pipe.of(Word.class);
      Pipe<Word> words = Pipe.of(Word.class);
      Pipe<Word> grouped = Pipe.of(Word.class);
      Pipe<Word> checked = Pipe.of(Word.class);
      Pipe<Word> out = Pipe.of(Word.class).at(dir + "/out/{yyyy-MM-dd}");
      new Phase()
          .named("stop words")
          .reads(Pipe.from(Word.class, List.of(new Word("the"))))
          .writes(stop);
      new Phase().named("split").reads(lines).map(Split.class).writes(words);
      new Phase().named(MARKUP).reads(words).groupBy("text").writes(grouped);
      new Phase().named("check").reads(grouped).map(Check.class).writes(checked);
      new Phase().named("merge").reads(checked, words).dependsOn(stop).writes(out);
      tap.named("words " + MARKUP).quiet(true).produces(out);
    }
  }

  static final class Split extends BaseMapper<String, Word> {
    @Override
    public void map(String line, TapContext<Word> context) {
      context.count(line, 1);
      context.write(new Word(line));
    }
  }

  static final class Check extends BaseMapper<Word, Word> {
    @Override
    public void map(Word word, TapContext<Word> context) {
      if (word.text().equals("bad")) {
        throw new IllegalArgumentException(MARKUP);
      }
      context.write(word);
    }
  }

  @BeforeAll
  static void startBrowser(@TempDir Path profile) throws IOException {
    browser = new Browser(profile);
  }

  @AfterAll
  static void stopBrowser() throws IOException {
    if (browser != null) {
      browser.close();
    }
  }

  @BeforeEach
  void writeInput() throws IOException {
    Files.writeString(dir.resolve("2026-12-29.txt"), "fine\n");
    Files.writeString(dir.resolve("2026-12-30.txt"), "<i>a\n<i>a\nbad\n" + MARKUP + "\n");
  }

  @AfterEach
  void thePageNeededNothingAndRanNothing() throws IOException {
    assertThat(browser.evaluate("all('script, img, a, iframe, td i').length").asInt()).isZero();
    assertThat(browser.evaluate("performance.getEntriesByType('resource').length").asInt())
        .isZero();
    assertThat(browser.evaluate("document.title").asText()).startsWith("words " + MARKUP + ": ");
    assertThat(browser.evaluate("document.documentElement.scrollWidth <= innerWidth").asBoolean())
        .isTrue();
    assertThat(browser.complaints()).isEmpty();
  }

  private void run(String options) {
    new Diamond().run((options + " --report " + dir + "/run.html").split(" "));
  }

  @Test
  void aFailedRunShowsGraphTimelineCountersKeysAndErrorAsText() throws IOException {
    assertThatThrownBy(() -> run("--date 2026-12-30")).isInstanceOf(TapException.class);
    browser.open(dir.resolve("run.html"));

    assertThat(browser.texts("header .badge")).containsExactly("failed");
    assertThat(browser.texts(".node.ran b"))
        .containsExactlyInAnyOrder("stop words", "split", MARKUP);
    assertThat(browser.texts(".node.failed b")).containsExactly("check");
    assertThat(browser.texts(".node.not-run b")).containsExactly("merge");
    assertThat(browser.texts(".node.phase span")).hasSize(5).doesNotContain("");
    assertThat(browser.texts(".error pre").get(0))
        .contains("Phase check failed", MARKUP, "Check.map(");
    assertThat(browser.texts(".timeline .track i")).hasSize(4);
    assertThat(browser.texts(".counters .name")).containsExactlyInAnyOrder("<i>a", "bad", MARKUP);
    assertThat(browser.texts(".keys .name").get(0)).contains("<i>a");
    assertThat(browser.texts(".keys .meter")).containsExactly("2", "1", "1");
  }

  @Test
  void aDryRunIsDrawnWithNothingOverlapping() throws IOException {
    run("--date 2026-12-29 --dry-run");
    browser.open(dir.resolve("run.html"));

    assertThat(browser.texts(".node.would-run b")).hasSize(5);
    assertThat(browser.texts(".timeline")).isEmpty();
    assertThat(browser.evaluate("all('.edge').length").asInt()).isEqualTo(8);
    String boxes =
        "all('.node').map(n => [n.offsetLeft, n.offsetTop, n.offsetLeft + n.offsetWidth, n.offsetTop + n.offsetHeight])";
    assertThat(
            browser
                .evaluate(
                    boxes
                        + ".some((a, i, b) => b.slice(0, i).some(c => a[0] < c[2] && c[0] < a[2] && a[1] < c[3] && c[1] < a[3]))")
                .asBoolean())
        .as("nodes overlap")
        .isFalse();
    assertThat(
            browser
                .evaluate(
                    "all('.edge').some(e => [...Array(49).keys()].map(i => e.getPointAtLength(e.getTotalLength() * (i + 1) / 50))"
                        + ".some(p => "
                        + boxes
                        + ".some(b => p.x > b[0] && p.x < b[2] && p.y > b[1] && p.y < b[3])))")
                .asBoolean())
        .as("an arrow crosses a node")
        .isFalse();
  }

  @Test
  void aWideGraphAndALongNameFitThePage() throws IOException {
    Tap tap = new Tap(getClass()).named("words " + MARKUP).quiet(true);
    for (int i = 0; i < 10; i++) {
      Pipe<Word> out = Pipe.of(Word.class).at(dir + "/out/" + i);
      new Phase()
          .named(i == 0 ? "x".repeat(300) : "split " + i)
          .reads(Pipe.of(String.class).at(dir + "/2026-12-29.txt"))
          .map(Split.class)
          .writes(out);
      tap.produces(out);
    }
    RunReport report = tap.run();
    report.write(dir.resolve("run.html"));
    browser.open(dir.resolve("run.html"));

    String scrolling = "all('.scroll').filter(e => e.scrollWidth > e.clientWidth).length";
    assertThat(browser.evaluate(scrolling).asInt()).isZero();
    browser.evaluate("all('.full input')[0].click()");
    assertThat(browser.evaluate(scrolling).asInt()).isOne();
    assertThat(report.toString().lines())
        .filteredOn(line -> line.startsWith("  split 1 "))
        .hasSize(2)
        .noneMatch(line -> line.contains(" ".repeat(60)));
  }

  @Test
  void aBackfillOpensOnlyTheFailedPeriod() throws IOException {
    run("--date 2026-12-29");
    assertThatThrownBy(() -> run("--from 2026-12-29 --to 2026-12-30"))
        .isInstanceOf(TapException.class);
    browser.open(dir.resolve("run.html"));

    assertThat(browser.texts("summary .badge")).containsExactly("up to date", "failed");
    assertThat(browser.texts(".graph")).hasSize(1);
    browser.evaluate("all('summary')[0].click()");
    assertThat(browser.texts("details:first-of-type .node.skipped b")).hasSize(5);
  }
}

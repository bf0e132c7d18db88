package tap.internal.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.BaseMapper;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapContext;
import tap.format.RecordReader;
import tap.format.Sink;
import tap.format.Split;
import tap.format.StagedRows;

/** Nothing is published until the pipes that a run requires are built. */
class RequiredPipesTest {
  private record ListSink(String name) implements Sink<String> {
    static final List<String> ROWS = new CopyOnWriteArrayList<>();

    @Override
    public String describe() {
      return name;
    }

    @Override
    public Optional<String> state() {
      return Optional.of("" + ROWS.size());
    }

    @Override
    public void write(StagedRows<String> rows) throws IOException {
      ROWS.clear();
      for (Split<String> split : rows.splits()) {
        try (RecordReader<String> reader = rows.open(split)) {
          while (reader.next()) {
            ROWS.add(reader.record());
          }
        }
      }
    }
  }

  public record Sale(String country, String item) {}

  private ProjectFolder project;

  @BeforeEach
  void writeInput(@TempDir Path folder) throws IOException {
    project = new ProjectFolder(folder);
    project.write("in/a.txt", "a\n");
    ListSink.ROWS.clear();
  }

  private static <T> Pipe<String> check(String name, Pipe<T> rows, String forbidden) {
    Pipe<String> verdict = Pipe.of(String.class);
    Pipe<String> texts = Pipe.of(String.class);
    new Phase().named(name + " texts").reads(rows).map(new Show<T>()).writes(texts);
    new Phase()
        .named(name)
        .reads(texts)
        .map(
            (String row, TapContext<String> context) -> {
              if (row.contains(forbidden)) {
                throw new IllegalStateException("found " + row);
              }
            })
        .writes(verdict);
    return verdict;
  }

  private static final class Show<T> extends BaseMapper<T, String> {
    private static final long serialVersionUID = 1;

    @Override
    public void map(T row, TapContext<String> context) {
      context.write(row.toString());
    }
  }

  /** A checked output, one that follows it, a checked sink, and an output that no check needs. */
  private Tap pipeline(String checked) {
    Pipe<String> upper = project.text(checked);
    Pipe<String> later = project.text("later");
    Pipe<String> apart = project.text("apart");
    Pipe<String> sunk = Pipe.of(String.class).sink(new ListSink("list"));
    new Phase()
        .named("upper")
        .reads(project.text("in"))
        .map(ProjectFolder.Upper.class)
        .writes(upper);
    new Phase().named("later").reads(upper).map(new ProjectFolder.Append("!")).writes(later);
    new Phase().named("apart").reads(project.text("in")).writes(apart);
    Pipe<String> copy = Pipe.of(String.class);
    new Phase()
        .named("sunk")
        .reads(upper)
        .map(
            (String row, TapContext<String> context) -> {
              context.write(row);
              context.write(sunk, row);
            })
        .writes(copy, sunk);
    return project
        .tap()
        .produces(later)
        .produces(apart)
        .produces(sunk)
        .requires(check("no X", upper, "X"))
        .requires(check("no Y", copy, "Y"));
  }

  private List<List<String>> published(String checked) throws IOException {
    return List.of(
        project.lines(checked),
        project.lines("later"),
        project.lines("apart"),
        List.copyOf(ListSink.ROWS));
  }

  @ParameterizedTest
  @ValueSource(strings = {"upper", "upper.txt"})
  void aFailedCheckLeavesEveryOutputAsItWas(String checked) throws IOException {
    pipeline(checked).run();
    List<List<String>> before = published(checked);
    assertThat(before).containsExactly(List.of("A"), List.of("A!"), List.of("a"), List.of("A"));
    project.write("in/b.txt", "x\ny\n");
    assertThatThrownBy(pipeline(checked)::run)
        .hasMessageContaining("found X")
        .hasMessageContaining("found Y");
    assertThat(published(checked)).isEqualTo(before);
    project.write("in/b.txt", "y\n");
    assertThatThrownBy(pipeline(checked)::run).hasMessageContaining("found Y");
    assertThat(published(checked)).isEqualTo(before);
    assertThat(project.files("")).noneMatch(file -> file.contains("staging"));
    project.write("in/b.txt", "b\n");
    pipeline(checked).run();
    assertThat(published(checked))
        .containsExactly(
            List.of("A", "B"), List.of("A!", "B!"), List.of("a", "b"), List.of("A", "B"));
  }

  @Test
  void aCheckThatPassedIsNotRunAgain() throws IOException {
    pipeline("upper").run();
    assertThat(pipeline("upper").run().ran()).isEmpty();
    project.delete("upper");
    assertThat(pipeline("upper").run().ran()).containsExactly("upper");
    project.delete(".tap");
    assertThat(pipeline("upper").run().ran()).containsExactly("sunk");
  }

  private Tap daily(String date) {
    Pipe<Sale> sales =
        Pipe.of(Sale.class).at(project.at("sales").toString()).partitionBy("country");
    new Phase()
        .named("load")
        .reads(project.text("days/{yyyy-MM-dd}.txt"))
        .map((String line, TapContext<Sale> context) -> context.write(new Sale(line, "item")))
        .writes(sales);
    return project
        .tap()
        .date(date)
        .produces(sales)
        .requires(check("all", Pipe.of(Sale.class).at(project.at("sales").toString()), "xx"));
  }

  @Test
  void aCheckOnAWholeTableSeesThePeriodThatIsStaged() throws IOException {
    project.write("days/2026-12-01.txt", "fr\n");
    project.write("days/2026-12-02.txt", "xx\n");
    daily("2026-12-01").run();
    assertThatThrownBy(daily("2026-12-02")::run).hasMessageContaining("found Sale[country=xx");
    assertThat(project.files("sales"))
        .containsExactly("_SUCCESS", "country=fr/part-00000-2026-12-01.avro");
    project.write("days/2026-12-02.txt", "us\n");
    assertThat(daily("2026-12-02").run().ran()).contains("load");
    assertThat(daily("2026-12-02").run().ran()).isEmpty();
  }
}

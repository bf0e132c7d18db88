package tap.internal.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.Phase;
import tap.Pipe;
import tap.RunReport;
import tap.Tap;
import tap.TapContext;
import tap.format.Source;
import tap.format.Split;
import tap.format.text.TextFormat;
import tap.internal.build.ProjectFolder.Append;
import tap.internal.build.ProjectFolder.Upper;
import tap.internal.exec.ValuesSource;
import tap.type.RecordType;

/** What a program may change between two runs. */
class DeclarationChangeTest {
  public record Visit(String user, String page) {}

  public record Renamed(String user, String url) {}

  private record Table(Optional<String> label, List<String> rows) {}

  private ProjectFolder project;

  @BeforeEach
  void writeInput(@TempDir Path folder) throws IOException {
    project = new ProjectFolder(folder);
    project.write("in/a.txt", "a\n");
  }

  private Tap with(UnaryOperator<Phase> more) {
    Pipe<String> out = project.text("out");
    more.apply(new Phase().named("p").reads(project.text("in")).map(Upper.class)).writes(out);
    return project.tap().produces(out);
  }

  private Tap copy(Pipe<?> in, Pipe<?> out) {
    new Phase().named("p").reads(in).writes(out);
    return project.tap().produces(out);
  }

  @Test
  void parameters() throws IOException {
    with(phase -> phase.set("password", "hunter2")).run();
    assertThat(project.at(".out.tap/manifest.json")).content().doesNotContain("hunter2");
    assertThat(with(phase -> phase.set("password", "hunter2")).run().ran()).isEmpty();
    assertThat(with(phase -> phase.set("password", "x")).run().reason("p"))
        .isEqualTo("parameter password changed");
    assertThat(with(phase -> phase).run().reason("p")).isEqualTo("parameter password was removed");
  }

  @Test
  void version() {
    with(phase -> phase.version(1)).run();
    assertThat(with(phase -> phase.version(2)).run().reason("p")).isEqualTo("its version changed");
  }

  @Test
  void aSideInput() throws IOException {
    project.write("side.txt", "1\n");
    Tap tap = with(phase -> phase.dependsOn(project.text("side.txt")));
    tap.run();
    project.write("side.txt", "22\n");
    assertThat(project.relative(tap.run().reason("p"))).isEqualTo("input side.txt was modified");
  }

  @Test
  void anotherInputPath() throws IOException {
    project.write("other/a.txt", "b\n");
    project.upper("in", "out").run();
    assertThat(project.relative(project.upper("other", "out").run().reason("upper")))
        .isEqualTo("it reads other in place of in");
    assertThat(project.lines("out")).containsExactly("B");
  }

  @Test
  void valuesInMemory() throws IOException {
    Function<String, Tap> from =
        value -> copy(Pipe.from(String.class, List.of(value)), project.text("out"));
    from.apply("a").run();
    assertThat(from.apply("a").run().ran()).isEmpty();
    assertThat(from.apply("b").run().reason("p")).isEqualTo("the values of a Pipe.from changed");
    assertThat(project.lines("out")).containsExactly("b");
  }

  @Test
  void keys() {
    Function<String, Tap> by =
        key -> {
          Pipe<Visit> out = Pipe.of(Visit.class).at(project.at("out").toString());
          new Phase()
              .named("p")
              .reads(Pipe.from(Visit.class, List.of(new Visit("u", "p"))))
              .groupBy(key)
              .writes(out);
          return project.tap().produces(out);
        };
    by.apply("user").run();
    assertThat(by.apply("page").run().reason("p")).isEqualTo("its keys or steps changed");
  }

  @Test
  void aSchema() {
    String out = project.at("out").toString();
    copy(Pipe.from(Visit.class, List.of()), Pipe.of(Visit.class).at(out)).run();
    RunReport second =
        copy(Pipe.from(Renamed.class, List.of()), Pipe.of(Renamed.class).at(out)).run();
    assertThat(second.reason("p")).isEqualTo("a schema changed");
  }

  @Test
  void aFormatOption() throws IOException {
    copy(project.text("in"), project.text("out")).run();
    Pipe<String> gzipped = project.text("out").format(new TextFormat().gzipped());
    assertThat(copy(project.text("in"), gzipped).run().reason("p"))
        .isEqualTo("an output's format changed");
    assertThat(project.files("out")).containsExactly("_SUCCESS", "part-00000.txt.gz");
  }

  @Test
  void onlyTheSettingsThatAPhaseAskedFor() throws IOException {
    Pipe<String> out = project.text("out");
    new Phase()
        .named("p")
        .reads(project.text("in"))
        .map((String line, TapContext<String> context) -> context.write(line + context.get("tail")))
        .writes(out);
    Tap tap = project.tap().produces(out);
    tap.run();
    assertThat(tap.set("other", 1).threads(1).memory(1 << 20).run().ran()).isEmpty();
    assertThat(tap.set("tail", "!").run().reason("p")).isEqualTo("setting tail changed");
    assertThat(project.lines("out")).containsExactly("a!");
  }

  @Test
  void anotherEngineIsNotEvenStarted() {
    Tap tap = with(phase -> phase);
    tap.run();
    assertThat(tap.engine("hadoop").run().skipped()).containsExactly("p");
  }

  @Test
  void theClockRerunsUntilThePhaseHasAVersion() {
    Pipe<String> out = project.text("out");
    Phase phase =
        new Phase()
            .named("p")
            .reads(project.text("in"))
            .map(
                (String line, TapContext<String> context) ->
                    context.write(line + System.currentTimeMillis()))
            .writes(out);
    Tap tap = project.tap().produces(out);
    tap.run();
    assertThat(tap.run().reason("p")).contains("System.currentTimeMillis", "version(...)");
    phase.version(1);
    tap.run();
    assertThat(tap.run().ran()).isEmpty();
  }

  /** A source whose rows and version are kept outside it, as a database's are. */
  private record TableSource(String name) implements Source<String> {
    static final Map<String, Table> TABLES = new ConcurrentHashMap<>();

    @Override
    public String describe() {
      return "table " + name;
    }

    @Override
    public Optional<String> version() {
      return TABLES.get(name).label();
    }

    @Override
    public List<Split<String>> splits(RecordType<String> type, long splitBytes) {
      return new ValuesSource<>(type, TABLES.get(name).rows()).splits(type, splitBytes);
    }
  }

  @Test
  void aSourceIsReadAgainUnlessItHasAVersion() throws IOException {
    Pipe<String> middle = Pipe.of(String.class);
    Pipe<String> out = project.text("out");
    new Phase()
        .named("read")
        .reads(Pipe.of(String.class).source(new TableSource("t")))
        .map(Upper.class)
        .writes(middle);
    new Phase().named("append").reads(middle).map(new Append("!")).writes(out);
    Tap tap = project.tap().produces(out);
    TableSource.TABLES.put("t", new Table(Optional.empty(), List.of("a")));
    tap.run();
    RunReport again = tap.run();
    assertThat(again.ran()).containsExactly("read");
    assertThat(again.reason("read")).isEqualTo("input table t cannot say whether it changed");

    TableSource.TABLES.put("t", new Table(Optional.of("1"), List.of("a")));
    tap.run();
    TableSource.TABLES.put("unrelated", new Table(Optional.empty(), List.of()));
    assertThat(tap.run().ran()).isEmpty();
    TableSource.TABLES.put("t", new Table(Optional.of("2"), List.of("b")));
    assertThat(tap.run().reason("read")).isEqualTo("input table t changed");
    assertThat(project.lines("out")).containsExactly("B!");
  }
}

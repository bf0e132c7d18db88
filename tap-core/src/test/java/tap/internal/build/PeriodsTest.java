package tap.internal.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapContext;
import tap.TimePeriod;
import tap.internal.build.ProjectFolder.Append;
import tap.internal.storage.Storages;

/** Runs for several dates that share a partitioned output and a work folder. */
class PeriodsTest {
  public record Sale(String country, String item) {}

  private ProjectFolder project;

  @BeforeEach
  void writeInput(@TempDir Path folder) throws IOException {
    project = new ProjectFolder(folder);
    project.write("in/1/a.txt", "fr one\nus one\n");
    project.write("in/2/a.txt", "fr two\nde two\n");
    project.write("in/3/a.txt", "it three\n");
  }

  private Tap sales(int day, String suffix) {
    Pipe<String> middle = Pipe.of(String.class);
    Pipe<Sale> out = Pipe.of(Sale.class).at(project.at("out").toString()).partitionBy("country");
    new Phase().named("first").reads(project.text("in/" + day)).map(new Append("")).writes(middle);
    new Phase()
        .named("last")
        .reads(middle)
        .map(
            (String line, TapContext<Sale> context) ->
                context.write(new Sale(line.substring(0, 2), line.substring(3) + suffix)))
        .writes(out);
    return project.tap().produces(out);
  }

  private RunResult run(int day, String suffix, Storages storages) {
    Settings settings =
        Settings.builder()
            .timePeriod(TimePeriod.parse("2026-12-0" + day, ZoneOffset.UTC))
            .storages(storages)
            .keepBytes(0)
            .threads(1)
            .build();
    return Run.execute(Runs.plan(sales(day, suffix)), settings, RunListener.SILENT);
  }

  private List<String> run(int day, String suffix) {
    return Runs.ran(run(day, suffix, Storages.standard()));
  }

  private List<String> rows() {
    try (Stream<Sale> rows =
        project.tap().read(Pipe.of(Sale.class).at(project.at("out").toString()))) {
      return rows.map(sale -> sale.country() + " " + sale.item()).toList();
    }
  }

  @Test
  void oneDateNeverReplacesAnothersPartitions() throws IOException {
    run(1, "");
    run(2, "");
    run(3, "");
    assertThat(rows()).containsExactly("de two", "fr one", "fr two", "it three", "us one");
    Object second = project.stamps("out/country=de");

    project.write("in/1/a.txt", "fr uno\n");
    assertThat(run(1, "")).containsExactly("first", "last");
    assertThat(rows()).containsExactly("de two", "fr uno", "fr two", "it three");
    assertThat(project.at("out/country=us")).doesNotExist();
    assertThat(project.stamps("out/country=de")).isEqualTo(second);

    project.write("in/1/a.txt", "");
    run(1, "");
    assertThat(project.files("out"))
        .containsExactly(
            "_SUCCESS",
            "country=de/part-00000-2026-12-02.avro",
            "country=fr/part-00000-2026-12-02.avro",
            "country=it/part-00000-2026-12-03.avro");
    assertThat(List.of(run(1, ""), run(2, ""), run(3, ""))).allMatch(List::isEmpty);
  }

  @Test
  void datedIntermediatesAreCountedAgainPastTheLimitAndGoWithTheirPhase() throws IOException {
    run(1, "");
    String count = ".tap/test/intermediates/test.first@/bytes";
    String ofFirstDay = Files.readString(project.at(count));
    project.write(count, Long.toString(3L << 30));
    run(2, "");
    assertThat(project.at(count)).hasContent(ofFirstDay);
    project.upper("in/1", "other").run();
    assertThat(project.at(".tap/test/intermediates")).isEmptyDirectory();
  }

  @Test
  void eachDateKeepsItsIntermediates() {
    run(1, "");
    run(2, "");
    assertThat(run(1, "!")).containsExactly("last");
    assertThat(run(2, "!")).containsExactly("last");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aPowerCutAtAnyStepIsMendedByAnyDatesRun(int day) throws IOException {
    CrashingDisk start = new CrashingDisk();
    put(start, "in/1/a.txt", "fr one\nus one\n");
    put(start, "in/2/a.txt", "fr two\nde two\n");
    Runs.ran(run(1, "", on(start)));
    Runs.ran(run(2, "", on(start)));
    put(start, "in/" + day + "/a.txt", day == 1 ? "fr uno\nes uno\n" : "it three\n");
    CrashingDisk end = start.snapshot();
    Runs.ran(run(day, "", on(end)));

    boolean halted = true;
    for (int step = 0; halted; step++) {
      CrashingDisk disk = start.snapshot();
      disk.haltAt(step);
      run(day, "", on(disk));
      halted = disk.hasHalted();
      disk.powerCut(step % 2 == 0 ? () -> false : new Random(step * 31L)::nextBoolean);
      List<String> found = output(disk);
      if (found.stream().anyMatch(file -> file.contains("_SUCCESS"))) {
        assertThat(found).as("step %d", step).isIn(output(start), output(end));
      }
      assertThat(output(start).containsAll(found) || output(end).containsAll(found))
          .as("old and new parts at step %d", step)
          .isTrue();
      assertThat(found)
          .as("step %d", step)
          .containsAll(output(start).stream().filter(file -> file.contains("12-02")).toList());
      assertThat(Runs.ran(run(2, "", on(disk)))).as("step %d", step).isEmpty();
      assertThat(output(disk)).as("step %d", step).isIn(output(start), output(end));
      Runs.ran(run(day, "", on(disk)));
      assertThat(output(disk)).as("step %d", step).isEqualTo(output(end));
      assertThat(disk.files(project.at(".out.tap").toString()).keySet())
          .allMatch(file -> file.contains("manifest-"));
    }
  }

  private static Storages on(CrashingDisk disk) {
    return Storages.standard().decorated(local -> disk);
  }

  private void put(CrashingDisk disk, String name, String text) throws IOException {
    try (OutputStream out = disk.create(project.at(name).toString())) {
      out.write(text.getBytes(StandardCharsets.UTF_8));
    }
  }

  private List<String> output(CrashingDisk disk) {
    List<String> files = new ArrayList<>();
    disk.files(project.at("out").toString())
        .forEach((name, bytes) -> files.add(project.relative(name) + " " + Arrays.hashCode(bytes)));
    return files;
  }
}

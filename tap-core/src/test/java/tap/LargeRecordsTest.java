package tap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tap.relational.Aggregates;

/** Records that are large for the heap, or that become large late in the input. */
class LargeRecordsTest extends PipelineFixture {
  private static final int TINY = 50_000;
  private static final int LARGE = 5_000;
  private static final int LARGE_LENGTH = 20_000;

  record Note(int key, int time, String text) {}

  /** Arguments: the job, the input, the output and the number of threads. */
  public static void main(String[] args) {
    Pipe<String> output = Pipe.of(String.class).at(args[2]);
    Phase phase = new Phase().reads(Pipe.of(String.class).at(args[1]));
    switch (args[0]) {
      case "latest" ->
          notes(phase)
              .aggregate(
                  Aggregates.latest(Note::time),
                  (Integer key, Note note) -> "" + note.text().length());
      case "collect" ->
          notes(phase)
              .aggregate(
                  Aggregates.collect(Note::text),
                  (Integer key, List<String> texts) -> "" + String.join("", texts).length());
      default -> phase.groupAll().sortBy((String line) -> line.charAt(0) + 0);
    }
    phase.writes(output);
    Tap tap = new Tap(LargeRecordsTest.class).quiet(true).threads(Integer.parseInt(args[3]));
    tap.produces(output).run();
    System.out.println("done");
  }

  private static Phase notes(Phase phase) {
    return phase
        .map(
            (String line, TapContext<Note> context) -> {
              for (int i = 0; i < TINY + LARGE; i++) {
                context.write(new Note(i % LARGE, i, line.repeat(i < TINY ? 1 : LARGE_LENGTH)));
              }
            })
        .shuffles(Note.class)
        .groupBy(Note::key);
  }

  private List<String> run(String heap, String job, int threads) throws IOException {
    assertThat(
            ChildJvm.run(
                heap, LargeRecordsTest.class, job, path("in"), path("out.txt"), "" + threads))
        .endsWith("done");
    return Files.readAllLines(Path.of(path("out.txt")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"latest", "collect"})
  void accumulatorsThatGrowLateAreSpilled(String job) throws IOException {
    file("in/a.txt", "x");
    int length = LARGE_LENGTH + (job.equals("collect") ? TINY / LARGE : 0);
    assertThat(run("64m", job, 2)).hasSize(LARGE).containsOnly("" + length);
  }

  @ParameterizedTest
  @CsvSource({"64, 1100000, 32", "2, 15000000, 2"})
  void largeRowsAreSorted(int rows, int length, int threads) throws IOException {
    List<String> sorted = new ArrayList<>();
    IntStream.range(0, rows).forEach(i -> sorted.add(Character.toString('0' + i).repeat(length)));
    for (int i = 0; i < rows; i++) {
      file("in/%02d.txt".formatted(rows - i), sorted.get(i) + "\n");
    }
    assertThat(run("128m", "sort", threads).equals(sorted)).isTrue();
  }
}

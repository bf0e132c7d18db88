package tap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Recomputing what is up to date, where a version wrongly vouches for random numbers. */
class VerifyTest extends PipelineFixture {
  private Tap pipeline() {
    MapFunction<String, String> append =
        (line, out) -> out.write(line.equals("random") ? UUID.randomUUID().toString() : line);
    Pipe<String> lines = Pipe.of(String.class).at(path("in"));
    Pipe<String> appended =
        output(String.class, new Phase().named("append").reads(lines).map(append).version("1"));
    Pipe<String> result = Pipe.of(String.class).at(path("out.txt"));
    new Phase().named("copy").reads(appended).writes(result);
    return tap().produces(result);
  }

  private List<String> files() throws IOException {
    try (Stream<Path> files = Files.walk(dir)) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> file + " " + file.toFile().lastModified())
          .sorted()
          .toList();
    }
  }

  @Test
  void equalRowsPassAndNothingChanges() throws IOException {
    file("in/a.txt", "a");
    pipeline().run();
    List<String> before = files();
    RunReport report = pipeline().verify(true).run();
    assertThat(report.reason("append")).isEqualTo("verified: it gives the same rows");
    assertThat(report.reason("copy")).isEqualTo("verified: it gives the same rows");
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void thePhaseWhoseRowsDifferIsNamedAndNothingIsPublished() throws IOException {
    file("in/a.txt", "random");
    pipeline().run();
    List<String> before = files();

    assertThat(pipeline().run().ran()).isEmpty();
    TapException failure = catchThrowableOfType(TapException.class, pipeline().verify(true)::run);
    assertThat(failure).hasMessageContainingAll("other rows", "--force=append");
    assertThat(failure).hasMessageNotContaining("--force=copy");
    assertThat(files()).isEqualTo(before);
  }

  private void loseIntermediates() throws IOException {
    try (Stream<Path> work = Files.walk(dir.resolve("work"))) {
      work.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    }
  }

  @Test
  void aLostIntermediateIsRecomputedForTheNextPhase() throws IOException {
    file("in/a.txt", "a");
    pipeline().run();
    loseIntermediates();
    assertThat(pipeline().verify(true).run().reason("copy")).startsWith("verified");
    file("in/a.txt", "random");
    pipeline().run();
    loseIntermediates();
    String published = Files.readString(dir.resolve("out.txt"));
    assertThat(catchThrowableOfType(TapException.class, pipeline().verify(true)::run))
        .hasMessageContainingAll("out.txt", "--force=copy");
    assertThat(dir.resolve("out.txt")).hasContent(published);
  }

  @Test
  void aStalePhaseIsOnlyReported() {
    file("in/a.txt", "a");
    pipeline().run();
    file("in/b.txt", "b");
    assertThat(pipeline().verify(true).run().reason("append")).contains("b.txt was added");
    assertThat(dir.resolve("out.txt")).hasContent("a");
  }
}

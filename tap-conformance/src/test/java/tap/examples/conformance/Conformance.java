package tap.examples.conformance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import tap.Pipe;
import tap.Tap;

/**
 * The base of each part of the suite that every engine must pass. A part is an abstract subclass
 * with the tests, and a nested class in {@code LocalEngineTest}, {@code HadoopEngineTest} and
 * {@code SparkEngineTest}.
 */
abstract class Conformance {
  @TempDir Path dir;

  /** The value of {@code --engine}. */
  abstract String engine();

  /** A quiet pipeline on the engine, which works in this test's folder. */
  Tap tap() {
    return new Tap(getClass())
        .engine(engine())
        .quiet(true)
        .workDir(path("work"))
        .set("spark.master", "local[3]")
        .set("spark.driver.host", "127.0.0.1")
        .set("spark.ui.enabled", false);
  }

  /** A pipeline that cuts even a tiny input into several splits, partitions and tasks. */
  Tap scattered(long splitBytes) {
    return tap()
        .splitSize(splitBytes)
        .set("mapreduce.input.fileinputformat.split.maxsize", 400_000)
        .set("mapreduce.job.reduces", 3)
        .set("tap.spark.task.bytes", 400_000);
  }

  String path(String name) {
    return dir.resolve(name).toString();
  }

  /** Writes a file and gives its path. */
  String file(String name, String text) {
    try {
      Files.createDirectories(dir.resolve(name).getParent());
      return Files.writeString(dir.resolve(name), text).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  <T> List<T> rows(Pipe<T> pipe) {
    return rows(tap(), pipe);
  }

  static <T> List<T> rows(Tap tap, Pipe<T> pipe) {
    try (Stream<T> rows = tap.read(pipe)) {
      return rows.toList();
    }
  }
}

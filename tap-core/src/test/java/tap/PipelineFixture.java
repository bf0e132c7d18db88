package tap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** A folder, and quiet pipelines that work in it. */
abstract class PipelineFixture {
  public record Item(String key, int value) {}

  @TempDir Path dir;

  Tap tap() {
    return new Tap(getClass()).quiet(true).workDir(path("work"));
  }

  String path(String name) {
    return dir.resolve(name).toString();
  }

  String file(String name, String text) {
    try {
      Files.createDirectories(dir.resolve(name).getParent());
      return Files.writeString(dir.resolve(name), text).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Items written as "a1 b2". */
  static List<Item> list(String items) {
    return Stream.of(items.split(" "))
        .filter(item -> !item.isEmpty())
        .map(item -> new Item(item.substring(0, 1), Integer.parseInt(item.substring(1))))
        .toList();
  }

  static Pipe<Item> items(String items) {
    return Pipe.from(Item.class, list(items));
  }

  <T> List<T> rows(Pipe<T> pipe) {
    return rows(tap(), pipe);
  }

  static <T> List<T> rows(Tap tap, Pipe<T> pipe) {
    try (Stream<T> rows = tap.read(pipe)) {
      return rows.toList();
    }
  }

  /** Makes the phase write a new intermediate. */
  static <T> Pipe<T> output(Class<T> type, Phase phase) {
    Pipe<T> output = Pipe.of(type);
    phase.writes(output);
    return output;
  }
}

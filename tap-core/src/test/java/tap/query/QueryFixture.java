package tap.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import tap.Pipe;
import tap.Tap;
import tap.type.RecordType;

/** Runs queries in a temporary folder. */
abstract class QueryFixture {
  static final List<List<Object>> AGES =
      List.of(row("ann", 30L), row("bob", 25L), row("cat", 25), row("dan", 41L));
  static final List<List<Object>> LIKES =
      List.of(
          row("ann", "tea"),
          row("ann", "jam"),
          row("bob", "tea"),
          row("bob", "tea"),
          row("eve", "figs"));

  @TempDir Path folder;

  static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  Tap tap() {
    return new Tap(getClass()).workDir(folder.resolve("work").toString()).quiet(true);
  }

  static Pipe<List<Object>> listPipe() {
    return Pipe.of(RecordType.listOf(RecordType.any()));
  }

  <T> List<T> read(Pipe<T> pipe) {
    return read(tap(), pipe);
  }

  static <T> List<T> read(Tap tap, Pipe<T> pipe) {
    try (Stream<T> records = tap.read(pipe)) {
      return records.toList();
    }
  }

  List<List<Object>> rows(Subquery query) {
    return read(query.writes(listPipe()));
  }

  /** Asserts the rows in any order, each written as its values with spaces between. */
  void check(Subquery query, String... expected) {
    assertThat(text(rows(query))).containsExactlyInAnyOrder(expected);
  }

  static List<String> text(List<List<Object>> rows) {
    List<String> lines = new ArrayList<>();
    rows.forEach(row -> lines.add(String.join(" ", row.stream().map(String::valueOf).toList())));
    return lines;
  }
}

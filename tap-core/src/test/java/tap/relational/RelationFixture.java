package tap.relational;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.io.TempDir;
import tap.Pipe;
import tap.Tap;
import tap.TapException;
import tap.type.RecordType;

/** Makes relations of values and reads them back, each test in a work folder of its own. */
abstract class RelationFixture {
  static final Rewrites MERGE = new Rewrites(Rewrites.ALL.rules, -1, -1);
  static final Rewrites INDEX_LEFT = new Rewrites(Rewrites.ALL.rules, Long.MAX_VALUE, -1);
  static final Rewrites INDEX_RIGHT = new Rewrites(Rewrites.ALL.rules, -1, Long.MAX_VALUE);

  @TempDir Path folder;
  private int runs;

  static Stream<Rewrites> joinStrategies() {
    return Stream.of(MERGE, INDEX_LEFT, INDEX_RIGHT);
  }

  Tap tap() {
    return new Tap(getClass()).quiet(true).workDir(folder.resolve("work" + runs++).toString());
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  static <T> Relation<T> of(Class<T> type, T... values) {
    return of(Rewrites.ALL, type, Arrays.asList(values));
  }

  static <T> Relation<T> of(Rewrites rewrites, Class<T> type, List<T> values) {
    return Relation.of(Pipe.from(RecordType.of(type).nullable(), values), rewrites);
  }

  <T> List<T> rows(Relation<T> relation) {
    return rows(tap(), relation);
  }

  static <T> List<T> rows(Tap tap, Relation<T> relation) {
    try (Stream<T> rows = tap.read(relation.pipe())) {
      return rows.toList();
    }
  }

  /** A relation of text files, which a small split size cuts into many tasks. */
  Relation<Long> numbers(Rewrites rewrites, LongStream values) throws IOException {
    Path file = folder.resolve("numbers" + runs++ + ".txt");
    Files.write(file, values.mapToObj(Long::toString).toList());
    return Relation.of(Pipe.of(String.class).at(file.toString()), rewrites)
        .map(Long.class, Long::valueOf);
  }

  AbstractThrowableAssert<?, ? extends Throwable> assertRefused(ThrowingCallable declaration) {
    return assertThatThrownBy(declaration)
        .isInstanceOf(TapException.class)
        .hasMessageFindingMatch(getClass().getSimpleName() + "\\.java:\\d+: ");
  }
}

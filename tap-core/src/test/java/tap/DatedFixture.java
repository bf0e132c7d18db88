package tap;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** A folder in which scheduled applications run, on the morning of 2026-12-06. */
abstract class DatedFixture {
  Clock now = Clock.fixed(Instant.parse("2026-12-06T02:30:00Z"), ZoneOffset.UTC);

  @TempDir Path dir;

  void write(String path, String text) {
    try {
      Files.createDirectories(dir.resolve(path).getParent());
      Files.writeString(dir.resolve(path), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives the first days of December one line each. */
  void days(String... lines) {
    for (int i = 0; i < lines.length; i++) {
      write("in/2026-12-0" + (i + 1) + ".txt", lines[i]);
    }
  }

  Pipe<String> lines(String path) {
    return Pipe.of(String.class).at(dir + "/" + path);
  }

  /** Writes the sum of the numbers in some pipes. */
  static Pipe<String> sum(String name, Pipe<String> to, Pipe<String> from, Pipe<?>... more) {
    new Phase()
        .named(name)
        .reads(from, more)
        .groupAll()
        .<String, String>reduce(
            (numbers, context) -> {
              int sum = 0;
              for (String number : numbers) {
                sum += Integer.parseInt(number);
              }
              context.write("" + sum);
            })
        .writes(to);
    return to;
  }

  TapApp app(Consumer<Tap> definition) {
    return new TapApp() {
      @Override
      protected void define(Tap tap) {
        definition.accept(tap.clock(now));
      }
    };
  }

  RunReport run(Consumer<Tap> definition, String line) {
    return app(definition).run((line + " --quiet").strip().split(" "));
  }

  TapException failure(Consumer<Tap> definition, String line) {
    return catchThrowableOfType(TapException.class, () -> run(definition, line));
  }

  List<String> rows(String path) {
    try (Tap tap = new Tap(getClass()).temporary();
        Stream<String> rows = tap.read(lines(path))) {
      return rows.toList();
    }
  }
}

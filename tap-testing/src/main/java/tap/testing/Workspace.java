package tap.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tap.Pipe;
import tap.RunReport;
import tap.Tap;
import tap.TapApp;
import tap.internal.driver.Driver;
import tap.internal.plan.Interception;
import tap.internal.storage.LocalStorage;
import tap.relational.Relation;

/**
 * A folder in which pipelines run on the real engine, quietly and with a fixed clock. The relative
 * paths of pipes lead into it, so a test leaves nothing elsewhere. {@link WorkspaceExtension} gives
 * one to each JUnit test.
 */
public final class Workspace implements AutoCloseable {
  private final Path root;
  private final Class<?> mainClass;
  private final List<Consumer<Tap>> replacements = new ArrayList<>();
  private Clock clock = Clock.fixed(Instant.parse("2026-01-02T03:04:05Z"), ZoneOffset.UTC);

  /** A new temporary folder, for the pipelines that a test class declares. */
  public Workspace(Class<?> testClass) {
    try {
      root = Files.createTempDirectory("tap-test").toRealPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    mainClass = testClass;
  }

  /** The absolute form of a path in the workspace. */
  public Path path(String path) {
    return root.resolve(path);
  }

  /** Writes lines of text to a file, and makes the folders above it. */
  public Path write(String path, String... lines) {
    Path file = path(path);
    try {
      Files.createDirectories(file.resolveSibling(""));
      return Files.writeString(file, lines.length == 0 ? "" : String.join("\n", lines) + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Stops the clock at another moment than 2026-01-02T03:04:05Z. */
  public Workspace at(Instant now) {
    clock = Clock.fixed(now, ZoneOffset.UTC);
    return this;
  }

  /** In later runs, puts a pipe where another is. See {@link Tap#replace(Pipe, Pipe)}. */
  public <T> Workspace replace(Pipe<T> pipe, Pipe<T> replacement) {
    replacements.add(tap -> tap.replace(pipe, replacement));
    return this;
  }

  /** The same for a pipe that is known by its declared path, or its connector's description. */
  public Workspace replace(String declared, Pipe<?> replacement) {
    replacements.add(tap -> tap.replace(declared, replacement));
    return this;
  }

  /** A new pipeline that is set up for this workspace. */
  public Tap tap() {
    return adjust(new Tap(mainClass).workDir(path(".tap/test").toString()));
  }

  /** Runs the phases that these pipes need. */
  public RunReport run(Pipe<?> output, Pipe<?>... more) {
    return tap().produces(output, more).run();
  }

  /** Runs an application with a command line. */
  public RunReport run(TapApp app, String... args) {
    return run(app, tap -> {}, args);
  }

  private RunReport run(TapApp app, Consumer<Tap> options, String... args) {
    String work = path(".tap/" + app.getClass().getName()).toString();
    return app.run(tap -> options.accept(adjust(tap.workDir(work))), args);
  }

  /** The records of a pipe, which is built first if it is stale. */
  public <T> List<T> rows(Pipe<T> pipe) {
    return rows(tap(), pipe);
  }

  /** The records of a relation. */
  public <T> List<T> rows(Relation<T> relation) {
    return rows(relation.pipe());
  }

  /** The records of the files at a path. */
  public <T> List<T> rows(String path, Class<T> type) {
    return rows(Pipe.of(type).at(path(path).toString()));
  }

  /** A check that the rows of a pipe do not depend on how its work is cut up. */
  public ConsistencyCheck consistencyOf(Pipe<?> result) {
    return new ConsistencyCheck(
        this,
        options -> {
          Tap tap = tap();
          options.accept(tap);
          return List.of(rows(tap, result));
        });
  }

  /** The same check of everything that an application produces, given its command line. */
  public ConsistencyCheck consistencyOf(TapApp app, String... args) {
    return new ConsistencyCheck(
        this,
        options -> {
          Set<Tap> periods = new LinkedHashSet<>();
          run(app, options.andThen(periods::add), args);
          List<List<?>> rows = new ArrayList<>();
          periods.forEach(tap -> tap.outputs().forEach(output -> rows.add(rows(tap, output))));
          return rows;
        });
  }

  /** Removes the folder. Links in it are not followed. */
  @Override
  public void close() {
    try {
      new LocalStorage().delete(root.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static <T> List<T> rows(Tap tap, Pipe<T> pipe) {
    try (Stream<T> rows = tap.read(pipe)) {
      return rows.toList();
    }
  }

  /** Where a pipe's path leads. A URI stays as it is. */
  String resolve(String path) {
    return path.matches("[A-Za-z][A-Za-z0-9+.-]+:/.*") ? path : path(path).toString();
  }

  private Tap adjust(Tap tap) {
    tap.quiet(true).clock(clock);
    replacements.forEach(replacement -> replacement.accept(tap));
    Driver.of(tap).interception =
        new Interception() {
          @Override
          public String path(String path) {
            return resolve(path);
          }
        };
    return tap;
  }
}

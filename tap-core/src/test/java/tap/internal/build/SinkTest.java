package tap.internal.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapException;
import tap.format.RecordReader;
import tap.format.Sink;
import tap.format.Split;
import tap.format.StagedRows;
import tap.internal.build.ProjectFolder.Upper;
import tap.type.RecordType;

/** When a sink is written. */
class SinkTest {
  private static final class Table {
    final List<String> rows = new CopyOnWriteArrayList<>();
    volatile int generation;
    int writes;
    volatile boolean failing;
    volatile boolean missing;
  }

  private record TableSink(String name, boolean hasState) implements Sink<String> {
    static final Map<String, Table> TABLES = new ConcurrentHashMap<>();

    @Override
    public String describe() {
      return "table " + name;
    }

    @Override
    public void check(RecordType<String> type) throws IOException {
      if (TABLES.get(name).missing) {
        throw new IOException("There is no table " + name);
      }
    }

    @Override
    public Optional<String> state() {
      Table table = TABLES.get(name);
      return hasState
          ? Optional.of(table.generation + " " + table.rows.isEmpty())
          : Optional.empty();
    }

    @Override
    public void write(StagedRows<String> rows) throws IOException {
      Table table = TABLES.get(name);
      table.writes++;
      assertThat(rows.scratch()).isEmptyDirectory();
      for (Split<String> split : rows.splits()) {
        try (RecordReader<String> reader = rows.open(split)) {
          while (reader.next()) {
            table.rows.remove(reader.record());
            table.rows.add(reader.record());
            if (table.failing) {
              throw new IOException("The server stopped");
            }
          }
        }
      }
      rows.count("sent", rows.size());
    }
  }

  private final Table table = new Table();
  private ProjectFolder project;

  @BeforeEach
  void writeInput(@TempDir Path folder) throws IOException {
    project = new ProjectFolder(folder);
    project.write("a.txt", "a\nb\n");
    project.write("c.txt", "c\n");
    TableSink.TABLES.put("t", table);
  }

  private Tap load(boolean hasState, String... inputs) {
    Tap tap = project.tap().workDir(project.at("work").toString()).threads(1);
    for (String input : inputs) {
      Pipe<String> out = Pipe.of(String.class).sink(new TableSink("t", hasState));
      new Phase().named(input).reads(project.text(input + ".txt")).map(Upper.class).writes(out);
      tap.produces(out);
    }
    return tap;
  }

  @Test
  void aSinkIsWrittenAgainOnlyForNewInputOrALoss() throws IOException {
    Tap tap = load(true, "a");
    assertThat(tap.run().counters()).containsOnly(entry("lines", 2L), entry("sent", 2L));
    assertThat(tap.run().ran()).isEmpty();
    project.write("a.txt", "x\n");
    tap.run();
    assertThat(table.rows).containsExactly("A", "B", "X");
    table.generation = 1;
    assertThat(tap.run().reason("a")).isEqualTo("table t was dropped, emptied or changed");
    assertThat(tap.run().ran()).isEmpty();
    assertThat(table.writes).isEqualTo(3);
  }

  @Test
  void anEmptiedTableIsFilledByAllItsWritersEvenInSeparateRuns() {
    load(true, "a").run();
    load(true, "c").run();
    table.rows.clear();
    load(true, "a").run();
    load(true, "c").run();
    assertThat(table.rows).containsExactly("A", "B", "C");
    assertThat(load(true, "a").run().ran()).isEmpty();
  }

  @Test
  void aFailedWriteIsCompletedByTheNextRun() {
    table.failing = true;
    assertThatThrownBy(load(true, "a")::run).hasMessageContaining("The server stopped");
    table.failing = false;
    assertThat(load(true, "a").run().ran()).containsExactly("a");
    assertThat(table.rows).containsExactly("A", "B");
  }

  @Test
  void failingUserCodeWritesNothing() throws IOException {
    project.write("a.txt", "a\nboom\n");
    assertThatThrownBy(load(true, "a")::run).isInstanceOf(TapException.class);
    assertThat(table.writes).isZero();
  }

  @Test
  void aSinkIsCheckedBeforeAnyDataIsRead() throws IOException {
    project.write("a.txt", "boom\n");
    table.missing = true;
    assertThatThrownBy(load(true, "a")::run)
        .hasMessageContaining("There is no table t")
        .hasMessageNotContaining("boom");
  }

  @Test
  void aSinkWithoutAStateIsWrittenOnEveryRunButADryOne() {
    load(false, "a").run();
    load(false, "a").run();
    assertThat(load(false, "a").dryRun(true).run().wouldRun()).containsExactly("a");
    assertThat(table.writes).isEqualTo(2);
  }
}

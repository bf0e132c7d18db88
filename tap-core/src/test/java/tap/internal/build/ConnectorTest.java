package tap.internal.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.format.Source;
import tap.format.SourceSnapshot;
import tap.format.Split;
import tap.format.TaskSink;
import tap.format.WriteContext;
import tap.internal.driver.Driver;
import tap.internal.exec.ValuesSource;
import tap.internal.storage.ForwardingStorage;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.type.RecordType;

/** Snapshots of sources, and sinks that tasks write. */
class ConnectorTest {
  private static final List<String> LOG = new CopyOnWriteArrayList<>();
  private static final Map<String, List<String>> ATTEMPTS = new ConcurrentHashMap<>();

  /** A source whose every snapshot has other rows, unless it is named after a day. */
  private record Counter(String name) implements Source<String> {
    @Override
    public String describe() {
      return name;
    }

    @Override
    public Optional<String> version() {
      throw new AssertionError("A run asks the snapshot");
    }

    @Override
    public List<Split<String>> splits(RecordType<String> type, long splitBytes) {
      throw new AssertionError("A run asks the snapshot");
    }

    @Override
    public SourceSnapshot<String> openSnapshot() {
      LOG.add("open");
      String row = name.startsWith("2026") ? name : "row " + LOG.size();
      return new SourceSnapshot<>() {
        @Override
        public Optional<String> version() {
          return Optional.of(row);
        }

        @Override
        public List<Split<String>> splits(RecordType<String> type, long splitBytes)
            throws IOException {
          return new ValuesSource<String>(type, List.of(row)).splits(type, splitBytes);
        }

        @Override
        public void close() {
          LOG.add("close");
        }
      };
    }
  }

  private record Table() implements TaskSink<String> {
    @Override
    public String describe() {
      return "table";
    }

    @Override
    public Optional<String> state() {
      return Optional.of("there");
    }

    @Override
    public TaskWriter<String> open(String writeId, RecordType<String> type, WriteContext context) {
      String receipt = UUID.randomUUID().toString();
      List<String> rows = new ArrayList<>();
      return new TaskWriter<>() {
        @Override
        public void write(String row) throws IOException {
          if (row.equals("bad")) {
            throw new IOException("The table refuses bad");
          }
          rows.add(row);
          context.count("sent", 1);
        }

        @Override
        public void close() {
          ATTEMPTS.put(receipt, rows);
        }

        @Override
        public String receipt() {
          return receipt;
        }
      };
    }

    @Override
    public void commit(String writeId, List<String> receipts) {
      LOG.add("commit " + receipts.stream().map(ATTEMPTS::get).toList());
    }

    @Override
    public void abort(String writeId) {
      LOG.add("abort");
    }
  }

  private ProjectFolder project;

  @BeforeEach
  void clear(@TempDir Path folder) {
    project = new ProjectFolder(folder);
    LOG.clear();
  }

  @Test
  void allPhasesOfARunReadOneSnapshot() throws IOException {
    Pipe<String> in = Pipe.of(String.class).source(new Counter("counter"));
    Pipe<String> first = project.text("first");
    Pipe<String> second = project.text("second");
    new Phase().reads(in).writes(first);
    new Phase().reads(in).reads(first).writes(second);
    project.tap().produces(second).run();
    assertThat(project.lines("second")).containsExactly("row 1", "row 1");
    assertThat(LOG).containsExactly("open", "close");
    try (Stream<String> rows = project.tap().read(in)) {
      assertThat(rows).containsExactly("row 3");
    }
    assertThat(LOG).containsExactly("open", "close", "open", "close");
  }

  private Tap load(Pipe<String> in) {
    Pipe<String> table = Pipe.of(String.class).sink(new Table());
    new Phase().named("load").reads(in).writes(table);
    return project.tap().workDir(project.at("work").toString()).produces(table);
  }

  @Test
  void tasksWriteASinkWhichIsCommittedOnce() throws IOException {
    project.write("in/1.txt", "a\nb\n");
    project.write("in/2.txt", "c\n");
    assertThat(load(project.text("in")).run().counters()).containsEntry("sent", 3L);
    assertThat(load(project.text("in")).run().ran()).isEmpty();
    project.write("in/2.txt", "bad\n");
    assertThatThrownBy(load(project.text("in"))::run).hasMessageContaining("The table refuses bad");
    assertThat(LOG).containsExactly("commit [[a, b], [c]]", "abort");
    assertThat(project.files("work")).noneMatch(file -> file.contains("staging"));
  }

  @Test
  void aSecondBackfillFromASourceToASinkWritesNothing() {
    for (String day : List.of("2026-12-01", "2026-12-02", "2026-12-01", "2026-12-02")) {
      load(Pipe.of(String.class).source(new Counter(day))).every(ChronoUnit.DAYS).date(day).run();
    }
    assertThat(LOG)
        .filteredOn(entry -> entry.startsWith("commit"))
        .containsExactly("commit [[2026-12-01]]", "commit [[2026-12-02]]");
  }

  @Test
  void partsThatAnotherRunClearedAwayAreNotPublished() throws IOException {
    project.write("in/1.txt", "a\n");
    project.upper("in", "out").run();
    project.write("in/1.txt", "b\n");
    Tap tap = project.upper("in", "out");
    Driver.of(tap).view =
        storage ->
            new ForwardingStorage(storage) {
              @Override
              public Optional<FileEntry> stat(String path) throws IOException {
                if (path.endsWith("/new")
                    && super.stat(path + "/part-00000.txt").isPresent()
                    && LOG.isEmpty()) {
                  LOG.add("cleared");
                  delete(PathNames.parent(path));
                }
                return super.stat(path);
              }
            };
    assertThatThrownBy(tap::run).hasMessageContaining("nothing is published");
    assertThat(project.lines("out")).containsExactly("A");
  }
}

package tap.testing;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.format.Format;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Sink;
import tap.format.Source;
import tap.format.Split;
import tap.format.StagedRows;
import tap.internal.files.FormatChoice;
import tap.internal.storage.LocalStorage;
import tap.spi.Storage;
import tap.type.RecordType;

/** The contracts hold for sound formats and connectors, and catch unsound ones. */
class ContractsTest {
  private static final List<String> NAMES = List.of("ann", "", "zoë 😀", "bob");

  @TempDir Path dir;

  /** A store that is a set of lines in one file. A careless one has the same version always. */
  record Store(String file, boolean careless) implements Source<String>, Sink<String> {
    @Override
    public String describe() {
      return "store";
    }

    @Override
    public void check(RecordType<String> type) {}

    @Override
    public Optional<String> version() {
      return Optional.of(careless ? "1" : lines().toString());
    }

    @Override
    public Optional<String> state() {
      return version();
    }

    @Override
    public List<Split<String>> splits(RecordType<String> type, long splitBytes) {
      List<String> lines = lines();
      return IntStream.range(0, lines.size())
          .<Split<String>>mapToObj(i -> new Line("line " + i, lines.get(i)))
          .toList();
    }

    @Override
    public synchronized void write(StagedRows<String> rows) throws IOException {
      Set<String> all = new TreeSet<>(lines());
      for (Split<String> split : rows.splits()) {
        try (RecordReader<String> reader = rows.open(split)) {
          while (reader.next()) {
            all.add(reader.record());
          }
        }
      }
      Files.write(Path.of(file), all);
    }

    List<String> lines() {
      try {
        return Files.readAllLines(Path.of(file));
      } catch (IOException e) {
        throw new AssertionError(e);
      }
    }
  }

  record Line(String id, String text) implements Split<String> {
    @Override
    public String path() {
      return "store";
    }

    @Override
    public long bytes() {
      return text.length();
    }

    @Override
    public RecordReader<String> open(ReadContext context) {
      Iterator<String> once = List.of(text).iterator();
      return new RecordReader<>() {
        @Override
        public boolean next() {
          return once.hasNext() && once.next() != null;
        }

        @Override
        public String record() {
          return text;
        }

        @Override
        public String position() {
          return id;
        }

        @Override
        public void close() {}
      };
    }
  }

  @Nested
  class Avro extends FormatContract<Words.Count> {
    @Override
    protected Format format() {
      return FormatChoice.forOutput("out.avro", null).format();
    }

    @Override
    protected RecordType<Words.Count> type() {
      return RecordType.of(Words.Count.class);
    }

    @Override
    protected List<Words.Count> records() {
      return List.of(
          new Words.Count("a\nb", Long.MIN_VALUE),
          new Words.Count(null, 0),
          new Words.Count("", 1));
    }
  }

  @Nested
  class AsSource extends SourceContract<String> {
    boolean careless;

    @Override
    protected RecordType<String> type() {
      return RecordType.of(String.class);
    }

    @Override
    protected List<String> records() {
      return NAMES;
    }

    @Override
    protected Source<String> sourceHolding(List<String> records) throws IOException {
      return new Store(Files.write(dir.resolve("store"), records).toString(), careless);
    }

    @Test
    void aVersionThatNeverChangesIsCaught() {
      careless = true;
      assertThatThrownBy(this::theVersionChangesWithTheRecordsOrIsAbsent)
          .isInstanceOf(AssertionError.class);
    }
  }

  @Nested
  class AsSink extends SinkContract<String> {
    boolean careless;

    @Override
    protected RecordType<String> type() {
      return RecordType.of(String.class);
    }

    @Override
    protected List<String> records() {
      return NAMES;
    }

    @Override
    protected Sink<String> emptySink() throws IOException {
      return new Store(Files.writeString(dir.resolve("store"), "").toString(), careless);
    }

    @Override
    protected List<String> stored() throws IOException {
      return Files.readAllLines(dir.resolve("store"));
    }

    @Test
    void aStateThatMissesLostRowsIsCaught(Workspace workspace) {
      careless = true;
      assertThatThrownBy(() -> anEmptiedStoreIsWrittenAgain(workspace))
          .hasMessageContaining("Missing (4)");
    }
  }

  @Nested
  class LocalFiles extends StorageContract {
    @Override
    protected Storage storage() {
      return new LocalStorage();
    }

    @Override
    protected String newFolder() {
      return dir.resolve("folder").toString();
    }
  }
}

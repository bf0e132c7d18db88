package tap.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Sink;
import tap.format.Source;
import tap.format.Split;
import tap.format.StagedRows;
import tap.type.RecordType;

/** The connectors of the manual's page on writing one. */
class ConnectorPageTest {
  @TempDir Path folder;

  record ZipSource(String file) implements Source<String> {
    @Override
    public String describe() {
      return "archive " + file;
    }

    @Override
    public Optional<String> version() {
      return Optional.empty();
    }

    @Override
    public List<Split<String>> splits(RecordType<String> type, long splitBytes) throws IOException {
      List<Split<String>> splits = new ArrayList<>();
      try (ZipFile zip = new ZipFile(file)) {
        for (ZipEntry entry : zip.stream().toList()) {
          splits.add(new Member(file, entry.getName(), entry.getSize(), entry.getCrc()));
        }
      }
      return splits;
    }
  }

  record Member(String path, String id, long bytes, long checksum) implements Split<String> {
    @Override
    public Optional<String> contentVersion() {
      return Optional.of(bytes + " " + checksum);
    }

    @Override
    public RecordReader<String> open(ReadContext context) throws IOException {
      return new MemberReader(new ZipFile(path), id);
    }
  }

  static final class MemberReader implements RecordReader<String> {
    private final ZipFile zip;
    private final BufferedReader lines;
    private String line = "";
    private long number;

    MemberReader(ZipFile zip, String name) throws IOException {
      this.zip = zip;
      lines =
          new BufferedReader(new InputStreamReader(zip.getInputStream(zip.getEntry(name)), UTF_8));
    }

    @Override
    public boolean next() throws IOException {
      number++;
      line = lines.readLine();
      return line != null;
    }

    @Override
    public String record() {
      return line;
    }

    @Override
    public String position() {
      return "line " + number;
    }

    @Override
    public void close() throws IOException {
      zip.close();
    }
  }

  record ListSink(String file) implements Sink<String> {
    @Override
    public String describe() {
      return "list " + file;
    }

    @Override
    public Optional<String> state() throws IOException {
      return Optional.of(Files.readString(Path.of(file)));
    }

    @Override
    public void write(StagedRows<String> rows) throws IOException {
      Path draft = Files.createTempFile(Path.of(file).resolveSibling(""), "draft", null);
      try (Writer out = Files.newBufferedWriter(draft)) {
        rows.forEach((row, number) -> out.write(row + "\n"));
      }
      Files.move(draft, Path.of(file), ATOMIC_MOVE);
    }
  }

  @Nested
  class ZipSourceTest extends SourceContract<String> {
    @Override
    protected RecordType<String> type() {
      return RecordType.of(String.class);
    }

    @Override
    protected List<String> records() {
      return List.of("ann", "bob", "zoë");
    }

    @Override
    protected Source<String> sourceHolding(List<String> records) throws IOException {
      Path file = folder.resolve("lines.zip");
      try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
        for (int i = 0; i < records.size(); i++) {
          zip.putNextEntry(new ZipEntry(i + ".txt"));
          zip.write(records.get(i).getBytes(UTF_8));
        }
      }
      return new ZipSource(file.toString());
    }
  }

  @Nested
  class ListSinkTest extends SinkContract<String> {
    @Override
    protected RecordType<String> type() {
      return RecordType.of(String.class);
    }

    @Override
    protected List<String> records() {
      return List.of("ann", "bob", "zoë");
    }

    @Override
    protected boolean isAtomic() {
      return true;
    }

    @Override
    protected Sink<String> emptySink() throws IOException {
      return new ListSink(Files.writeString(folder.resolve("list"), "").toString());
    }

    @Override
    protected List<String> stored() throws IOException {
      return Files.readAllLines(folder.resolve("list"));
    }
  }
}

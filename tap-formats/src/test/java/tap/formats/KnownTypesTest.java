package tap.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.Phase;
import tap.Pipe;
import tap.RunReport;
import tap.Tap;
import tap.format.Format;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.type.RecordType;

class KnownTypesTest {
  private static final String ROW =
      "{\"%s\":[1.5],\"pad\":{\"text\":\"" + "x".repeat(300_000) + "\"}}\n";

  @TempDir Path dir;

  /** JSON lines that count the passes that find a type. */
  static final class Counting implements Format {
    private static final long serialVersionUID = 1;
    private final JsonLinesFormat json = new JsonLinesFormat();
    private final transient AtomicInteger passes = new AtomicInteger();

    @Override
    public List<String> extensions() {
      return json.extensions();
    }

    @Override
    public <T> RecordReader<T> reader(
        InputFile file, long start, long end, RecordType<T> type, ReadContext context)
        throws IOException {
      return json.reader(file, start, end, type, context);
    }

    @Override
    public <T> RecordWriter<T> writer(OutputStream out, RecordType<T> type, WriteContext context) {
      return json.writer(out, type, context);
    }

    @Override
    public RecordType<?> typeOf(List<InputFile> files) throws IOException {
      passes.incrementAndGet();
      return json.typeOf(files);
    }

    @Override
    public boolean readsAllToFindType() {
      return json.readsAllToFindType();
    }
  }

  private final Counting format = new Counting();

  private RunReport copy(boolean dryRun) {
    Pipe<Object> out = new Pipe<>(dir + "/out.jsonl");
    new Phase().reads(new Pipe<>(dir + "/in.jsonl").format(format)).writes(out);
    return new Tap(getClass()).named("copy").quiet(true).dryRun(dryRun).produces(out).run();
  }

  @Test
  void aTypeIsFoundAgainOnlyWhenTheInputChangesOrItsEntryIsDamaged() throws IOException {
    Path in = Files.writeString(dir.resolve("in.jsonl"), ROW.formatted("a"));
    copy(true);
    assertThat(dir.resolve(".tap")).doesNotExist();
    copy(false);
    assertThat(copy(false).ran()).isEmpty();
    assertThat(format.passes).hasValue(2);

    FileTime time = Files.getLastModifiedTime(in);
    Files.setLastModifiedTime(Files.writeString(in, ROW.formatted("b")), time);
    copy(false);
    assertThat(dir.resolve("out.jsonl")).hasSameBinaryContentAs(in);

    try (Stream<Path> cache = Files.list(dir.resolve(".tap/copy/cache"))) {
      for (Path entry : cache.toList()) {
        Files.writeString(entry, "damaged");
      }
    }
    assertThat(copy(false).ran()).isEmpty();
    assertThat(format.passes).hasValue(4);
  }
}

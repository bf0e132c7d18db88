package tap.testing;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Phase;
import tap.Pipe;
import tap.format.Format;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.internal.plan.Frozen;
import tap.type.RecordType;

/** The tests that every {@link Format} must pass. Extend it and give a format and some records. */
@ExtendWith(WorkspaceExtension.class)
public abstract class FormatContract<T> {
  private static final int MAX_CUTS = 500;

  /** For subclasses. */
  protected FormatContract() {}

  /** The format under test. */
  protected abstract Format format();

  /** The type of the records. */
  protected abstract RecordType<T> type();

  /** A few different records. Include awkward ones: separators and line ends in text, nulls. */
  protected abstract List<T> records();

  @Test
  void extensionsAreLowerCaseWithoutADot() {
    assertFalse(format().extensions().isEmpty(), "a format needs an extension for its parts");
    for (String extension : format().extensions()) {
      assertTrue(extension.matches("[a-z0-9_-]+"), extension);
    }
  }

  @Test
  void whatIsWrittenIsReadBack() throws IOException {
    assertTrue(records().size() > 1, "records() must give at least two records");
    format().check(type());
    assertRows(read(file(records()), 0, Long.MAX_VALUE)).areAllInOrder(records());
  }

  @Test
  void aFileWithNoRecordsIsValid() throws IOException {
    assertRows(read(file(List.of()), 0, Long.MAX_VALUE)).areNone();
  }

  @Test
  void aCopyOfTheFormatWritesTheSameBytes() throws IOException {
    assertArrayEquals(write(format(), records()), write(Frozen.of(format()).thaw(), records()));
  }

  @Test
  void rangesHoldEachRecordOnceWhereverTheFileIsCut() throws IOException {
    InputFile file = file(records());
    long step = format().isSplittable(file, type()) ? file.size() / MAX_CUTS + 1 : Long.MAX_VALUE;
    for (long cut = step; cut < file.size(); cut += step) {
      long second = Math.min(file.size(), cut + 1 + cut % 7);
      List<T> rows = read(file, 0, cut);
      rows.addAll(read(file, cut, second));
      rows.addAll(read(file, second, Long.MAX_VALUE));
      try {
        assertRows(rows).areAllInOrder(records());
      } catch (AssertionError e) {
        throw new AssertionError(
            "With cuts at bytes " + cut + " and " + second + ": " + e.getMessage(), e);
      }
    }
  }

  @Test
  void aStreamMayGiveOneByteAtATime() throws IOException {
    assertRows(read(new Trickling(file(records())), 0, Long.MAX_VALUE)).areAllInOrder(records());
  }

  @Test
  void joinedPartsHoldAllRecordsInOrder() throws IOException {
    List<T> all = records();
    List<InputFile> parts =
        List.of(file(all.subList(0, 1)), file(List.of()), file(all.subList(1, all.size())));
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    format().join(parts, joined, type());
    assertRows(read(InputFile.of("joined", joined.toByteArray()), 0, Long.MAX_VALUE))
        .areAllInOrder(all);
  }

  @Test
  void aPipelineWritesItOnceAndReadsIt(Workspace workspace) {
    Pipe<T> output = Pipe.of(type()).at("out").format(format());
    new Phase().named("write").reads(Pipe.from(type(), records())).writes(output);
    assertRun(workspace.run(output)).ran("write");
    assertRun(workspace.run(output)).ranNothing();
    assertRows(workspace.rows(Pipe.of(type()).at("out").format(format()))).areAllInOrder(records());
  }

  private InputFile file(List<T> records) throws IOException {
    return InputFile.of("sample." + format().extensions().get(0), write(format(), records));
  }

  private byte[] write(Format format, List<T> records) throws IOException {
    AtomicBoolean closed = new AtomicBoolean();
    ByteArrayOutputStream bytes =
        new ByteArrayOutputStream() {
          @Override
          public void close() {
            closed.set(true);
          }
        };
    try (RecordWriter<T> writer = format.writer(bytes, type(), WriteContext.UNCOUNTED)) {
      for (T record : records) {
        writer.write(record);
      }
    }
    assertTrue(closed.get(), "closing the writer must close its stream");
    return bytes.toByteArray();
  }

  /** Keeps every record to the end, which shows up a reader that reuses one object. */
  private List<T> read(InputFile file, long start, long end) throws IOException {
    List<T> rows = new ArrayList<>();
    try (RecordReader<T> reader =
        format().forOwnFiles().reader(file, start, end, type(), ReadContext.STRICT)) {
      while (reader.next()) {
        rows.add(reader.record());
      }
    }
    return rows;
  }

  private record Trickling(InputFile file) implements InputFile {
    @Override
    public String path() {
      return file.path();
    }

    @Override
    public long size() throws IOException {
      return file.size();
    }

    @Override
    public InputStream open(long offset) throws IOException {
      return new FilterInputStream(file.open(offset)) {
        @Override
        public int read(byte[] into, int from, int length) throws IOException {
          return in.read(into, from, Math.min(length, 1));
        }
      };
    }
  }
}

package tap.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.Rejected;
import tap.format.WriteContext;
import tap.type.RecordType;

/** Reads and writes files in memory, named "in". */
final class InMemory {
  private InMemory() {}

  /** A run that keeps its counters and rejects. */
  static final class Recording implements ReadContext, WriteContext {
    final Map<String, Long> counters = new TreeMap<>();
    final List<Rejected> rejects = new ArrayList<>();

    @Override
    public void count(String name, long n) {
      counters.merge(name, n, Long::sum);
    }

    @Override
    public void reject(FormatException problem, String rawText) {
      rejects.add(new Rejected(problem.path(), problem.position(), problem.reason(), rawText));
    }
  }

  static InputFile file(String text) {
    return InputFile.of("in", text.getBytes(UTF_8));
  }

  static <T> List<T> read(Format format, String text, Class<T> type) throws IOException {
    return read(format, text, RecordType.of(type));
  }

  static <T> List<T> read(Format format, String text, RecordType<T> type) throws IOException {
    return read(format, text.getBytes(UTF_8), type);
  }

  static <T> List<T> read(Format format, byte[] bytes, RecordType<T> type) throws IOException {
    return read(format, InputFile.of("in", bytes), type, Integer.MAX_VALUE, ReadContext.STRICT);
  }

  /** Reads split by split, if the format allows. */
  static <T> List<T> read(
      Format format, InputFile file, RecordType<T> type, int splitBytes, ReadContext context)
      throws IOException {
    format.checkInput(List.of(file), type);
    List<Long> ends = new ArrayList<>();
    if (file.size() > splitBytes && format.isSplittable(file, type)) {
      for (long end = splitBytes; end < file.size(); end += splitBytes) {
        ends.add(end);
      }
    } else if (file.size() > splitBytes) {
      ends.addAll(format.cuts(file, type, splitBytes));
    }
    ends.add(Long.MAX_VALUE);
    List<T> records = new ArrayList<>();
    long start = 0;
    for (long end : ends) {
      try (RecordReader<T> reader = format.reader(file, start, end, type, context)) {
        while (reader.next()) {
          records.add(reader.record());
        }
      }
      start = end;
    }
    return records;
  }

  /** The records of a file, by its own type, as JSON lines. */
  static String cat(Format format, String text) throws IOException {
    RecordType<Object> type = format.typeOf(file(text)).erased();
    return text(new JsonLinesFormat(), type, read(format, text, type));
  }

  static <T> String text(Format format, RecordType<T> type, List<T> records) throws IOException {
    return new String(write(format, type, records), UTF_8);
  }

  static <T> byte[] write(Format format, RecordType<T> type, List<T> records) throws IOException {
    return write(format, type, records, WriteContext.UNCOUNTED);
  }

  static <T> byte[] write(Format format, RecordType<T> type, List<T> records, WriteContext context)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (RecordWriter<T> writer = format.writer(out, type, context)) {
      for (T record : records) {
        writer.write(record);
      }
    }
    return out.toByteArray();
  }
}

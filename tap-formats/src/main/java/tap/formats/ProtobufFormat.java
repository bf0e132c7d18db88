package tap.formats;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.formats.internal.protobuf.MessageFiles;
import tap.internal.format.Concatenation;
import tap.type.RecordType;

/**
 * Files of Protobuf messages, each after its length, as {@code writeDelimitedTo} writes them. The
 * record type is a generated message class. Fields that the class does not know are kept.
 */
public final class ProtobufFormat implements Format {
  private static final long serialVersionUID = 1L;
  private static final String NEEDS_CLASS =
      "Protobuf files need a generated message class as the record type";

  private final int maxRecordBytes;
  private final int maxDepth;

  /** Messages of up to 256 MiB that nest up to 100 deep. */
  public ProtobufFormat() {
    this(256 << 20, 100);
  }

  private ProtobufFormat(int maxRecordBytes, int maxDepth) {
    if (maxRecordBytes < 1 || maxDepth < 1) {
      throw new IllegalArgumentException("A limit must be at least 1");
    }
    this.maxRecordBytes = maxRecordBytes;
    this.maxDepth = maxDepth;
  }

  /** Sets the largest message that is read or written. */
  public ProtobufFormat maxRecordBytes(int bytes) {
    return new ProtobufFormat(bytes, maxDepth);
  }

  /** Sets how deep the messages inside a message may nest. */
  public ProtobufFormat maxDepth(int depth) {
    return new ProtobufFormat(maxRecordBytes, depth);
  }

  @Override
  public List<String> extensions() {
    return List.of("pb");
  }

  @Override
  public void check(RecordType<?> type) {
    if (!MessageFiles.isMessage(type)) {
      throw new IllegalArgumentException(
          NEEDS_CLASS + ", not " + type + ". Map to one, or use another format");
    }
  }

  @Override
  public <T> RecordReader<T> reader(
      InputFile file, long start, long end, RecordType<T> type, ReadContext context)
      throws IOException {
    check(type);
    return new MessageFiles(maxRecordBytes, maxDepth).reader(file, start, end, type, context);
  }

  @Override
  public List<Long> cuts(InputFile file, RecordType<?> type, long splitBytes) throws IOException {
    return MessageFiles.cuts(file, splitBytes);
  }

  @Override
  public <T> RecordWriter<T> writer(OutputStream out, RecordType<T> type, WriteContext context) {
    check(type);
    return new MessageFiles(maxRecordBytes, maxDepth).writer(out, type);
  }

  @Override
  public RecordType<?> typeOf(InputFile file) throws FormatException {
    throw new FormatException(
        file.path(),
        "",
        NEEDS_CLASS
            + ", since they do not name their fields. Read them with Pipe.of(YourMessage.class)");
  }

  @Override
  public <T> void join(List<InputFile> parts, OutputStream out, RecordType<T> type)
      throws IOException {
    Concatenation.write(parts, out);
  }

  @Override
  public String toString() {
    return "Protobuf";
  }
}

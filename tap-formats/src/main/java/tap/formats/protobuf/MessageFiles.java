package tap.formats.protobuf;

import com.google.protobuf.Message;
import java.io.IOException;
import java.io.OutputStream;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.type.RecordType;

/** Reads and writes length-delimited messages within limits. */
public record MessageFiles(int maxRecordBytes, int maxDepth) {
  /** Whether a type is a generated message that cannot be null. */
  public static boolean isMessage(RecordType<?> type) {
    return Message.class.isAssignableFrom(type.javaClass()) && !type.isNullable();
  }

  /** Reads a whole file: nothing in it marks where a message starts. */
  public <T> RecordReader<T> reader(InputFile file, RecordType<T> type, ReadContext context)
      throws IOException {
    return new MessageReader<>(file, MessageModel.defaultInstance(type.javaClass()), context, this);
  }

  /** Starts a file. */
  public <T> RecordWriter<T> writer(OutputStream out, RecordType<T> type) {
    return new MessageWriter<>(out, type, this);
  }

  String tooLarge(long size) {
    return "a message of "
        + size
        + " bytes is over the limit of "
        + maxRecordBytes
        + ", which is ProtobufFormat.maxRecordBytes";
  }

  String tooDeep() {
    return "a message is nested more than "
        + maxDepth
        + " deep. The limit is ProtobufFormat.maxDepth";
  }
}

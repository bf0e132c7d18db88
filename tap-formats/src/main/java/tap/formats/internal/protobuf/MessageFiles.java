package tap.formats.internal.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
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

  /** Offsets between messages, found by stepping from length to length. */
  public static List<Long> cuts(InputFile file, long splitBytes) throws IOException {
    List<Long> cuts = new ArrayList<>();
    try (InputStream in = file.open(0)) {
      CodedInputStream messages = CodedInputStream.newInstance(in, 1 << 16);
      long offset = 0;
      long lastCut = 0;
      while (!messages.isAtEnd()) {
        if (offset - lastCut >= splitBytes) {
          cuts.add(offset);
          lastCut = offset;
        }
        messages.skipRawBytes(messages.readRawVarint32());
        offset += messages.getTotalBytesRead();
        messages.resetSizeCounter();
      }
      return cuts;
    } catch (InvalidProtocolBufferException damaged) {
      return cuts; // The reader of the last range says what is wrong.
    }
  }

  /** Reads the messages between two {@link #cuts}. */
  public <T> RecordReader<T> reader(
      InputFile file, long start, long end, RecordType<T> type, ReadContext context)
      throws IOException {
    return new MessageReader<>(
        file, start, end, MessageModel.defaultInstance(type.javaClass()), context, this);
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

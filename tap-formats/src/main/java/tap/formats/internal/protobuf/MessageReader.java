package tap.formats.internal.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;

/** The messages in a range of a file. The file may end only between two of them. */
final class MessageReader<T> implements RecordReader<T> {
  private final String path;
  private final InputStream in;
  private final Message empty;
  private final ReadContext context;
  private final MessageFiles limits;
  private final long end;
  private final boolean fromTop;
  private long count;
  private long start;
  private long offset;
  private Message message;

  MessageReader(
      InputFile file, long from, long end, Message empty, ReadContext context, MessageFiles limits)
      throws IOException {
    this.path = file.path();
    this.in = new BufferedInputStream(file.open(from), 1 << 16);
    this.offset = from;
    this.end = end;
    this.fromTop = from == 0;
    this.empty = empty;
    this.message = empty;
    this.context = context;
    this.limits = limits;
  }

  @Override
  public boolean next() throws IOException {
    for (int first = in.read(); first >= 0 && offset < end; first = in.read()) {
      start = offset;
      count++;
      int length = readLength(first);
      byte[] bytes = in.readNBytes(length);
      offset += length;
      if (bytes.length < length) {
        throw truncated();
      }
      String problem = parse(bytes);
      if (problem == null) {
        return true;
      }
      context.reject(
          new FormatException(path, position(), problem),
          Base64.getEncoder().encodeToString(bytes));
    }
    return false;
  }

  private int readLength(int first) throws IOException {
    long length = first & 0x7F;
    offset++;
    for (int next = first, shift = 7;
        next >= 0x80 && length <= limits.maxRecordBytes();
        shift += 7) {
      next = in.read();
      offset++;
      if (next < 0) {
        throw truncated();
      }
      length = shift > 28 ? Long.MAX_VALUE : length | (long) (next & 0x7F) << shift;
    }
    if (length > limits.maxRecordBytes()) {
      throw new FormatException(
          path,
          position(),
          limits.tooLarge(length) + ". Or the file is not of length-delimited messages");
    }
    return (int) length;
  }

  private FormatException truncated() {
    return new FormatException(
        path,
        position(),
        "the file ends inside a message. It is truncated, or its messages were not written with their lengths (writeDelimitedTo)");
  }

  /** Sets the current message, or returns what is wrong. */
  private @Nullable String parse(byte[] bytes) {
    String name = empty.getDescriptorForType().getName();
    CodedInputStream input = CodedInputStream.newInstance(bytes);
    input.setRecursionLimit(limits.maxDepth());
    try {
      message = empty.getParserForType().parseFrom(input, KnownExtensions.registry());
      input.checkLastTagWas(0);
    } catch (InvalidProtocolBufferException e) {
      return String.valueOf(e.getMessage()).contains("levels of nesting")
          ? limits.tooDeep()
          : "the bytes are not a " + name + ": " + e.getMessage();
    } catch (StackOverflowError e) {
      return "a message is nested too deeply for this thread's stack. Raise -Xss";
    }
    if (message.getUnknownFields().getSerializedSize() > 0) {
      // The parser takes a known field of the wrong wire type for an unknown one.
      for (int number : message.getUnknownFields().asMap().keySet()) {
        FieldDescriptor field = empty.getDescriptorForType().findFieldByNumber(number);
        if (field != null && field.getType() != FieldDescriptor.Type.ENUM && !field.isMapField()) {
          return "field "
              + field.getName()
              + " has another type in the file than in "
              + name
              + ". Read the file with the class that wrote it";
        }
      }
    }
    return null;
  }

  @Override
  @SuppressWarnings("unchecked")
  public T record() {
    return (T) message;
  }

  @Override
  public String position() {
    return (fromTop ? "message " + count : "message") + " at byte " + start;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}

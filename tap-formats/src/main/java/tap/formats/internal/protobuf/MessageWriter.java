package tap.formats.internal.protobuf;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import tap.format.FormatException;
import tap.format.RecordWriter;
import tap.internal.type.Utf8Text;
import tap.type.RecordType;
import tap.type.TypeException;

/** Writes messages with their lengths, and refuses those that would not read back equal. */
final class MessageWriter<T> implements RecordWriter<T> {
  private final OutputStream file;
  private final CodedOutputStream out;
  private final RecordType<T> type;
  private final MessageFiles limits;

  MessageWriter(OutputStream file, RecordType<T> type, MessageFiles limits) {
    this.file = file;
    this.out = CodedOutputStream.newInstance(file, 1 << 16);
    this.type = type;
    this.limits = limits;
    out.useDeterministicSerialization();
  }

  @Override
  public void write(T record) throws IOException {
    if (!type.javaClass().isInstance(record)) {
      throw new FormatException(
          "a record is "
              + (record == null ? "null" : "a " + record.getClass().getName())
              + ", not a "
              + type);
    }
    Message message = (Message) record;
    check(message, 0);
    if (!message.isInitialized()) {
      throw new FormatException(
          "a " + type + " lacks the required fields " + message.getInitializationErrorString());
    }
    if (message.getSerializedSize() > limits.maxRecordBytes()) {
      throw new FormatException(limits.tooLarge(message.getSerializedSize()));
    }
    out.writeMessageNoTag(message);
  }

  /** The library would write any depth, and a question mark for half a surrogate pair. */
  private void check(Message message, int depth) throws FormatException {
    if (depth > limits.maxDepth()) {
      throw new FormatException(limits.tooDeep());
    }
    for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
      boolean text = field.getJavaType() == FieldDescriptor.JavaType.STRING;
      if (text
          || (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
              && (field.isRepeated() || message.hasField(field)))) {
        Object value = message.getField(field);
        for (Object item : field.isRepeated() ? (List<?>) value : List.of(value)) {
          if (text) {
            checkText(field, (String) item);
          } else {
            check((Message) item, depth + 1);
          }
        }
      }
    }
  }

  private static void checkText(FieldDescriptor field, String text) throws FormatException {
    try {
      Utf8Text.check(text);
    } catch (TypeException e) {
      throw new FormatException("", "", "field " + field.getName() + ": " + e.getMessage(), e);
    }
  }

  @Override
  public void close() throws IOException {
    try (file) {
      out.flush();
    }
  }
}

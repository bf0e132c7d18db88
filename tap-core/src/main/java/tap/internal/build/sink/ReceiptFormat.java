package tap.internal.build.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.TaskSink;
import tap.format.WriteContext;
import tap.type.RecordType;

/**
 * Sends a task's rows to a sink, and leaves the sink's receipt as the task's part. Every engine
 * keeps the parts of just one attempt at each task, so the parts are the receipts to commit.
 */
record ReceiptFormat(TaskSink<?> sink, String writeId) implements Format {
  @Override
  public List<String> extensions() {
    return List.of("receipt");
  }

  @Override
  public <T> RecordReader<T> reader(
      InputFile file, long start, long end, RecordType<T> type, ReadContext context)
      throws IOException {
    throw new FormatException(file.path(), "", "a receipt holds no records");
  }

  @Override
  public <T> RecordWriter<T> writer(OutputStream out, RecordType<T> type, WriteContext context)
      throws IOException {
    @SuppressWarnings("unchecked") // A pipe's sink is of the pipe's type.
    TaskSink.TaskWriter<T> rows = ((TaskSink<T>) sink).open(writeId, type, context);
    return new RecordWriter<>() {
      private boolean closed;

      @Override
      public void write(T record) throws IOException {
        rows.write(record);
      }

      @Override
      public void close() throws IOException {
        if (!closed) {
          closed = true;
          try (out) {
            rows.close();
            out.write(rows.receipt().getBytes(UTF_8));
          }
        }
      }
    };
  }
}

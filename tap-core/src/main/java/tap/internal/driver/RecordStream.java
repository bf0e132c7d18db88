package tap.internal.driver;

import java.io.IOException;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import tap.TapException;
import tap.format.RecordReader;
import tap.internal.report.FailureText;

/**
 * A reader as a stream. It is closed with the stream, or as soon as it has been read to its end.
 */
final class RecordStream<T> extends Spliterators.AbstractSpliterator<T> {
  private final RecordReader<T> reader;
  private boolean closed;

  private RecordStream(RecordReader<T> reader) {
    super(Long.MAX_VALUE, Spliterator.ORDERED);
    this.reader = reader;
  }

  static <T> Stream<T> of(RecordReader<T> reader) {
    RecordStream<T> records = new RecordStream<>(reader);
    return StreamSupport.stream(records, false).onClose(records::close);
  }

  @Override
  public boolean tryAdvance(Consumer<? super T> action) {
    try {
      if (closed || !reader.next()) {
        close();
        return false;
      }
    } catch (IOException e) {
      throw new TapException(FailureText.of(e), e);
    }
    action.accept(reader.record());
    return true;
  }

  private void close() {
    try {
      if (!closed) {
        closed = true;
        reader.close();
      }
    } catch (IOException e) {
      throw new TapException(FailureText.of(e), e);
    }
  }
}

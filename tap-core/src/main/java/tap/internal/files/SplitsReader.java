package tap.internal.files;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Source;
import tap.format.Split;
import tap.type.RecordType;

/** Reads a whole source on one thread, in order. */
public final class SplitsReader<T> implements RecordReader<T> {
  private static final long SPLIT_BYTES = 1L << 30;

  private final Iterator<Split<T>> splits;
  private final ReadContext context;
  private @Nullable RecordReader<T> current;
  private @Nullable Closeable owned;

  @SuppressWarnings("unchecked") // A dataset's source is of the dataset's type.
  public SplitsReader(Source<T> source, RecordType<?> type, ReadContext context)
      throws IOException {
    this.splits = source.splits((RecordType<T>) type, SPLIT_BYTES).iterator();
    this.context = context;
  }

  /** Has this reader close something more at its end, and returns it. */
  public SplitsReader<T> closing(Closeable resource) {
    owned = resource;
    return this;
  }

  @Override
  public boolean next() throws IOException {
    while (current == null || !current.next()) {
      closeSplit();
      if (!splits.hasNext()) {
        close();
        return false;
      }
      current = splits.next().open(context);
    }
    return true;
  }

  @Override
  public T record() {
    return requireNonNull(current).record();
  }

  @Override
  public String position() {
    return current == null ? "" : current.position();
  }

  @Override
  public void close() throws IOException {
    Closeable last = owned;
    owned = null;
    try (last) {
      closeSplit();
    }
  }

  private void closeSplit() throws IOException {
    RecordReader<T> open = current;
    current = null;
    if (open != null) {
      open.close();
    }
  }
}

package tap.internal.exec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Source;
import tap.format.Split;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.codec.Codec;
import tap.internal.fingerprint.Hash;
import tap.type.RecordType;

/** Values in memory. They are held encoded, so they need not be serializable and are read fresh. */
public final class ValuesSource<T> implements Source<T> {
  private static final long serialVersionUID = 1;
  private static final String NAME = "values in memory";

  private final byte[] bytes;
  // Where each value starts, and where the last one ends.
  private final int[] starts;

  @SuppressWarnings("unchecked")
  public ValuesSource(RecordType<T> type, List<?> values) {
    Codec<T> codec = Codec.of(type);
    ByteSink out = new ByteSink(256);
    starts = new int[values.size() + 1];
    for (int i = 0; i < values.size(); i++) {
      codec.write((T) values.get(i), out);
      starts[i + 1] = out.size();
    }
    bytes = out.toByteArray();
  }

  @Override
  public String describe() {
    return NAME;
  }

  @Override
  public Optional<String> version() {
    return Optional.of((starts.length - 1) + " values, " + Hash.of(bytes));
  }

  @Override
  public List<Split<T>> splits(RecordType<T> type, long splitBytes) {
    List<Split<T>> splits = new ArrayList<>();
    int first = 0;
    for (int end = 1; end < starts.length; end++) {
      if (starts[end] - starts[first] >= splitBytes || end == starts.length - 1) {
        splits.add(
            new Values<>(type, Arrays.copyOfRange(bytes, starts[first], starts[end]), first, end));
        first = end;
      }
    }
    return splits;
  }

  private static final class Values<T> implements Split<T> {
    private static final long serialVersionUID = 1;

    private final RecordType<T> type;
    private final byte[] encoded;
    private final int first;
    private final int end;

    Values(RecordType<T> type, byte[] encoded, int first, int end) {
      this.type = type;
      this.encoded = encoded;
      this.first = first;
      this.end = end;
    }

    @Override
    public String id() {
      return "value " + first;
    }

    @Override
    public String path() {
      return NAME;
    }

    @Override
    public Optional<String> contentVersion() {
      return Optional.of(Hash.of(encoded));
    }

    @Override
    public long bytes() {
      return encoded.length;
    }

    @Override
    public RecordReader<T> open(ReadContext context) {
      Codec<T> codec = Codec.of(type);
      ByteSource source = new ByteSource();
      source.reset(encoded, 0, encoded.length);
      return new RecordReader<>() {
        private int number = first;
        private @Nullable T record;

        @Override
        public boolean next() {
          if (number == end) {
            return false;
          }
          number++;
          record = codec.read(source);
          return true;
        }

        @Override
        @SuppressWarnings("NullAway") // Null only when the type is nullable.
        public T record() {
          return record;
        }

        @Override
        public String position() {
          return "value " + number;
        }

        @Override
        public void close() {}
      };
    }
  }
}

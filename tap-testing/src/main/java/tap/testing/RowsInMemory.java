package tap.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Split;
import tap.format.StagedRows;
import tap.type.RecordType;

/** Rows for a sink, a split each. Those from position {@code readable} on cannot be read. */
record RowsInMemory<T>(RecordType<T> type, List<T> rows, int readable, Path scratch)
    implements StagedRows<T> {

  private record OneRow<T>(String id, T row, boolean fails) implements Split<T> {
    @Override
    public String path() {
      return "the contract's rows";
    }

    @Override
    public long bytes() {
      return 1;
    }

    @Override
    public RecordReader<T> open(ReadContext context) {
      return new RecordReader<>() {
        private int calls;

        @Override
        public boolean next() throws IOException {
          if (fails) {
            throw new IOException("on purpose");
          }
          return calls++ == 0;
        }

        @Override
        public T record() {
          return row;
        }

        @Override
        public String position() {
          return id;
        }

        @Override
        public void close() {}
      };
    }
  }

  @Override
  public long size() {
    return rows.size();
  }

  @Override
  public List<Split<T>> splits() {
    return IntStream.range(0, rows.size())
        .<Split<T>>mapToObj(i -> new OneRow<>("row " + i, rows.get(i), i >= readable))
        .toList();
  }

  @Override
  public RecordReader<T> open(Split<T> split) throws IOException {
    return split.open(ReadContext.STRICT);
  }

  @Override
  public int threads() {
    return 1;
  }

  @Override
  public void count(String name, long n) {}
}

package tap.cassandra;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.Row;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.Pushdown;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.spi.ColumnBinding;
import tap.type.RecordType;
import tap.type.TypeException;

/** Turns the pages of a slice into records. */
final class SliceReader<T> implements RecordReader<T> {
  private static final ByteBuffer NO_ELEMENTS = ByteBuffer.allocate(Integer.BYTES);

  private final TokenSlice<T> slice;
  private final Pages pages;
  private final ReadContext context;
  private final List<Selection.Item> items;
  private final RecordType<?>[] types;
  private final @Nullable Object[] values;
  private Decoder[] decoders = new Decoder[0];
  private Iterator<Row> rows = Collections.emptyIterator();
  private @Nullable Row row;
  private @Nullable T record;
  private long number;

  SliceReader(TokenSlice<T> slice, Pages pages, ReadContext context) {
    this.slice = slice;
    this.pages = pages;
    this.context = context;
    Selection<T> selection = slice.selection();
    items = selection.needed(context.pushdown());
    types =
        items.stream().map(item -> selection.fieldOf(item).type()).toArray(RecordType<?>[]::new);
    values = selection.type().fields().stream().map(Pushdown::blank).toArray();
  }

  @Override
  public boolean next() throws IOException {
    while (true) {
      while (!rows.hasNext()) {
        AsyncResultSet page = pages.next(context);
        if (page == null) {
          return false;
        }
        if (decoders.length == 0) {
          decoders = decoders(page.getColumnDefinitions());
        }
        rows = page.currentPage().iterator();
      }
      row = rows.next();
      number++;
      if (decode(row)) {

        return true;
      }
    }
  }

  private Decoder[] decoders(ColumnDefinitions columns) {
    return IntStream.range(0, types.length)
        .mapToObj(i -> Decoders.of(columns.get(i).getType(), types[i]))
        .toArray(Decoder[]::new);
  }

  /** Makes the record of a row, or rejects the row. */
  private boolean decode(Row cells) throws IOException {
    int i = 0;
    try {
      for (; i < types.length; i++) {
        ByteBuffer bytes = cells.getBytesUnsafe(i);
        if (bytes == null && items.get(i).emptyWhenNull()) {
          bytes = NO_ELEMENTS;
        }
        values[items.get(i).field()] = Decoders.cell(decoders[i], bytes, types[i]);
      }
      record = ColumnBinding.create(slice.selection().type(), values);
      return true;
    } catch (TypeException e) {
      String column = i < types.length ? "column " + items.get(i).column() + ": " : "";
      context.reject(
          new FormatException(slice.path(), position(), column + e.getMessage(), e),
          cells.getFormattedContents());
      return false;
    }
  }

  @Override
  public T record() {
    return requireNonNull(record);
  }

  @Override
  public String position() {
    List<String> key = new ArrayList<>();
    for (int i = 0; row != null && i < items.size(); i++) {
      if (items.get(i).isKey()) {
        key.add(CqlTypes.show(items.get(i).column(), row.getType(i), row.getBytesUnsafe(i)));
      }
    }
    return key.isEmpty()
        ? "row " + number + " of " + slice.id()
        : "the row with " + String.join(", ", key);
  }

  @Override
  public void close() {
    pages.close();
  }
}

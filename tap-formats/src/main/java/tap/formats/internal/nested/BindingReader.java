package tap.formats.internal.nested;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.internal.format.BadValue;
import tap.type.RecordType;

/** The values of a JSON or EDN file as records. */
public final class BindingReader<T> implements RecordReader<T> {
  private final String path;
  private final NodeReader values;
  private final RecordType<T> type;
  private final NodeBinder binder;
  private final ReadContext context;
  private @Nullable Object record;

  public BindingReader(
      String path, NodeReader values, RecordType<T> type, NodeBinder binder, ReadContext context) {
    this.path = path;
    this.values = values;
    this.type = type;
    this.binder = binder;
    this.context = context;
  }

  @Override
  public boolean next() throws IOException {
    while (true) {
      try {
        NestedValue value = values.next();
        if (value == null) {
          binder.countMissing(context);
          return false;
        }
        record = binder.bindRecord(type, value);
        return true;
      } catch (BadValue bad) {
        context.reject(new FormatException(path, position(), bad.reason()), values.raw());
      } catch (UncheckedIOException e) {
        throw e.getCause();
      }
    }
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // bound to the type, which says whether null is a T
  public T record() {
    return (T) record;
  }

  @Override
  public String position() {
    return values.position();
  }

  @Override
  public void close() throws IOException {
    values.close();
  }
}

package tap.testing;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import tap.Spool;
import tap.type.RecordType;

/** Snapshots of records in memory. Each pass gives fresh copies. */
final class ListSpool<T> implements Spool<T> {
  private final RecordType<T> type;
  private final List<T> records = new ArrayList<>();

  ListSpool(RecordType<T> type) {
    this.type = type;
  }

  @Override
  public void add(T record) {
    if (record == null && !type.isNullable()) {
      throw new NullPointerException("a record of " + type + " cannot be null");
    }
    records.add(type.copy(record));
  }

  @Override
  public long size() {
    return records.size();
  }

  @Override
  public void clear() {
    records.clear();
  }

  @Override
  public Iterator<T> iterator() {
    return toList().iterator();
  }

  List<T> toList() {
    return records.stream().map(type::copy).toList();
  }
}

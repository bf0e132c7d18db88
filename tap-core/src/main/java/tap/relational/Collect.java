package tap.relational;

import java.util.ArrayList;
import java.util.List;
import tap.Aggregate;
import tap.type.RecordType;

/** Gathers a group in a list. */
record Collect<T>(RecordType<List<T>> accumulatorType) implements Aggregate<T, List<T>, List<T>> {
  static <T> Typed<T, List<T>> of(RecordType<T> type) {
    RecordType<List<T>> lists = RecordType.listOf(type);
    return Typed.named("collect", new Collect<>(lists), lists).keepingValues();
  }

  @Override
  public List<T> create() {
    return new ArrayList<>();
  }

  @Override
  public List<T> add(List<T> list, T record) {
    list.add(record);
    return list;
  }

  @Override
  public List<T> merge(List<T> earlier, List<T> later) {
    earlier.addAll(later);
    return earlier;
  }

  @Override
  public List<T> finish(List<T> list) {
    return list;
  }
}

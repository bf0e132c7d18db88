package tap.type;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map with keys of any type. */
final class MapType<T> extends RecordType<T> {
  private static final long serialVersionUID = 1L;

  private final RecordType<?> key;
  private final RecordType<?> value;
  private final Class<?> implementation;
  private final boolean sorted;

  MapType(Class<?> declared, RecordType<?> key, RecordType<?> value) {
    super(Kind.MAP, declared);
    this.key = key.nonNull();
    this.value = value;
    this.implementation = Containers.implementation(declared);
    this.sorted = Containers.isSorted(implementation);
  }

  @Override
  public RecordType<?> mapKey() {
    return key;
  }

  @Override
  public RecordType<?> mapValue() {
    return value;
  }

  @Override
  public void check(Object map) {
    super.check(map);
    if (sorted) {
      Containers.refuseComparator(map);
    }
  }

  @Override
  @SuppressWarnings("unchecked")
  public Map<@Nullable Object, @Nullable Object> newMap() {
    return (Map<@Nullable Object, @Nullable Object>)
        Containers.create(implementation, key.javaClass());
  }

  @Override
  public boolean isMutable() {
    return true;
  }

  @Override
  @SuppressWarnings("unchecked")
  public T newInstance() {
    return (T) newMap();
  }

  @Override
  @SuppressWarnings("unchecked")
  T copyOf(T map) {
    check(map);
    Map<@Nullable Object, @Nullable Object> copy = newMap();
    for (Map.Entry<?, ?> entry : ((Map<?, ?>) map).entrySet()) {
      copy.put(key.copyPart(entry.getKey()), value.copyPart(entry.getValue()));
    }
    return (T) copy;
  }

  @Override
  Object identity() {
    return List.of(key, value);
  }

  @Override
  String describe() {
    return javaClass().getSimpleName() + "<" + key + ", " + value + ">";
  }
}

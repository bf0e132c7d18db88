package tap.internal.type;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.type.Kind;
import tap.type.RecordType;

/** A map with keys of any type. */
public final class MapType<T> extends RecordType<T> {
  private static final long serialVersionUID = 1L;

  private final RecordType<?> key;
  private final RecordType<?> value;
  private final Class<?> implementation;
  private final boolean sorted;

  public MapType(Class<?> declared, RecordType<?> key, RecordType<?> value) {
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
  protected T copyOf(T map) {
    check(map);
    Map<@Nullable Object, @Nullable Object> copy = newMap();
    for (Map.Entry<?, ?> entry : ((Map<?, ?>) map).entrySet()) {
      copy.put(copyPart(key, entry.getKey()), copyPart(value, entry.getValue()));
    }
    return (T) copy;
  }

  @Override
  protected Object identity() {
    return List.of(key, value);
  }

  @Override
  protected String describe() {
    return javaClass().getSimpleName() + "<" + key + ", " + value + ">";
  }
}

package tap.type;

import java.util.List;
import org.apache.avro.generic.GenericContainer;

/** One of several types: the subclasses of a sealed type, or the branches of an Avro union. */
final class UnionType<T> extends RecordType<T> {
  private static final long serialVersionUID = 1L;

  @SuppressWarnings("serial")
  private final List<RecordType<?>> branches;

  UnionType(Class<?> javaClass, List<RecordType<?>> branches) {
    super(Kind.UNION, javaClass);
    this.branches = List.copyOf(branches);
  }

  @Override
  public List<RecordType<?>> branches() {
    return branches;
  }

  @Override
  public int branchIndex(Object value) {
    int found = -1;
    for (int i = 0; i < branches.size(); i++) {
      RecordType<?> branch = branches.get(i);
      if (value instanceof GenericContainer named
          && branch.name().equals(named.getSchema().getFullName())) {
        return i;
      }
      if (branch.javaClass().isInstance(value) && !AvroTypes.isGeneric(branch)) {
        if (branch.javaClass() == value.getClass()) {
          return i;
        }
        found = found < 0 ? i : found;
      }
    }
    if (found < 0) {
      throw new TypeException("A " + value.getClass().getName() + " is none of " + branches);
    }
    return found;
  }

  @Override
  public RecordType<?> typeOf(Object value) {
    return branches.get(branchIndex(value));
  }

  @Override
  @SuppressWarnings("unchecked")
  T copyOf(T value) {
    return (T) typeOf(value).erased().copyOf(value);
  }

  @Override
  Object identity() {
    return branches;
  }

  @Override
  String describe() {
    return javaClass() == Object.class ? "one of " + branches : javaClass().getSimpleName();
  }
}

package tap.internal.type;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.avro.generic.GenericContainer;
import tap.internal.type.avro.AvroTypes;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** One of several types: the subclasses of a sealed type, or the branches of an Avro union. */
public final class UnionType<T> extends RecordType<T> {
  private static final long serialVersionUID = 1L;

  @SuppressWarnings("serial")
  private final List<RecordType<?>> branches;

  public UnionType(Class<?> javaClass, List<RecordType<?>> branches) {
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
  protected T copyOf(T value) {
    return (T) requireNonNull(copyPart(typeOf(value), value));
  }

  @Override
  protected Object identity() {
    return branches;
  }

  @Override
  protected String describe() {
    return javaClass() == Object.class ? "one of " + branches : javaClass().getSimpleName();
  }
}

package tap.internal.type;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.internal.codec.gen.RecordAccess;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordModel;
import tap.type.RecordType;
import tap.type.TypeException;

/** A record of any family, which its {@link RecordModel} takes apart and builds. */
public final class StructType<T> extends RecordType<T> implements RecordAccess.FieldCopier {
  private static final long serialVersionUID = 1L;

  /** Immutable, so it may be read without a lock. */
  private record Members(List<Field> shown, List<Field> stored) {}

  private final RecordModel<T> model;

  // Resolved at first use, since a field may have this very type.
  private transient @Nullable Members members;
  private transient @Nullable Boolean immutable;

  public StructType(RecordModel<T> model) {
    super(Kind.RECORD, model.javaClass());
    this.model = model;
  }

  public RecordModel<T> model() {
    return model;
  }

  @Override
  public String name() {
    return model.name();
  }

  @Override
  public List<Field> fields() {
    return members().shown();
  }

  @Override
  public List<Field> storedFields() {
    return members().stored();
  }

  private Members members() {
    Members known = members;
    if (known != null) {
      return known;
    }
    // Outside the lock, as this may initialize the user's classes.
    List<Field> shown = append(List.of(), model.members());
    return keepFirst(new Members(shown, append(shown, model.hiddenMembers())));
  }

  private synchronized Members keepFirst(Members made) {
    if (members == null) {
      members = made;
    }
    return members;
  }

  @SuppressWarnings("unchecked")
  private List<Field> append(List<Field> earlier, List<RecordModel.Member> more) {
    List<Field> all = new ArrayList<>(earlier);
    for (RecordModel.Member member : more) {
      all.add(newField((RecordModel<Object>) model, all.size(), member));
    }
    return List.copyOf(all);
  }

  @Override
  public T create(@Nullable Object[] values) {
    try {
      return model.create(values);
    } catch (RuntimeException e) {
      throw explain(e, values);
    }
  }

  /** Names the value that did not fit. What a user's constructor throws passes unchanged. */
  private RuntimeException explain(RuntimeException failure, @Nullable Object[] values) {
    if (failure instanceof TypeException) {
      return failure;
    }
    if (values.length < fields().size()) {
      return new TypeException(
          this + " has " + fields().size() + " fields, not " + values.length, failure);
    }
    for (Field field : fields()) {
      Object value = values[field.index()];
      if (value == null
          ? !field.type().isNullable()
          : !field.type().javaClass().isInstance(value)) {
        return new TypeException(
            this
                + "."
                + field.name()
                + " is a "
                + field.type()
                + " and cannot hold "
                + (value == null ? "null" : "a " + value.getClass().getName()),
            failure);
      }
    }
    return failure;
  }

  @Override
  public boolean isPlainClass() {
    return model instanceof ClassModel;
  }

  @Override
  public void check(Object value) {
    model.check(value);
  }

  @Override
  public boolean isMutable() {
    return model.isMutable();
  }

  @Override
  public T newInstance() {
    return model.newInstance();
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  protected T copyOf(T value) {
    Boolean shared = immutable;
    if (shared == null) {
      shared = TypeTraits.isDeeplyImmutable(this);
      immutable = shared;
    }
    if (shared) {
      return value;
    }
    model.check(value);
    if (model instanceof ClassModel<T> plain) {
      return plain.copy(value, this);
    }
    List<Field> all = storedFields();
    @Nullable Object[] copies = new Object[all.size()];
    boolean unchanged = model.isFrozen();
    for (int i = 0; i < copies.length; i++) {
      Object part = model.get(value, i);
      copies[i] = copyPart(all.get(i).type(), part);
      unchanged &= copies[i] == part;
    }
    return unchanged ? value : model.create(copies);
  }

  @Override
  public @Nullable Object copyField(@Nullable Object value, int field) {
    return copyPart(fields().get(field).type(), value);
  }

  @Override
  protected Object identity() {
    return model;
  }

  @Override
  protected String describe() {
    return model.toString();
  }
}

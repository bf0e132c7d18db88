package tap.internal.type;

import java.lang.reflect.Array;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.Kind;
import tap.type.RecordType;

/** A list, set or array. */
public final class CollectionType<T> extends RecordType<T> {
  private static final long serialVersionUID = 1L;

  private final RecordType<?> element;
  private final Class<?> implementation;
  private final boolean sorted;

  public CollectionType(Kind kind, Class<?> declared, RecordType<?> element) {
    super(kind, declared);
    this.element = element;
    this.implementation = kind == Kind.ARRAY ? declared : Containers.implementation(declared);
    this.sorted = Containers.isSorted(implementation);
  }

  @Override
  public RecordType<?> element() {
    return element;
  }

  @Override
  public Collection<?> elements(Object value) {
    if (value instanceof Collection<?> collection) {
      if (sorted) {
        Containers.refuseComparator(value);
      }
      return collection;
    }
    check(value);
    return value instanceof Object[] objects
        ? Arrays.asList(objects)
        : new PrimitiveElements(value);
  }

  @Override
  @SuppressWarnings("unchecked")
  public T collect(List<?> elements) {
    if (kind() == Kind.ARRAY) {
      Object array = Array.newInstance(implementation.getComponentType(), elements.size());
      int i = 0;
      for (Object value : elements) {
        Array.set(array, i++, value);
      }
      return (T) array;
    }
    if (implementation == ArrayList.class) {
      return (T) (elements instanceof ArrayList ? elements : new ArrayList<>(elements));
    }
    Collection<Object> collection =
        (Collection<Object>) Containers.create(implementation, element.javaClass());
    collection.addAll(elements);
    return (T) collection;
  }

  @Override
  public boolean isMutable() {
    return kind() != Kind.ARRAY;
  }

  @Override
  public T newInstance() {
    return isMutable() ? collect(new ArrayList<>()) : super.newInstance();
  }

  @Override
  @SuppressWarnings("unchecked")
  protected T copyOf(T value) {
    if (kind() == Kind.ARRAY && implementation.getComponentType().isPrimitive()) {
      int length = Array.getLength(value);
      Object array = Array.newInstance(implementation.getComponentType(), length);
      System.arraycopy(value, 0, array, 0, length);
      return (T) array;
    }
    Collection<?> elements = elements(value);
    List<@Nullable Object> copies = new ArrayList<>(elements.size());
    for (Object each : elements) {
      copies.add(copyPart(element, each));
    }
    return collect(copies);
  }

  @Override
  protected Object identity() {
    return element;
  }

  @Override
  protected String describe() {
    return kind() == Kind.ARRAY
        ? javaClass().getSimpleName()
        : javaClass().getSimpleName() + "<" + element + ">";
  }

  private static final class PrimitiveElements extends AbstractList<Object> {
    private final Object array;

    PrimitiveElements(Object array) {
      this.array = array;
    }

    @Override
    public Object get(int index) {
      return Array.get(array, index);
    }

    @Override
    public int size() {
      return Array.getLength(array);
    }
  }
}

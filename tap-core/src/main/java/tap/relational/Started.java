package tap.relational;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import tap.type.BoundKey;

/** A group whose first record has been read, to find its key, and is still to come. */
final class Started<T> implements Iterable<T> {
  private final Iterator<T> rest;
  private final boolean empty;
  private final @Nullable T first;
  private boolean iterated;

  Started(Iterable<T> group) {
    rest = group.iterator();
    empty = !rest.hasNext();
    first = empty ? null : rest.next();
  }

  /** The group's key, as a copy that stays the same when the first record is changed. */
  <K> K key(BoundKey<? super T, K> key) {
    K value = key.apply(Erased.cast(first));
    return value == null ? value : key.type().copy(value);
  }

  @Override
  public Iterator<T> iterator() {
    if (iterated) {
      throw new IllegalStateException(
          "a group can be iterated only once, as it may be larger than memory. To go over it again,"
              + " add its records to context.spool(type)");
    }
    iterated = true;
    return new Iterator<>() {
      private boolean atFirst = !empty;

      @Override
      public boolean hasNext() {
        return atFirst || rest.hasNext();
      }

      @Override
      public T next() {
        if (atFirst) {
          atFirst = false;
          return Erased.cast(first);
        }
        return rest.next();
      }
    };
  }
}

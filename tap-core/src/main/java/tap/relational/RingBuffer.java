package tap.relational;

import org.jspecify.annotations.Nullable;

/** A queue that can be read at any position and may hold null. */
final class RingBuffer<E> {
  private @Nullable Object[] elements = new Object[8];
  private int head;
  private int size;

  int size() {
    return size;
  }

  /** The element at a position, from 0 for the oldest. */
  E get(int index) {
    return Erased.cast(elements[(head + index) & (elements.length - 1)]);
  }

  void add(@Nullable E element) {
    if (size == elements.length) {
      @Nullable Object[] larger = new Object[2 * size];
      for (int i = 0; i < size; i++) {
        larger[i] = get(i);
      }
      elements = larger;
      head = 0;
    }
    elements[(head + size++) & (elements.length - 1)] = element;
  }

  /** Removes the oldest element. */
  E remove() {
    E oldest = get(0);
    elements[head] = null;
    head = (head + 1) & (elements.length - 1);
    size--;
    return oldest;
  }
}

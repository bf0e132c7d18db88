package tap;

/**
 * A list that moves to disk when it outgrows its share of the memory budget, from {@link
 * TapContext#spool}. Each pass gives fresh objects in the order added. It lasts as long as its
 * task.
 */
public interface Spool<T> extends Iterable<T> {
  /** Appends a snapshot of the record. */
  void add(T record);

  /** The number of records. */
  long size();

  /** Removes all records. */
  void clear();
}

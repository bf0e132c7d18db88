package tap.query;

/** Takes the tuples that an operation gives. */
@FunctionalInterface
public interface TupleEntryCollector {
  /** Gives a tuple with one value for each output. It may then be changed and given again. */
  void add(Tuple tuple);

  /** Gives the values of an entry. */
  default void add(TupleEntry entry) {
    add(entry.getTuple());
  }
}

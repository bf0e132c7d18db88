package tap.relational;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import tap.TapContext;
import tap.type.Key;
import tap.type.RecordType;
import tap.type.Row;

/**
 * Two or more relations grouped together, from {@link Grouped#cogroup}. A key appears if any side
 * has it. Null keys match nothing unless asked: each side's null key is a group of its own.
 */
public final class Cogroup<K> {
  /** One key's records on every side. It is valid only during the call that receives it. */
  public interface Group<K> {
    /** The key, as the first side that has it gives it. */
    K key();

    /**
     * The records of the side at a position, from 0, in its order or else in input order. They may
     * be larger than memory, and can be iterated any number of times.
     */
    <T> Iterable<T> records(int side, Class<T> type);

    /** The number of records on a side. */
    long size(int side);
  }

  /** Turns a group into any number of records. */
  @FunctionalInterface
  public interface Handler<K, O> extends Serializable {
    /** Handles one key. */
    void apply(Group<K> group, TapContext<O> out) throws Exception;
  }

  private final List<SortedGroups<? extends K, ?>> inputs;
  private final boolean nullsMatch;

  Cogroup(List<SortedGroups<? extends K, ?>> inputs, boolean nullsMatch) {
    this.inputs = List.copyOf(inputs);
    this.nullsMatch = nullsMatch;
  }

  /** Adds another side. */
  public Cogroup<K> cogroup(Grouped<? extends K, ?> next) {
    return cogroup(next.inInputOrder());
  }

  /** Adds another side, whose records come in its order. */
  public Cogroup<K> cogroup(SortedGroups<? extends K, ?> next) {
    List<SortedGroups<? extends K, ?>> more = new ArrayList<>(inputs);
    more.add(next);
    return new Cogroup<>(more, nullsMatch);
  }

  /** The same sides, with null equal to null. */
  public Cogroup<K> matchingNulls() {
    return new Cogroup<>(inputs, true);
  }

  /** What a function writes for each key. */
  public <O> Relation<O> mapGroups(Class<O> result, Handler<K, O> function) {
    return mapGroups(Declared.type(result), function);
  }

  /** What a function writes for each key. */
  public <O> Relation<O> mapGroups(RecordType<O> result, Handler<K, O> function) {
    List<Relation<?>> relations = new ArrayList<>();
    List<Side<?>> sides = new ArrayList<>();
    Key<Row, ?> order = Tagged.bySide();
    for (SortedGroups<? extends K, ?> input : inputs) {
      Side<?> side = input.side(nullsMatch);
      sides.forEach(earlier -> earlier.requireComparable("cogroup", side));
      order = order.then(Tagged.within(sides.size(), input.boundOrder()));
      relations.add(input.relation());
      sides.add(side);
    }
    Key<Row, ?> sorted = order;
    CogroupReducer<K, O> reducer = new CogroupReducer<>(sides, function);
    return Relation.add(
        "cogroup to " + Declared.label(result),
        result,
        relations,
        (origin, nodes) -> new RelNode.Merge(origin, nodes, result, sides, sorted, reducer));
  }
}

package tap.relational;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import tap.Phase;
import tap.TapContext;
import tap.type.RecordType;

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
     * The records of the side at a position, from 0, in input order. They may be larger than
     * memory, and can be iterated any number of times.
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

  private final List<Grouped<? extends K, ?>> inputs;
  private final boolean nullsMatch;

  Cogroup(List<Grouped<? extends K, ?>> inputs, boolean nullsMatch) {
    this.inputs = List.copyOf(inputs);
    this.nullsMatch = nullsMatch;
  }

  /** Adds another side. */
  public Cogroup<K> cogroup(Grouped<? extends K, ?> next) {
    List<Grouped<? extends K, ?>> more = new ArrayList<>(inputs);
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
    Relation<?> first = inputs.get(0).relation();
    Phase phase = first.rewrites().phase("cogroup to " + Declared.label(result));
    List<Side<?>> sides = new ArrayList<>();
    for (Grouped<? extends K, ?> input : inputs) {
      Side<?> side = input.side(nullsMatch);
      sides.forEach(earlier -> earlier.requireComparable("cogroup", side));
      Tagged.read(phase, side, sides.size(), inputs.size(), true);
      sides.add(side);
    }
    Tagged.group(phase, sides);
    return first.result(phase.reduce(new CogroupReducer<>(sides, function)), result);
  }
}

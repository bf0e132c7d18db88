package tap.relational;

import java.io.Serializable;
import tap.TapContext;

/** Turns a group into any number of records. What it captures must be serializable. */
@FunctionalInterface
public interface GroupFunction<K, T, O> extends Serializable {
  /** Handles one group, which may be larger than memory and can be iterated once. */
  void apply(K key, Iterable<T> records, TapContext<O> out) throws Exception;
}

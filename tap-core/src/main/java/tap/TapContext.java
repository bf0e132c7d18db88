package tap;

import org.jspecify.annotations.Nullable;
import tap.type.Key;
import tap.type.RecordType;

/**
 * What a mapper, combiner or reducer writes to and asks of. A context belongs to one task and its
 * thread.
 *
 * @param <Out> the records written
 */
public interface TapContext<Out> {
  /** Writes a snapshot of {@code out}, which may then be changed and written again. */
  void write(Out out);

  /** Writes a snapshot of a record to a further output, named in {@link Phase#writes}. */
  <T> void write(Pipe<T> pipe, T record);

  /**
   * The records of a side input, named in {@link Phase#dependsOn(Pipe)}, in order. Each pass reads
   * them again, as fresh objects, so read them once in {@code setup}.
   */
  <T> Iterable<T> read(Pipe<T> pipe);

  /**
   * A side input indexed by {@code key}, to be searched with the {@code probeKey} of other records.
   * Tasks in one process share the index, which moves to disk if it outgrows the memory budget.
   */
  <P, T> Lookup<P, T> lookup(
      Pipe<T> pipe, Key<T, ?> key, RecordType<P> probeType, Key<P, ?> probeKey);

  /**
   * An empty list that may outgrow memory. Make it once, in {@code setup}, and clear it for reuse.
   */
  <T> Spool<T> spool(RecordType<T> type);

  /** Adds to a counter. A combiner's counts are dropped, as it runs any number of times. */
  void count(String name, long n);

  /** A parameter from {@link Phase#set}, else from {@code -Dkey=value}, else null. */
  @Nullable String get(String key);

  /**
   * The period that the run is for. A phase that asks reruns for each period.
   *
   * @throws IllegalStateException if the pipeline has no dates
   */
  default TimePeriod period() {
    return TimePeriod.fromSetting(get(TimePeriod.SETTING));
  }

  /** The file being mapped, or a description of another source. Null after the shuffle. */
  @Nullable String inputPath();

  /**
   * Names the piece of input that this task works on: a range of one file, or a partition after the
   * shuffle. It depends on the input alone, so it can seed a repeatable random choice.
   */
  String splitId();

  /** The rank of that piece among all of the phase's input, from 0, in input order. */
  int splitIndex();
}

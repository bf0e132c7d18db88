package tap.internal.exec;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a task, a job or a whole stage counted.
 *
 * @param settingsRead the keys that user code asked of the run's settings
 * @param heaviestKeys the groups with the most records, heaviest first
 * @param indexed the size of each side input that was indexed, by its rank in {@link Job#sides}
 * @param filesRead the input files that were read by jobs that keep their work
 * @param filesReused the input files whose kept work was used instead
 * @param plan for a whole stage, the lines that tell how it was run
 */
public record StageResult(
    Map<String, Long> counters,
    long recordsIn,
    long recordsOut,
    Set<String> settingsRead,
    Map<String, Long> heaviestKeys,
    Map<Integer, Long> indexed,
    int filesRead,
    int filesReused,
    List<String> plan)
    implements Serializable {
  public static final int HEAVIEST = 5;

  public static final StageResult NONE = new StageResult(Map.of(), 0, 0, Set.of(), Map.of());

  /** The result of work that was all done afresh. */
  public StageResult(
      Map<String, Long> counters,
      long recordsIn,
      long recordsOut,
      Set<String> settingsRead,
      Map<String, Long> heaviestKeys) {
    this(counters, recordsIn, recordsOut, settingsRead, heaviestKeys, Map.of(), 0, 0, List.of());
  }

  /** The two results together. */
  public StageResult plus(StageResult other) {
    Map<String, Long> sums = new TreeMap<>(counters);
    other.counters.forEach((name, count) -> sums.merge(name, count, Math::addExact));
    Set<String> read = new TreeSet<>(settingsRead);
    read.addAll(other.settingsRead);
    List<Map.Entry<String, Long>> keys = new ArrayList<>(heaviestKeys.entrySet());
    keys.addAll(other.heaviestKeys.entrySet());
    keys.sort(
        Map.Entry.<String, Long>comparingByValue(Comparator.reverseOrder())
            .thenComparing(Map.Entry.comparingByKey()));
    Map<String, Long> heaviest = new LinkedHashMap<>();
    for (Map.Entry<String, Long> key : keys.subList(0, Math.min(HEAVIEST, keys.size()))) {
      heaviest.putIfAbsent(key.getKey(), key.getValue());
    }
    Map<Integer, Long> sizes = new TreeMap<>(indexed);
    sizes.putAll(other.indexed);
    return new StageResult(
        sums,
        recordsIn + other.recordsIn,
        recordsOut + other.recordsOut,
        read,
        heaviest,
        sizes,
        filesRead + other.filesRead,
        filesReused + other.filesReused,
        plan);
  }

  public StageResult withRecords(long in, long out) {
    return new StageResult(
        counters, in, out, settingsRead, heaviestKeys, indexed, filesRead, filesReused, plan);
  }

  public StageResult withIndexed(Map<Integer, Long> sizes) {
    return new StageResult(
        counters,
        recordsIn,
        recordsOut,
        settingsRead,
        heaviestKeys,
        Map.copyOf(sizes),
        filesRead,
        filesReused,
        plan);
  }

  public StageResult withFiles(int read, int reused) {
    return new StageResult(
        counters, recordsIn, recordsOut, settingsRead, heaviestKeys, indexed, read, reused, plan);
  }

  public StageResult withPlan(List<String> lines) {
    return new StageResult(
        counters,
        recordsIn,
        recordsOut,
        settingsRead,
        heaviestKeys,
        indexed,
        filesRead,
        filesReused,
        lines);
  }
}

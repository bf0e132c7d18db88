package tap.internal.exec.reuse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import tap.internal.exec.Job;
import tap.internal.exec.SplitFact;
import tap.internal.fingerprint.Hash;

/**
 * Consecutive splits of a job, whose work can be kept as one entry.
 *
 * @param key a digest of the job's definition and of the splits' versions
 */
public record Span(String key, List<Job.Slice> slices) {
  /** A digest of the context values that the mapper read, such as the period, as they are now. */
  String answers(Set<String> settingsRead, Set<SplitFact> factsRead, Map<String, String> settings) {
    List<String> answers = new ArrayList<>();
    for (String name : new TreeSet<>(settingsRead)) {
      answers.add(settings.containsKey(name) ? "=" + settings.get(name) : "unset");
    }
    for (SplitFact fact : new TreeSet<>(factsRead)) {
      for (Job.Slice slice : slices) {
        answers.add(fact.of(slice));
      }
    }
    return Hash.of(answers);
  }

  public long bytes() {
    return new Job.Unit(0, slices).bytes();
  }
}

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
 * @param key stands for the job and the splits' content
 * @param slot stands for the span's place in the job: a new entry replaces others of its slot
 */
public record Span(String key, String slot, List<Job.Slice> slices) {
  /** Stands for the answers that the span's tasks get now to what user code asked them. */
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

package tap.internal.exec.lowering;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tap.format.Constraint;
import tap.format.Pushdown;
import tap.internal.exec.Job;
import tap.internal.exec.StageResult;
import tap.internal.plan.Dataset;
import tap.internal.plan.FieldNeeds;
import tap.internal.plan.Stage;
import tap.internal.plan.Step;
import tap.spi.FieldUse;
import tap.type.Field;
import tap.type.RecordType;

/** Tells, line by line, how a stage was run: what each job read, left out, indexed and wrote. */
public final class Explanation {
  private static final Set<String> SKIPS =
      Set.of(Pushdown.FILES_SKIPPED, Pushdown.ROW_GROUPS_SKIPPED, Pushdown.RECORDS_SKIPPED);

  private final List<String> lines = new ArrayList<>();
  private final List<String> choices = new ArrayList<>();
  private int jobs;

  /** What can be said of a stage that is not run: the fields that it needs of its inputs. */
  public static List<String> ofInputs(Stage stage) {
    FieldNeeds needs = new FieldNeeds(stage);
    List<String> lines = new ArrayList<>();
    lines.add("Did not run, so no plan was chosen. When it does, it");
    for (Dataset input : stage.inputs()) {
      Pushdown fields = Pushdowns.ofFields(input.type(), needs.of(input));
      lines.add("  reads " + input.name() + ": " + columns(input.type(), fields));
    }
    return lines;
  }

  List<String> lines() {
    return List.copyOf(lines);
  }

  /** Notes how a step that has shortcuts is run. {@code bytes} is the size of the small input. */
  void chose(Step step, Step.@Nullable Shortcut shortcut, long bytes) {
    choices.add(
        shortcut == null
            ? step.name() + " sorts and merges its inputs, since none is small enough to index"
            : step.name()
                + " indexes "
                + shortcut.small().name()
                + " ("
                + number(bytes)
                + " bytes)");
  }

  /** Adds a job that has run, and whose output holds what is in use of a dataset's records. */
  void ran(Dataset written, FieldUse kept, Flow flow, Job job, StageResult result) {
    for (String choice : choices) {
      lines.add("Plan: " + choice);
    }
    choices.clear();
    String fields = kept.isAll() ? "" : " with only " + kept;
    lines.add(
        "Job "
            + ++jobs
            + " writes "
            + number(result.recordsOut())
            + " records of "
            + written.name()
            + fields);
    for (int i = 0; i < flow.scans().size(); i++) {
      scan(flow.scans().get(i), job.branches().get(i).pushdown());
    }
    for (Map.Entry<Integer, Long> index : new TreeMap<>(result.indexed()).entrySet()) {
      Job.Side side = job.sides().get(index.getKey());
      lines.add(
          "  indexes "
              + number(index.getValue())
              + " records of "
              + side.type()
              + ": "
              + columns(side.type(), side.pushdown()));
    }
    Flow.Tail tail = flow.tail();
    if (tail != null) {
      String combining = tail.grouping().combines() ? ", combining first" : "";
      lines.add("  shuffles for " + tail.scope().phase() + combining);
      steps(tail.after());
    }
    StringBuilder counts =
        new StringBuilder("  ").append(number(result.recordsIn())).append(" records in");
    for (Map.Entry<String, Long> counter : result.counters().entrySet()) {
      if (SKIPS.contains(counter.getKey())) {
        counts.append(", ").append(number(counter.getValue())).append(' ').append(counter.getKey());
      }
    }
    lines.add(counts.toString());
  }

  private void scan(Flow.Scan scan, Pushdown pushdown) {
    lines.add("  reads " + scan.source().name() + ": " + columns(scan.source().type(), pushdown));
    if (!pushdown.constraints().isEmpty()) {
      StringJoiner all = new StringJoiner(" and ", "    where ", "");
      for (Constraint constraint : pushdown.constraints()) {
        all.add(constraint.toString());
      }
      lines.add(all.toString());
    }
    for (Pushdown.Filter filter : pushdown.filters()) {
      lines.add("    offers a filter on " + String.join(", ", new TreeSet<>(filter.fields())));
    }
    steps(scan.chain());
  }

  private void steps(List<Job.Mapping> chain) {
    StringJoiner names = new StringJoiner(" > ", "    then ", "").setEmptyValue("");
    for (Job.Mapping mapping : chain) {
      if (!(mapping.code() instanceof Blanking)) {
        names.add(mapping.scope().phase());
      }
    }
    if (names.length() > 0) {
      lines.add(names.toString());
    }
  }

  private static String columns(RecordType<?> type, Pushdown pushdown) {
    if (pushdown.needsAllFields()) {
      return "all fields";
    }
    List<String> names = new ArrayList<>();
    for (Field field : type.fields()) {
      if (pushdown.needs(field)) {
        names.add(field.name());
      }
    }
    String share = names.size() + " of " + type.fields().size() + " fields";
    return names.isEmpty() ? share : share + " (" + String.join(", ", names) + ")";
  }

  /** With commas between the thousands. A formatter would take longer to load than a small job. */
  private static String number(long value) {
    StringBuilder digits = new StringBuilder(Long.toString(value));
    for (int at = digits.length() - 3; at > 0; at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }
}

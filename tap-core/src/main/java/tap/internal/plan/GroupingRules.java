package tap.internal.plan;

import org.jspecify.annotations.Nullable;
import tap.Partitioning;
import tap.internal.type.FunctionTypes;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.RecordType;
import tap.type.TypeException;

/** Checks how a phase groups, sorts, combines and reduces. */
final class GroupingRules {
  private GroupingRules() {}

  /** The phase's grouping; null if it is map-only or its types are unknown. */
  static @Nullable Grouping check(PhaseSpec phase, Typing typing, Problems problems) {
    checkShape(phase, problems);
    RecordType<?> type = typing.of(phase);
    if (!phase.groups() || type == null) {
      return null;
    }
    RecordType<?> output = typing.of(phase.writes.get(0));
    BoundKey<?, ?> key = bind(phase.groupBy, type, problems);
    BoundKey<?, ?> order = bind(phase.sortBy, type, problems);
    boolean totalSort = phase.groupBy == null && !phase.groupAll;
    Partitioning usual =
        phase.groupAll ? Partitioning.SINGLE : totalSort ? Partitioning.RANGE : Partitioning.HASH;
    var combiner = phase.combiner == null ? null : phase.combiner.asReducer(type, problems);
    return new Grouping(
        type,
        totalSort ? order : key,
        totalSort ? null : order,
        phase.partitioning == null || phase.groupAll ? usual : phase.partitioning,
        combiner,
        phase.reducer == null ? combiner : phase.reducer.asReducer(output, problems),
        phase.aggregate == null ? null : phase.aggregate.asAggregation(type, problems));
  }

  private static void checkShape(PhaseSpec phase, Problems problems) {
    CodeSpec finisher = phase.finisher();
    if (finisher != null && phase.groupBy == null && !phase.groupAll) {
      problems.add(
          finisher.site(),
          phase + " has no groups to work on. Add groupBy(fields), or groupAll() for one group");
    }
    if (phase.groupBy != null && phase.groupAll) {
      problems.add(phase.groupBy.site(), phase + " has both groupBy and groupAll. Keep one");
    }
    if (phase.aggregate != null
        && (phase.reducer != null || phase.combiner != null || phase.sortBy != null)) {
      problems.add(
          phase.aggregate.site(),
          phase
              + " has an aggregate, which leaves no place for combine, reduce or sortBy."
              + " Remove them, or use a reducer instead");
    }
    if (phase.partitioning != null && !phase.groups()) {
      problems.add(phase.site, phase + " has a partitioning but no key. Add groupBy or sortBy");
    }
  }

  @SuppressWarnings("unchecked")
  private static @Nullable BoundKey<?, ?> bind(
      PhaseSpec.@Nullable KeySpec spec, RecordType<?> type, Problems problems) {
    if (spec == null) {
      return null;
    }
    try {
      BoundKey<?, ?> key = FunctionTypes.bind((Key<Object, ?>) spec.key(), type.erased());
      if (!key.functions().isEmpty()) {
        Snapshots.take(spec.key(), "the function in " + spec.call(), spec.site(), problems);
      }
      return key;
    } catch (TypeException e) {
      problems.add(spec.site(), spec.call() + ": " + e.getMessage());
      return null;
    }
  }
}

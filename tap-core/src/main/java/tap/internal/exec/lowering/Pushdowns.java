package tap.internal.exec.lowering;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tap.MapFunction;
import tap.format.Constraint;
import tap.format.Pushdown;
import tap.internal.exec.Job;
import tap.internal.fields.ConstraintFinder;
import tap.internal.fields.FieldAnalysis;
import tap.internal.plan.Frozen;
import tap.internal.plan.UserCode;
import tap.spi.FieldUse;
import tap.type.Field;
import tap.type.RecordType;

/** Works out what the reader of a scan may leave out, from the mappers that follow it. */
final class Pushdowns {
  private Pushdowns() {}

  /** Needs the fields in use, and every record. */
  static Pushdown ofFields(RecordType<?> type, FieldUse use) {
    return use.isAll() ? Pushdown.NONE : Pushdown.NONE.withFields(names(type, use));
  }

  private static Set<String> names(RecordType<?> type, FieldUse use) {
    Set<String> names = new HashSet<>();
    for (Field field : type.fields()) {
      if (use.field(field.name()) != null) {
        names.add(field.name());
      }
    }
    return names;
  }

  /**
   * The branch of a scan. The filters at the start of its chain are offered to the reader, with
   * their constraints and those of the mapper after them.
   */
  static Job.Branch branch(Flow.Scan scan, long maxRejects) {
    Flow.Stored source = scan.source();
    RecordType<?> type = source.type();
    Pushdown pushdown = ofFields(type, source.use());
    boolean mayDrop =
        !source.skipsBadRecords() && maxRejects < 0 && FieldAnalysis.holdsStoredValues(type);
    int filters = mayDrop ? 0 : -1;
    for (Job.Mapping mapping : mayDrop ? scan.chain() : List.<Job.Mapping>of()) {
      // A mapper that looks records up has an effect with each of them.
      if (!(mapping.code() instanceof UserCode<?> code) || !mapping.scope().sides().isEmpty()) {
        break;
      }
      Object mapper = code.code().get(0);
      for (Constraint constraint : ConstraintFinder.of(code.entryPoint(), mapper, type)) {
        pushdown = pushdown.with(constraint);
      }
      Frozen<?> snapshot = code.snapshot();
      FieldUse tested =
          code.type() == MapFunction.class && mapping.output().equals(type)
              ? FieldAnalysis.INSTANCE.ofFilter((MapFunction<?, ?>) mapper, type)
              : null;
      if (tested == null || snapshot == null) {
        break;
      }
      filters++;
      if (!FieldAnalysis.fitted(tested, type).isAll()) {
        pushdown =
            pushdown.with(new Pushdown.Filter(names(type, tested), new FilterTest(snapshot)));
      }
    }
    return new Job.Branch(scan.chain(), source.skipsBadRecords(), maxRejects, pushdown, filters);
  }
}

package tap.internal.fingerprint.analysis;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tap.internal.fingerprint.Fingerprint;
import tap.internal.fingerprint.StaticField;
import tap.internal.fingerprint.StaticField.Trait;
import tap.internal.fingerprint.Undeclared;
import tap.internal.fingerprint.Undeclared.Kind;

/**
 * Finds static fields in which one stage's tasks leave data for another's. Neither stage may then
 * be skipped. A cache that both fill is not such data, but a counter that both advance is.
 */
final class SharedStatics {
  private SharedStatics() {}

  static List<Fingerprint> check(List<Fingerprint> stages) {
    Map<Field, List<StaticField>> uses = new HashMap<>();
    for (Fingerprint stage : stages) {
      for (StaticField use : stage.statics()) {
        List<StaticField> known = uses.getOrDefault(use.field(), new ArrayList<>());
        uses.put(use.field(), known);
        // Two uses of each sort say all that more would.
        int alike = 0;
        for (StaticField other : known) {
          alike += other.traits().equals(use.traits()) ? 1 : 0;
        }
        if (alike < 2) {
          known.add(use);
        }
      }
    }
    List<Fingerprint> checked = new ArrayList<>();
    for (Fingerprint stage : stages) {
      Fingerprint result = stage;
      for (StaticField use : stage.statics()) {
        if (isShared(use, uses.getOrDefault(use.field(), List.of()))) {
          result = result.with(new Undeclared(Kind.SHARED_STATIC, use.name(), "the phase"));
        }
      }
      checked.add(result);
    }
    return checked;
  }

  private static boolean isShared(StaticField use, List<StaticField> all) {
    boolean passedItself = false;
    for (StaticField other : all) {
      if (!passedItself && other.traits().equals(use.traits())) {
        passedItself = true;
      } else if (passes(use, other) || passes(other, use)) {
        return true;
      }
    }
    return false;
  }

  private static boolean passes(StaticField writer, StaticField reader) {
    return writer.is(Trait.WRITTEN)
        && reader.is(Trait.READ)
        && (!reader.is(Trait.WRITTEN) || writer.is(Trait.COUNTER));
  }
}

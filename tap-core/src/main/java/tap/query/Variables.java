package tap.query;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import tap.internal.format.FieldNames;
import tap.query.GoalTerm.Variable;
import tap.type.RecordType;
import tap.type.Row;

/**
 * The spelling of variables. A generated name ends in a serial number that depends on what the JVM
 * did before, so only the part before it may reach a phase, whose code would otherwise change from
 * run to run.
 */
final class Variables {
  private Variables() {}

  private static final String SERIAL = "__#";
  private static final AtomicLong LAST = new AtomicLong();

  static boolean isVariable(@Nullable Object field) {
    return field instanceof String name && (name.startsWith("?") || name.startsWith("!"));
  }

  /** An unused nullable variable. */
  static String generate() {
    return like("!value");
  }

  static Fields generate(int count) {
    Fields fields = new Fields();
    for (int i = 0; i < count; i++) {
      fields.add(generate());
    }
    return fields;
  }

  /** An unused variable with the prefix and the look of another. */
  static String like(String name) {
    return shown(name) + SERIAL + LAST.incrementAndGet();
  }

  /** The variable that a name stands for. Each underscore is a new one. */
  static Variable parse(String name) {
    if (name.equals("_")) {
      return new Variable(name, LAST.incrementAndGet());
    }
    String shown = shown(name);
    return shown.equals(name)
        ? new Variable(name, 0)
        : new Variable(shown, Long.parseLong(name.substring(shown.length() + SERIAL.length())));
  }

  /** A name without its serial number. */
  static String shown(String name) {
    int mark = name.indexOf(SERIAL);
    return mark < 0 ? name : name.substring(0, mark);
  }

  /** A name without its prefix and serial number. */
  static String bare(String name) {
    return shown(name).substring(name.startsWith("!!") ? 2 : isVariable(name) ? 1 : 0);
  }

  /** Rows whose columns are named after variables. A name that recurs gets its column's number. */
  static RecordType<Row> rowType(List<String> variables, RecordType<?> columnType) {
    List<String> names = new ArrayList<>();
    for (String variable : variables) {
      String name = bare(variable);
      names.add(names.contains(name) ? name + "_" + (names.size() + 1) : name);
    }
    return RecordType.tuple(names, Collections.nCopies(names.size(), columnType));
  }

  /** The position of a name among others: the same one, else the only one like it, else -1. */
  static int find(String name, List<String> names) {
    if (names.contains(name) || names.contains(bare(name))) {
      return names.indexOf(names.contains(name) ? name : bare(name));
    }
    List<String> loose = names.stream().map(Variables::loosely).toList();
    int position = loose.indexOf(loosely(name));
    return position == loose.lastIndexOf(loosely(name)) ? position : -1;
  }

  /** What {@code ?doc-id}, {@code doc_id} and {@code docId} have in common. */
  static String loosely(String name) {
    return FieldNames.loose(bare(name));
  }
}

package tap.internal.fields;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.spi.FieldUse;
import tap.type.RecordType;

/** Something that a variable may refer to, and that the analysis follows. Compared by identity. */
sealed interface Referent {

  /** An argument of the function, or a record inside it. It notes what is looked at. */
  final class Input implements Referent {
    private static final int MAX_DEPTH = 8;

    final RecordType<?> type;
    private final int depth;
    private final Map<String, Input> fields = new HashMap<>();
    private FieldUse use = FieldUse.NONE;

    Input(RecordType<?> type, int depth) {
      this.type = type;
      this.depth = depth;
    }

    void note(FieldUse more) {
      use = use.plus(more);
    }

    /** Notes that a field is read, and gives its value if that is a record to follow. */
    @Nullable Input read(String name) {
      RecordType<?> inner = type.field(name).isPresent() ? type.field(name).get().type() : null;
      if (inner == null) {
        note(FieldUse.ALL); // The constructor may have put the record itself in a transient field.
        return null;
      } else if (!inner.isPlainClass() || depth == MAX_DEPTH) {
        note(FieldUse.ALL.inField(name));
        return null;
      }
      fields.putIfAbsent(name, new Input(inner, depth + 1));
      return fields.get(name);
    }

    FieldUse use() {
      FieldUse all = use;
      for (Map.Entry<String, Input> field : fields.entrySet()) {
        all = all.plus(field.getValue().use().inField(field.getKey()));
      }
      return all;
    }
  }

  /** The records of a group, or an iterator over them. */
  final class Members implements Referent {
    final Input each;

    Members(Input each) {
      this.each = each;
    }
  }

  /** A Java record that the function has built from these values. */
  final class Built implements Referent {
    final Class<?> type;
    final List<Referents> fields;

    Built(Class<?> type, List<Referents> fields) {
      this.type = type;
      this.fields = fields;
    }
  }

  /** A lambda that the function has made, for an interface's method of this signature. */
  final class Closure implements Referent {
    final String method;
    final String descriptor;
    final CallTarget target;
    final List<Referents> captured;

    Closure(String method, String descriptor, CallTarget target, List<Referents> captured) {
      this.method = method;
      this.descriptor = descriptor;
      this.target = target;
      this.captured = captured;
    }
  }

  /** The function itself, or an object that it holds. Of a mapper, only the class may be known. */
  final class Held implements Referent {
    final Class<?> type;
    final @Nullable Object value;

    Held(Class<?> type, @Nullable Object value) {
      this.type = type;
      this.value = value;
    }
  }

  /** An array or object that the function has just allocated, so that nothing else sees it. */
  final class Fresh implements Referent {}

  /** The context to which a mapper or reducer writes. */
  final class Output implements Referent {}
}

package tap.internal.plan;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tap.type.RecordType;

/** Finds the classes whose constructors and accessors run when records are read and written. */
final class RecordClasses {
  private final Set<Class<?>> found = new LinkedHashSet<>();
  private final Set<RecordType<?>> seen = new HashSet<>();

  private RecordClasses() {}

  static Set<Class<?>> in(List<RecordType<?>> types) {
    RecordClasses classes = new RecordClasses();
    for (RecordType<?> type : types) {
      classes.visit(type);
    }
    return classes.found;
  }

  private void visit(RecordType<?> type) {
    if (!seen.add(type)) {
      return;
    }
    if (type.javaClass().getClassLoader() != null) {
      found.add(type.javaClass());
    }
    switch (type.kind()) {
      case LIST, SET, ARRAY -> visit(type.element());
      case UNION -> type.branches().forEach(this::visit);
      case MAP -> {
        visit(type.mapKey());
        visit(type.mapValue());
      }
      default -> {
        for (var field : type.fields()) {
          visit(field.type());
        }
      }
    }
  }
}

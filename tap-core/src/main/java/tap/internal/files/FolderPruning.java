package tap.internal.files;

import java.util.HashSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.format.Constraint;
import tap.format.Pushdown;
import tap.format.RecordReader;
import tap.type.Field;
import tap.type.RecordType;

/** Tells from the values of the partition folders above a file that no record of it is wanted. */
final class FolderPruning {
  private FolderPruning() {}

  /** {@code values} has those of the fields {@code inFolders}, each at its field's index. */
  static boolean excludes(
      Pushdown pushdown, RecordType<?> type, List<Field> inFolders, @Nullable Object[] values) {
    Set<String> names = new HashSet<>();
    for (Field field : inFolders) {
      names.add(field.name());
      for (Constraint constraint : pushdown.constraints()) {
        if (constraint.field().equals(field.name())
            && !constraint.allows(field.type(), values[field.index()])) {
          return true;
        }
      }
    }
    for (Pushdown.Filter filter : pushdown.filters()) {
      if (!inFolders.isEmpty() && names.containsAll(filter.fields())) {
        @Nullable Object[] known = values.clone();
        for (Field field : type.fields()) {
          known[field.index()] =
              inFolders.contains(field) ? known[field.index()] : Pushdown.blank(field);
        }
        try {
          if (!filter.test().passes(type.create(known))) {
            return true;
          }
        } catch (RuntimeException | AssertionError leftToTheSteps) {
          return false;
        }
      }
    }
    return false;
  }

  /** The reader of a file that is passed over. */
  static <T> RecordReader<T> noRecords() {
    return new RecordReader<>() {
      @Override
      public boolean next() {
        return false;
      }

      @Override
      public T record() {
        throw new NoSuchElementException();
      }

      @Override
      public String position() {
        return "its end";
      }

      @Override
      public void close() {}
    };
  }
}

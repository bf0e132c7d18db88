package tap.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.Pipe;
import tap.relational.Relation;
import tap.type.Field;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.TypeException;

/** The kinds of thing that a query can read. Mistakes are {@link IllegalArgumentException}s. */
final class Generators {
  private Generators() {}

  static boolean isGenerator(@Nullable Object subject) {
    return subject instanceof Subquery
        || subject instanceof QueryTap
        || subject instanceof Pipe<?>
        || subject instanceof Relation<?>
        || subject instanceof Collection<?>;
  }

  static String label(Object generator) {
    if (generator instanceof Subquery) {
      return "subquery";
    }
    return generator instanceof Collection<?>
        ? "list"
        : generator instanceof QueryTap ? "tap" : "pipe";
  }

  /** The rows of a generator, which must have one column for each variable. */
  static DeclaredRows open(Object generator, List<String> variables) {
    if (generator instanceof Subquery query) {
      requireWidth(query.table().names(), variables, "pick some with Api.selectFields");
      return query.table();
    }
    Object named = variables.size() > 1 ? withNamedFields(generator) : generator;
    if (named instanceof Collection<?> values) {
      return new DeclaredRows(variables, inMemory(values, variables.size()), List.of());
    }
    Pipe<?> pipe = named instanceof QueryTap tap ? tap.source(variables) : pipe(named);
    List<String> names = Columns.names(pipe.type());
    if (!names.isEmpty()) {
      requireWidth(names, variables, "only variables that are named after fields");
    }
    return new DeclaredRows(variables, pipe, List.of());
  }

  /** The rows of a generator, under their own names. */
  static DeclaredRows open(Object generator) {
    List<String> names = names(generator);
    if (names.isEmpty() && !(generator instanceof Collection<?>)) {
      throw new IllegalArgumentException(
          "the number of fields of " + generator + " is not known. Name them with Api.nameVars");
    }
    return open(generator, names);
  }

  /** The names of a generator's columns; none if it does not tell how many it has. */
  static List<String> names(Object generator) {
    if (generator instanceof Subquery query) {
      return query.table().names();
    } else if (generator instanceof Collection<?> values) {
      return DeclaredRows.numberedNames(
          values.isEmpty() ? 0 : row(values.iterator().next()).size());
    }
    return generator instanceof QueryTap tap
        ? tap.fieldNames()
        : Columns.names(pipe(generator).type());
  }

  /** The fields that variables may name: those of the records in a pipe, relation or list. */
  static List<String> recordFields(Object generator) {
    if (generator instanceof Subquery || generator instanceof QueryTap) {
      return List.of();
    }
    RecordType<?> type =
        generator instanceof Collection<?> values ? typeOfRows(values) : pipe(generator).type();
    return type.fields().stream().map(Field::name).toList();
  }

  private static Pipe<?> pipe(Object generator) {
    if (generator instanceof Pipe<?> pipe) {
      return pipe;
    } else if (generator instanceof Relation<?> relation) {
      return relation.pipe();
    }
    throw new IllegalArgumentException(
        generator + " is not a generator: a Subquery, tap, Pipe, Relation or list of rows");
  }

  private static void requireWidth(List<String> names, List<String> variables, String otherwise) {
    if (names.size() != variables.size()) {
      throw new IllegalArgumentException(
          "it has %d field%s, %s, but is given %d. Give a variable or _ for each, or %s"
              .formatted(
                  names.size(),
                  names.size() == 1 ? "" : "s",
                  names.stream().map(Variables::shown).toList(),
                  variables.size(),
                  otherwise));
    }
  }

  private static Pipe<List<Object>> inMemory(Collection<?> values, int width) {
    RecordType<List<Object>> type = RecordType.listOf(RecordType.any());
    List<List<Object>> rows = new ArrayList<>();
    for (Object value : values) {
      rows.add(new ArrayList<>(row(value)));
    }
    if (!rows.isEmpty() && rows.stream().noneMatch(row -> row.size() == width)) {
      throw new IllegalArgumentException(
          "its rows, such as %s, do not have %d fields. Give a variable or _ for each"
              .formatted(rows.get(0), width));
    }
    return Pipe.from(type, rows);
  }

  private static List<?> row(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list;
    } else if (value instanceof Tuple tuple) {
      return tuple.toList();
    } else if (value instanceof Row row) {
      return row.toList();
    }
    return value instanceof Object[] array
        ? Arrays.asList(array)
        : Collections.singletonList(value);
  }

  /** A list of records as a pipe, so that their fields have names; anything else as it is. */
  static Object withNamedFields(Object generator) {
    if (!(generator instanceof Collection<?> values)) {
      return generator;
    }
    RecordType<?> type = typeOfRows(values);
    return type.fields().isEmpty() ? generator : Pipe.from(type.erased(), values);
  }

  /** The type of a list's elements if they are records of one class, else {@code any()}. */
  private static RecordType<?> typeOfRows(Collection<?> values) {
    Object first = values.isEmpty() ? null : values.iterator().next();
    if (first == null
        || first instanceof Tuple
        || first instanceof Row
        || !values.stream()
            .allMatch(value -> value != null && value.getClass() == first.getClass())) {
      return RecordType.any();
    }
    try {
      return RecordType.any().typeOf(first);
    } catch (TypeException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}

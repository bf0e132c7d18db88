package tap.query;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * A naive evaluator of queries, one predicate at a time, on maps from variable to value. It shares
 * no code with the planner. All whole numbers in it are longs.
 */
final class NestedLoops {
  private List<Map<Object, Object>> rows = List.of(Map.of());

  static Object plain(Object value) {
    return value instanceof Integer whole ? (Object) whole.longValue() : value;
  }

  private static boolean isVariable(Object field) {
    return field instanceof String name && (name.startsWith("?") || name.startsWith("!"));
  }

  /** The row with the fields bound to the values, or null if they do not agree. */
  private static Map<Object, Object> unify(
      Map<Object, Object> row, List<?> fields, List<?> values) {
    Map<Object, Object> result = new HashMap<>(row);
    for (int i = 0; i < fields.size(); i++) {
      Object field = fields.get(i);
      Object value = plain(values.get(i));
      if (isVariable(field) && !result.containsKey(field)) {
        if (value == null && ((String) field).startsWith("?")) {
          return null;
        }
        result.put(field, value);
      } else if (!"_".equals(field) && !Objects.equals(valueOf(field, result), value)) {
        return null;
      }
    }
    return result;
  }

  private static Object valueOf(Object field, Map<Object, Object> row) {
    return isVariable(field) ? row.get(field) : plain(field);
  }

  private static List<Object> valuesOf(List<?> fields, Map<Object, Object> row) {
    return fields.stream().map(field -> valueOf(field, row)).toList();
  }

  private static List<Map<Object, Object>> matches(
      Map<Object, Object> row, List<?> fields, List<List<Object>> table) {
    return table.stream()
        .map(values -> unify(row, fields, values))
        .filter(Objects::nonNull)
        .toList();
  }

  private void expand(Function<Map<Object, Object>, List<Map<Object, Object>>> step) {
    rows = rows.stream().flatMap(row -> step.apply(row).stream()).toList();
  }

  int size() {
    return rows.size();
  }

  void join(List<List<Object>> table, List<?> fields) {
    expand(row -> matches(row, fields, table));
  }

  /** A variable that a row lacks reads as null. */
  void leftJoin(List<List<Object>> table, List<?> fields) {
    expand(
        row -> {
          List<Map<Object, Object>> found = matches(row, fields, table);
          return found.isEmpty() ? List.of(row) : found;
        });
  }

  void fullJoin(List<List<Object>> table, List<?> fields) {
    List<Map<Object, Object>> unmatched = new ArrayList<>();
    for (List<Object> values : table) {
      if (rows.stream().allMatch(row -> unify(row, fields, values) == null)) {
        unmatched.addAll(matches(Map.of(), fields, List.of(values)));
      }
    }
    leftJoin(table, fields);
    unmatched.addAll(rows);
    rows = unmatched;
  }

  void set(List<List<Object>> table, List<?> fields, Object found) {
    expand(
        row -> {
          boolean any = !matches(row, fields, table).isEmpty();
          return matches(row, List.of(found), List.of(List.of(any)));
        });
  }

  void call(Function<List<Object>, List<List<Object>>> function, List<?> in, List<?> out) {
    expand(row -> matches(row, out, function.apply(valuesOf(in, row))));
  }

  /** An aggregator: from a group's inputs to its tuples. */
  record Aggregation(
      Function<List<List<Object>>, List<List<Object>>> function, List<?> in, List<?> out) {}

  void group(List<?> keys, List<Aggregation> aggregations) {
    Map<List<Object>, List<Map<Object, Object>>> groups = new LinkedHashMap<>();
    rows.forEach(
        row -> groups.computeIfAbsent(valuesOf(keys, row), k -> new ArrayList<>()).add(row));
    List<Map<Object, Object>> all = new ArrayList<>();
    groups.forEach(
        (key, members) -> {
          rows = matches(Map.of(), keys, List.of(key));
          for (Aggregation each : aggregations) {
            List<List<Object>> inputs =
                members.stream().map(row -> valuesOf(each.in(), row)).toList();
            join(each.function().apply(inputs), each.out());
          }
          all.addAll(rows);
        });
    rows = all;
  }

  List<List<Object>> result(List<?> outputs, boolean distinct) {
    List<List<Object>> result = rows.stream().map(row -> valuesOf(outputs, row)).toList();
    return distinct ? result.stream().distinct().toList() : result;
  }
}

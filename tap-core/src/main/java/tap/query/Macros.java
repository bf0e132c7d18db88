package tap.query;

import java.util.ArrayList;
import java.util.List;

/** The expansions of {@link Api}'s macros. */
final class Macros {
  private Macros() {}

  static List<Predicate> each(Object op, Fields in, Fields out) {
    Operation.takes(out.isEmpty() || out.size() == in.size(), "one output for each input, or none");
    List<Predicate> predicates = new ArrayList<>();
    for (int i = 0; i < in.size(); i++) {
      predicates.add(use(op, in.subList(i, i + 1), out.isEmpty() ? out : out.subList(i, i + 1)));
    }
    return predicates;
  }

  static List<Predicate> negate(Object op, Fields in, Fields out) {
    if (out.isEmpty() && (op instanceof CascalogFilter || Generators.isGenerator(op))) {
      return List.of(new Predicate(op, in, new Fields(false)));
    }
    return connect(Logic.NOT, List.of(op), in, out);
  }

  static List<Predicate> all(List<Object> ops, Fields in, Fields out) {
    // As filters of their own, they can guard one another.
    if (out.isEmpty() && ops.stream().noneMatch(op -> op instanceof CascalogFunction)) {
      return ops.stream()
          .map(op -> use(op, in, Generators.isGenerator(op) ? new Fields(true) : out))
          .toList();
    }
    return connect(Logic.ALL, ops, in, out);
  }

  /** Applies each operation to the inputs, and a connective to their results. */
  static List<Predicate> connect(Logic connective, List<Object> ops, Fields in, Fields out) {
    Fields results = Variables.generate(ops.size());
    List<Predicate> predicates = juxt(ops, in, results);
    predicates.add(new Predicate(connective, results, out));
    return predicates;
  }

  static List<Predicate> juxt(List<Object> ops, Fields in, Fields out) {
    Operation.takes(out.size() == ops.size(), "one output for each of its operations");
    List<Predicate> predicates = new ArrayList<>();
    for (int i = 0; i < ops.size(); i++) {
      predicates.add(new Predicate(ops.get(i), in, out.subList(i, i + 1)));
    }
    return predicates;
  }

  static List<Predicate> comp(List<Object> ops, Fields in, Fields out) {
    Operation.takes(!ops.isEmpty(), "at least one operation");
    List<Predicate> predicates = new ArrayList<>();
    Fields value = in;
    for (int i = ops.size() - 1; i >= 0; i--) {
      Fields result = i == 0 ? out : Variables.generate(1);
      predicates.add(use(ops.get(i), value, result));
      value = result;
    }
    return predicates;
  }

  static List<Predicate> partial(Object op, Fields leading, Fields in, Fields out) {
    Fields all = new Fields(leading);
    all.addAll(in);
    return List.of(use(op, all, out));
  }

  /** With no outputs, a generator binds the fields and anything else takes them. */
  private static Predicate use(Object op, List<?> in, List<?> out) {
    return out.isEmpty() && Generators.isGenerator(op)
        ? new Predicate(op, in)
        : new Predicate(op, in, out);
  }
}

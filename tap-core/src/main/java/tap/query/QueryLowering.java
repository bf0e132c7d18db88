package tap.query;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.Pipe;
import tap.query.GoalTerm.Constant;
import tap.query.GoalTerm.Variable;
import tap.relational.Relation;
import tap.type.Field;
import tap.type.Row;

/**
 * Declares the relations that carry out a logical plan. It works from the root down, asking each
 * node for just the variables that are needed above it, so no other reaches a shuffle.
 */
final class QueryLowering {
  /** Declared records, with a term for each column that has yet to be bound. */
  record Unbound(Pipe<?> pipe, List<? extends GoalTerm> columns) {}

  private final Expansion query;
  private final @Nullable Trap trap;
  private final Set<Trap> traps = new LinkedHashSet<>();

  private QueryLowering(Expansion query) {
    this.query = query;
    Object sink = query.trap();
    trap = sink == null ? null : new Trap(sink);
    if (trap != null) {
      traps.add(trap);
    }
  }

  static DeclaredRows table(Expansion query) {
    QueryLowering lowering = new QueryLowering(query);
    List<Variable> outputs = query.query.outputs();
    Relation<Row> rows = lowering.rows(QueryPlanner.plan(query.query), outputs);
    if (query.isDistinct()) {
      rows = lowering.name(rows.distinct(), "distinct " + GoalTerm.text(outputs));
    }
    return new DeclaredRows(query.names, rows.pipe(), List.copyOf(lowering.traps));
  }

  /** A node's rows, with exactly these columns. */
  Relation<Row> rows(PlanNode node, List<Variable> columns) {
    List<Goal> calls = new ArrayList<>();
    Set<Variable> needed = new LinkedHashSet<>(columns);
    PlanNode base = node;
    while (base instanceof PlanNode.Apply apply) {
      calls.add(0, apply.call());
      needed.addAll(apply.call().reads());
      needed.addAll(apply.call().binds());
      base = apply.input();
    }
    if (calls.isEmpty() && base instanceof PlanNode.Join join) {
      return join(join, columns);
    }
    List<Variable> kept = calls.isEmpty() ? among(base, needed) : keptFor(base, needed);
    Unbound input = unbound(base, kept);
    return base instanceof PlanNode.Scan
        ? map(trap == null ? projected(input, needed) : input, calls, columns, "read")
        : map(input, calls, columns, "bind");
  }

  /**
   * A generator's records without the fields that nothing needs or tests. As a step of the
   * relations' graph, that choice reaches the format, which then need not read the others.
   */
  private Unbound projected(Unbound input, Set<Variable> needed) {
    Relation<Object> records = erased(input.pipe());
    List<Field> fields = records.type().fields();
    List<String> names = new ArrayList<>();
    List<GoalTerm> terms = new ArrayList<>();
    for (Field field : fields) {
      GoalTerm term = input.columns().get(field.index());
      boolean unused =
          term instanceof Variable variable
              && variable.isNullable()
              && !needed.contains(variable)
              && Collections.frequency(input.columns(), variable) == 1;
      if (!unused) {
        names.add(field.name());
        terms.add(term);
      }
    }
    boolean plainNames =
        names.stream().allMatch(name -> name.chars().allMatch(Character::isJavaIdentifierPart));
    boolean ofQuery = records.type().equals(DeclaredRows.rowType(fields.size()));
    if (names.isEmpty() || names.size() == fields.size() || !plainNames || ofQuery) {
      return input;
    }
    return new Unbound(
        name(records.project(String.join(", ", names)), "(used fields)").pipe(), terms);
  }

  /** What a node must give an operation: with a trap, the whole row, in case it is set aside. */
  List<Variable> keptFor(PlanNode node, Collection<Variable> needed) {
    return trap == null ? among(node, needed) : List.copyOf(node.variables());
  }

  private static List<Variable> among(PlanNode node, Collection<Variable> needed) {
    return node.variables().stream().filter(needed::contains).toList();
  }

  private Unbound unbound(PlanNode base, List<Variable> needed) {
    if (base instanceof PlanNode.Scan scan) {
      DeclaredRows table = query.generator(scan.generator());
      traps.addAll(table.traps());
      return new Unbound(table.pipe(), scan.columns());
    } else if (base instanceof PlanNode.Join join) {
      return new Unbound(join(join, needed).pipe(), needed);
    } else if (base instanceof PlanNode.Membership test) {
      return membership(test, needed);
    }
    return new GroupLowering(this, query, (PlanNode.Group) base).results();
  }

  private Relation<Row> map(Unbound input, List<Goal> calls, List<Variable> columns, String verb) {
    List<Variable> layout = new ArrayList<>();
    Binding binding = new Binding(input.columns(), layout);
    List<RowMapper.Step> steps = new ArrayList<>();
    Set<String> operations = new LinkedHashSet<>();
    List<String> bound = List.of();
    for (Goal goal : calls) {
      Call call = new Call(goal, query.operation(goal), layout);
      bound = names(layout);
      Binding outputs = new Binding(goal.outputs(), layout);
      steps.add(new RowMapper.Step(call, outputs, goal.kind() == Goal.Kind.FILTER, bound));
      operations.add(goal.name());
    }
    Pipe<Trap.Caught> caught = calls.isEmpty() ? null : trapPipe(bound);
    Relation<Object> records = erased(input.pipe());
    Columns parts = new Columns(records.type(), input.columns().size());
    ArgumentSlots result = new ArgumentSlots(columns, layout);
    RowMapper mapper = new RowMapper(parts, binding, steps, result, layout.size(), caught);
    Relation<Row> rows = records.process(DeclaredRows.rowType(columns.size()), mapper);
    if (caught != null) {
      rows.with(phase -> phase.writes(caught));
    }
    String action = calls.isEmpty() ? verb : String.join(", ", operations);
    return name(rows, columns.isEmpty() ? action : action + " " + GoalTerm.text(columns));
  }

  private Relation<Row> join(PlanNode.Join join, List<Variable> columns) {
    List<Variable> left = keysFirst(join.keys(), among(join.left(), columns));
    List<Variable> right = keysFirst(join.keys(), among(join.right(), columns));
    Relation<Row> joined =
        RowJoins.join(
            join.kind(),
            rows(join.left(), left),
            rows(join.right(), right),
            join.keys().size(),
            columns.stream().mapToInt(left::indexOf).toArray(),
            columns.stream().mapToInt(right::indexOf).toArray());
    String kind = join.kind() == PlanNode.Join.Kind.INNER ? "join" : "outer join";
    return name(joined, kind + " on " + GoalTerm.text(join.keys()));
  }

  private Unbound membership(PlanNode.Membership test, List<Variable> needed) {
    Set<Variable> wanted = new LinkedHashSet<>(needed);
    wanted.addAll(GoalTerm.variables(List.of(test.found())));
    List<Variable> columns = keysFirst(test.keys(), among(test.input(), wanted));
    Relation<Row> rows = rows(test.input(), columns);
    Relation<Row> set = rows(test.set(), test.keys());
    String keys = GoalTerm.text(test.keys());
    if (test.found() instanceof Constant constant) {
      boolean found = CellValues.isTrue(constant.value());
      String name = (found ? "match " : "exclude ") + keys;
      return new Unbound(name(RowJoins.filter(rows, set, found), name).pipe(), columns);
    }
    List<GoalTerm> marked = new ArrayList<>(columns);
    marked.add(test.found());
    return new Unbound(name(RowJoins.mark(rows, set), "look up " + keys).pipe(), marked);
  }

  static List<Variable> keysFirst(List<Variable> keys, Collection<Variable> others) {
    Set<Variable> columns = new LinkedHashSet<>(keys);
    columns.addAll(others);
    return List.copyOf(columns);
  }

  static List<String> names(List<Variable> variables) {
    return variables.stream().map(Variable::name).toList();
  }

  boolean hasTrap() {
    return trap != null;
  }

  /** A further output for rows that are set aside, if the query has a trap. */
  @Nullable Pipe<Trap.Caught> trapPipe(List<String> bound) {
    return trap == null ? null : trap.newPipe(bound);
  }

  <T> Relation<T> name(Relation<T> step, String name) {
    return step.named(name).declaredAt(query.site.file(), query.site.line());
  }

  static Relation<Object> erased(Pipe<?> pipe) {
    return Relation.of(untyped(pipe));
  }

  @SuppressWarnings("unchecked") // The planner compares the pipe's type with that of its records.
  static Pipe<Object> untyped(Pipe<?> pipe) {
    return (Pipe<Object>) pipe;
  }
}

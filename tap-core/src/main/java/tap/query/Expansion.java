package tap.query;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.TapException;
import tap.query.Goal.Kind;
import tap.query.GoalTerm.Constant;
import tap.query.GoalTerm.Variable;
import tap.spi.CallSite;

/** A query's predicates as goals and options: macros are expanded, and each one is checked. */
final class Expansion {
  private static final int MAX_MACRO_DEPTH = 200;

  final CallSite site;
  final List<String> names;
  final Query query;
  private final List<Goal> goals = new ArrayList<>();
  private final List<Object> subjects = new ArrayList<>();
  private final FieldBindings bindings = new FieldBindings();
  private final Map<Option, Fields> options = new EnumMap<>(Option.class);

  Expansion(Fields outputs, List<Predicate> predicates, CallSite site) {
    this.site = site;
    if (outputs.isEmpty() || !outputs.stream().allMatch(Variables::isVariable)) {
      throw new TapException(
          site + ": a query's outputs must be variables, such as \"?name\", but are " + outputs);
    }
    names = outputs.stream().map(String::valueOf).toList();
    for (int i = 0; i < predicates.size(); i++) {
      // javac may give a constructor call an earlier line of its statement, so number it too.
      expand(predicates.get(i), predicates.get(i).site + ": predicate " + (i + 1), 0);
    }
    bindings.check();
    Fields sort = options.getOrDefault(Option.SORT, new Fields());
    query =
        new Query(
            variables(outputs), goals, variables(sort), flag(Option.REVERSE, false), "" + site);
  }

  Operation operation(Goal goal) {
    return (Operation) subjects.get(goal.id());
  }

  DeclaredRows generator(Goal goal) {
    return (DeclaredRows) subjects.get(goal.id());
  }

  boolean isDistinct() {
    return flag(Option.DISTINCT, true) && !query.aggregates();
  }

  @Nullable Object trap() {
    Fields trap = options.get(Option.TRAP);
    return trap == null ? null : trap.get(0);
  }

  private boolean flag(Option option, boolean otherwise) {
    Fields value = options.get(option);
    return value == null ? otherwise : CellValues.isTrue(value.get(0));
  }

  private void expand(Predicate predicate, String origin, int depth) {
    Object subject = predicate.subject;
    Fields second = predicate.second == null ? new Fields() : predicate.second;
    if (subject instanceof Option option) {
      setOption(option, predicate, origin);
    } else if (subject instanceof PredicateMacro macro) {
      for (Predicate inner : expansion(macro, predicate.first, second, origin, depth)) {
        expand(inner, origin, depth + 1);
      }
    } else if (Generators.isGenerator(subject)) {
      addGenerator(predicate, origin);
    } else {
      Operation operation = operation(subject, origin);
      boolean takesList = operation instanceof CascalogFilter || operation instanceof ValueFunction;
      if (takesList || predicate.second != null) {
        addOperation(operation, terms(predicate.first), terms(second), origin);
      } else {
        addOperation(operation, List.of(), terms(predicate.first), origin);
      }
    }
  }

  private static List<Predicate> expansion(
      PredicateMacro macro, Fields in, Fields out, String origin, int depth) {
    try {
      if (depth == MAX_MACRO_DEPTH) {
        throw new IllegalArgumentException("macros nest " + depth + " deep. Does it use itself?");
      }
      return macro.getPredicates(new Fields(in), new Fields(out));
    } catch (IllegalArgumentException e) {
      throw new Goal(0, Kind.FUNCTION, "macro", terms(in), terms(out), origin)
          .mistake(String.valueOf(e.getMessage()));
    }
  }

  private void setOption(Option option, Predicate predicate, String origin) {
    Fields value = predicate.first;
    Object only = value.size() == 1 ? value.get(0) : null;
    String expected =
        switch (option) {
          case DISTINCT, REVERSE -> only instanceof Boolean ? null : "true or false";
          case SORT -> value.stream().allMatch(Variables::isVariable) ? null : "variables";
          case TRAP -> Outputs.isSink(only) ? null : "a tap or a pipe";
        };
    if (expected != null || predicate.second != null) {
      String problem = expected == null ? "has no outputs" : "takes " + expected + ", not " + value;
      throw new TapException(origin + ": Option." + option + " " + problem);
    }
    Fields earlier = options.put(option, value);
    if (earlier != null && !earlier.equals(value)) {
      throw new TapException(
          "%s: Option.%s is given as both %s and %s. Keep one"
              .formatted(origin, option, earlier, value));
    }
  }

  private void addGenerator(Predicate predicate, String origin) {
    Object generator = predicate.subject;
    Fields second = predicate.second;
    boolean isSet = second != null && !predicate.first.isEmpty();
    Fields given = isSet || second == null ? predicate.first : second;
    Fields truth = isSet ? second : null;
    Goal asWritten = generatorGoal(generator, terms(given), truth, origin);
    if (isSet && !isOneTruthValue(asWritten.outputs())) {
      throw asWritten.mistake(
          "a generator used as a set has one output: true, false or a variable");
    }
    try {
      List<GoalTerm> columns =
          terms(bindings.place(generator, Generators.recordFields(generator), asWritten, given));
      List<String> variables =
          columns.stream().map(term -> term instanceof Variable v ? v.name() : "_").toList();
      add(generatorGoal(generator, columns, truth, origin), Generators.open(generator, variables));
    } catch (IllegalArgumentException e) {
      throw asWritten.mistake(String.valueOf(e.getMessage()));
    }
  }

  /** {@code truth} is the output of a generator that is used as a set. */
  private Goal generatorGoal(
      Object generator, List<GoalTerm> columns, @Nullable Fields truth, String origin) {
    String name = Generators.label(generator);
    return truth == null
        ? new Goal(goals.size(), Kind.GENERATOR, name, List.of(), columns, origin)
        : new Goal(goals.size(), Kind.SET, name, columns, terms(truth), origin);
  }

  private static boolean isOneTruthValue(List<GoalTerm> outputs) {
    return outputs.size() == 1
        && (!(outputs.get(0) instanceof Constant constant) || constant.value() instanceof Boolean);
  }

  private static Operation operation(@Nullable Object subject, String origin) {
    if (subject instanceof Operation operation) {
      return operation;
    } else if (subject instanceof ParallelAgg aggregator) {
      return new ParallelAggregator(aggregator);
    } else if (subject instanceof Lambda lambda) {
      return new LambdaFunction(lambda);
    }
    boolean isLambda = subject != null && subject.getClass().isSynthetic();
    throw new TapException(
        isLambda
            ? origin + ": write the lambda in the predicate itself, or keep it as Api.fn(lambda)"
            : origin + ": " + subject + " is not a generator, an operation, a macro or an option");
  }

  private void addOperation(
      Operation operation, List<GoalTerm> in, List<GoalTerm> out, String origin) {
    Goal goal = new Goal(goals.size(), kind(operation, out), operation.label(), in, out, origin);
    try {
      Operation.takes(
          !(operation instanceof CascalogFilter) || out.size() <= 1, "at most 1 output");
      operation.checkArity(in.size(), out.size());
      operation.checkSerializable();
      if (operation instanceof MergeableAggregator<?> aggregator
          && aggregator.scope() == MergeableAggregator.Scope.EACH_COLUMN) {
        Operation.takes(!in.isEmpty() && in.size() == out.size(), "one output for each input");
        for (int i = 0; i < in.size(); i++) {
          List<GoalTerm> input = List.of(in.get(i));
          List<GoalTerm> output = List.of(out.get(i));
          add(new Goal(goals.size(), goal.kind(), goal.name(), input, output, origin), operation);
        }
      } else {
        add(goal, operation);
      }
    } catch (IllegalArgumentException e) {
      throw goal.mistake(String.valueOf(e.getMessage()));
    }
  }

  private static Kind kind(Operation operation, List<GoalTerm> outputs) {
    if (operation instanceof CascalogBuffer) {
      return Kind.BUFFER;
    } else if (operation instanceof CascalogFilter) {
      return GoalTerm.variables(outputs).isEmpty() ? Kind.FILTER : Kind.FUNCTION;
    } else if (operation instanceof ValueFunction) {
      return outputs.isEmpty() ? Kind.FILTER : Kind.FUNCTION;
    }
    return operation instanceof CascalogFunction ? Kind.FUNCTION : Kind.AGGREGATOR;
  }

  private void add(Goal goal, Object subject) {
    goals.add(goal);
    subjects.add(subject);
  }

  private static List<GoalTerm> terms(Fields fields) {
    List<GoalTerm> terms = new ArrayList<>();
    for (Object field : fields) {
      boolean variable = Variables.isVariable(field) || "_".equals(field);
      terms.add(variable ? Variables.parse(String.valueOf(field)) : new Constant(field));
    }
    return terms;
  }

  private static List<Variable> variables(Fields fields) {
    return fields.stream().map(field -> Variables.parse(String.valueOf(field))).toList();
  }
}

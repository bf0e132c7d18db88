package tap.query;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import tap.BaseMapper;
import tap.Pipe;
import tap.TapContext;
import tap.relational.Relation;
import tap.type.Key;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.Row;

/** What {@link Api} does to whole generators. Mistakes are {@link IllegalArgumentException}s. */
final class GeneratorSteps {
  private GeneratorSteps() {}

  static DeclaredRows concatenate(List<?> generators, boolean distinct) {
    if (generators.isEmpty()) {
      throw new IllegalArgumentException("give at least one generator");
    }
    List<String> names = List.of();
    for (int i = 0; i < generators.size() && names.isEmpty(); i++) {
      names = Generators.names(generators.get(i));
    }
    List<Relation<Row>> parts = new ArrayList<>();
    Set<Trap> traps = new LinkedHashSet<>();
    for (Object generator : generators) {
      DeclaredRows part =
          names.isEmpty() ? Generators.open(generator) : Generators.open(generator, names);
      parts.add(rows(part));
      traps.addAll(part.traps());
    }
    Relation<Row> all = Relation.unionAll(parts);
    return new DeclaredRows(names, (distinct ? all.distinct() : all).pipe(), List.copyOf(traps));
  }

  static DeclaredRows firstN(DeclaredRows table, int n, List<?> sort, boolean reverse) {
    Key<Row, ?> order = DeclaredRows.key(positions(table, sort));
    Relation<Row> first = rows(table).firstN(n, reverse ? order.descending() : order);
    return new DeclaredRows(table.names(), first.pipe(), table.traps());
  }

  /** Each row draws a lot, and the {@code n} lowest win. */
  static DeclaredRows sample(DeclaredRows table, int n) {
    Relation<Row> rows = rows(table);
    Relation<Row> sample =
        rows.process(RecordType.pair(RecordType.of(Long.class), rows.type()), new DrawLots<Row>())
            .named("draw lots")
            .firstN(n, "first")
            .map(rows.type(), Pair::second);
    return new DeclaredRows(table.names(), sample.pipe(), table.traps());
  }

  private static final class DrawLots<T> extends BaseMapper<T, Pair<Long, T>> {
    private static final long serialVersionUID = 1;
    private transient SplittableRandom random = new SplittableRandom(0);

    @Override
    public void setup(TapContext<Pair<Long, T>> context) {
      random = new SplittableRandom(new SplittableRandom(context.splitIndex()).nextLong());
    }

    @Override
    public void map(T row, TapContext<Pair<Long, T>> context) {
      context.write(new Pair<>(random.nextLong(), row));
    }
  }

  static DeclaredRows select(DeclaredRows table, List<?> fields) {
    List<String> names = fields.stream().map(String::valueOf).toList();
    return new DeclaredRows(names, pick(table, positions(table, fields)).pipe(), table.traps());
  }

  static DeclaredRows rename(Object generator, List<?> fields) {
    List<String> names = fields.stream().map(String::valueOf).toList();
    DeclaredRows table = Generators.open(generator, names);
    return new DeclaredRows(names, table.pipe(), table.traps());
  }

  private static int[] positions(DeclaredRows table, List<?> fields) {
    List<String> names = table.names();
    int[] positions = new int[fields.size()];
    for (int i = 0; i < positions.length; i++) {
      String field = String.valueOf(fields.get(i));
      positions[i] = Variables.find(field, names);
      if (positions[i] < 0) {
        throw new IllegalArgumentException(
            "the generator has no field " + field + ". Its fields: " + String.join(", ", names));
      }
    }
    return positions;
  }

  /** A table as rows of the type that the steps of a query pass on. */
  @SuppressWarnings("unchecked") // The pipe's type is compared first.
  static Relation<Row> rows(DeclaredRows table) {
    int width = table.names().size();
    return table.pipe().type().equals(DeclaredRows.rowType(width))
        ? Relation.of((Pipe<Row>) table.pipe())
        : pick(table, IntStream.range(0, width).toArray());
  }

  private static Relation<Row> pick(DeclaredRows table, int[] positions) {
    Columns columns = new Columns(table.pipe().type(), table.names().size());
    return Relation.of(table.pipe())
        .map(DeclaredRows.rowType(positions.length), record -> columns.pick(record, positions))
        .named("select fields");
  }
}

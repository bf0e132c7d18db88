package tap.query;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;
import tap.Pipe;
import tap.internal.type.Values;
import tap.type.Key;
import tap.type.RecordType;
import tap.type.Row;

/** The declared rows of a generator, with the traps of the queries behind them. */
final class DeclaredRows {
  private final List<String> names;
  private final Pipe<?> pipe;
  private final List<Trap> traps;

  /** The pipes that it already writes, by sink, as a pipe may have only one producer. */
  final IdentityHashMap<Object, Pipe<?>> written = new IdentityHashMap<>();

  /** The pipe's records are taken apart as {@link Columns} says. */
  DeclaredRows(List<String> names, Pipe<?> pipe, List<Trap> traps) {
    this.names = names;
    this.pipe = pipe;
    this.traps = traps;
  }

  List<String> names() {
    return names;
  }

  Pipe<?> pipe() {
    return pipe;
  }

  List<Trap> traps() {
    return traps;
  }

  static List<String> numberedNames(int width) {
    return IntStream.rangeClosed(1, width).mapToObj(i -> "!field" + i).toList();
  }

  /** The type of the rows that pass between the steps of a query. */
  static RecordType<Row> rowType(int width) {
    return Values.rowType(width);
  }

  /** Columns of such rows as a key: one column's value, or else a row. */
  static Key<Row, ?> key(int... columns) {
    Key<Row, ?> key = Key.none();
    for (int column : columns) {
      key = key.then(Key.field(rowType(column + 1).fields().get(column).name()));
    }
    return key;
  }

  static Key<Row, ?> firstColumns(int count) {
    return key(IntStream.range(0, count).toArray());
  }
}

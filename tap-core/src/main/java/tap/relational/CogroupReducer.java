package tap.relational;

import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.BaseReducer;
import tap.Spool;
import tap.TapContext;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.Row;

/** Spools each side of a key, then hands them all to the user's function. */
final class CogroupReducer<K, O> extends BaseReducer<Row, O> implements Cogroup.Group<K> {
  private static final long serialVersionUID = 1;

  @SuppressWarnings("serial")
  private final List<Side<Object>> sides;

  private final Cogroup.Handler<K, O> function;
  private transient List<Spool<Object>> spools = List.of();
  private transient @Nullable Object key;

  CogroupReducer(List<Side<?>> sides, Cogroup.Handler<K, O> function) {
    this.sides = Erased.cast(List.copyOf(sides));
    this.function = function;
  }

  @Override
  public void setup(TapContext<O> context) {
    spools = new ArrayList<>();
    for (Side<Object> side : sides) {
      spools.add(context.spool(side.type()));
    }
  }

  @Override
  public void reduce(Iterable<Row> group, TapContext<O> context) throws Exception {
    int current = -1;
    boolean apart = false;
    for (Row row : group) {
      int side = Tagged.side(row);
      Object record = Erased.cast(Tagged.record(row));
      if (current < 0 || (apart && side != current)) {
        if (current >= 0) {
          flush(context);
        }
        current = side;
        key = sides.get(side).bound().apply(record);
        apart = sides.get(side).matchesNothing(record);
      }
      spools.get(side).add(record);
    }
    flush(context);
  }

  private void flush(TapContext<O> context) throws Exception {
    function.apply(this, context);
    spools.forEach(Spool::clear);
  }

  @Override
  public K key() {
    return Erased.cast(key);
  }

  @Override
  public <T> Iterable<T> records(int side, Class<T> type) {
    RecordType<?> held = sides.get(side).type();
    Class<?> boxed = type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
    if (held.kind() != Kind.ANY && !boxed.isAssignableFrom(held.javaClass())) {
      throw new IllegalArgumentException(
          "side " + side + " of the cogroup holds " + held + ", not " + type.getSimpleName());
    }
    return Erased.cast(spools.get(side));
  }

  @Override
  public long size(int side) {
    return spools.get(side).size();
  }
}

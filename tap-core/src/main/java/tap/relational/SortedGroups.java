package tap.relational;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.BaseReducer;
import tap.TapContext;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.RecordType;
import tap.type.Row;

/** Groups whose records are in an order, from {@link Grouped#sortBy(Key)}. */
public final class SortedGroups<K, T> {
  private final Relation<T> relation;
  private final GroupKey<T, K> key;
  private final @Nullable Key<T, ?> order;

  SortedGroups(Relation<T> relation, GroupKey<T, K> key, @Nullable Key<T, ?> order) {
    this.relation = relation;
    this.key = key;
    this.order = order;
  }

  /** The first {@code n} records of each group. */
  public Relation<T> firstN(int n) {
    return new Grouped<>(relation, key).firstN(n, order == null ? Key.none() : order);
  }

  /**
   * One result for each record. The record's fields fill those of the same name, and the window
   * functions fill the rest in order.
   *
   * @throws TapException if the fields do not match in number or in type
   */
  @SafeVarargs
  @SuppressWarnings("varargs")
  public final <O> Relation<O> over(Class<O> result, Over<? super T>... functions) {
    return over(Declared.type(result), functions);
  }

  /** One result for each record, filled from its fields by name and then by the functions. */
  @SafeVarargs
  public final <O> Relation<O> over(RecordType<O> result, Over<? super T>... functions) {
    String step = "over to " + Declared.label(result);
    RecordType<T> type = relation.type();
    List<FrameFunction.Bound<T>> bound = new ArrayList<>();
    List<FrameFunction<T>> code = new ArrayList<>();
    Set<String> names = new LinkedHashSet<>();
    for (Over<? super T> function : functions) {
      FrameFunction.Bound<T> one =
          Declared.checked(step, () -> Erased.<Over<T>>cast(function).bind(type, boundOrder()));
      bound.add(one);
      code.add(one.function());
      names.add(one.name());
    }
    RecordFiller<T, Row, O> filler =
        Declared.checked(step, () -> FieldMatching.windowed(result, type, bound));
    String what =
        names.size() <= Declared.MOST_NAMED ? String.join(", ", names) : Declared.label(result);
    return process(result, new OverReducer<>(code, filler))
        .named(what + " over " + Declared.label(type));
  }

  /** What a function writes for each group. */
  public <O> Relation<O> mapGroups(Class<O> result, GroupFunction<K, T, O> function) {
    return mapGroups(Declared.type(result), function);
  }

  /** What a function writes for each group. */
  public <O> Relation<O> mapGroups(RecordType<O> result, GroupFunction<K, T, O> function) {
    return process(result, new EachGroup<>(key, function));
  }

  /** What a reducer, with its {@code setup} and {@code cleanup}, writes for each group. */
  public <O> Relation<O> process(RecordType<O> result, BaseReducer<T, O> reducer) {
    return relation.then(
        "map groups to " + Declared.label(result),
        result,
        (origin, input) -> new RelNode.Reduce(origin, input, result, key.parts(), order, reducer));
  }

  /** Groups another relation together with this one, whose records come in its order. */
  public Cogroup<K> cogroup(Grouped<? extends K, ?> other) {
    return cogroup(other.inInputOrder());
  }

  /** Groups another relation together with this one. Each side's records come in its order. */
  public Cogroup<K> cogroup(SortedGroups<? extends K, ?> other) {
    return new Cogroup<>(List.of(this, other), false);
  }

  Relation<T> relation() {
    return relation;
  }

  BoundKey<T, ?> boundOrder() {
    Key<T, ?> orNone = order == null ? Key.none() : order;
    return orNone.bind(relation.type());
  }

  Side<T> side(boolean nullsMatch) {
    return Side.of("cogroup", relation.type(), key.asOnePart(), nullsMatch);
  }

  /** Hands each group, with its key, to the user's function. */
  static final class EachGroup<K, T, O> extends BaseReducer<T, O> {
    private static final long serialVersionUID = 1;

    final GroupKey<T, K> key;
    final GroupFunction<K, T, O> function;

    EachGroup(GroupKey<T, K> key, GroupFunction<K, T, O> function) {
      this.key = key;
      this.function = function;
    }

    @Override
    public void reduce(Iterable<T> records, TapContext<O> out) throws Exception {
      Started<T> group = new Started<>(records);
      function.apply(key.typed(group.key(key.bound())), group, out);
    }
  }
}

package tap.relational;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.TapException;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.KeyPart;
import tap.type.Kind;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.Row;

/**
 * The key of a grouping: the parts that are shuffled, and the type in which user code gets them.
 *
 * @param form how the parts make that type
 */
record GroupKey<T, K>(Key<T, ?> parts, BoundKey<T, ?> bound, RecordType<K> type, Form form)
    implements Serializable {
  enum Form {
    /** As {@link BoundKey#apply} gives it. */
    PLAIN,
    /** Each part paired with the pair of those before it. */
    PAIRS,
    /** A record with one field for each part. */
    RECORD
  }

  static <T, K> GroupKey<T, K> of(Key<T, K> key, RecordType<T> input) {
    BoundKey<T, K> bound = Declared.key("groupBy", key, input);
    return new GroupKey<>(key, bound, bound.type(), Form.PLAIN);
  }

  static <T, K> GroupKey<T, K> pairs(Key<T, ?> key, RecordType<T> input) {
    BoundKey<T, ?> bound = Declared.key("groupBy", key, input);
    RecordType<?> type = bound.parts().get(0).type();
    for (KeyPart<T> part : bound.parts().subList(1, bound.parts().size())) {
      type = RecordType.pair(type, part.type());
    }
    return new GroupKey<>(key, bound, Erased.cast(type), Form.PAIRS);
  }

  static <T, K> GroupKey<T, K> record(RecordType<K> type, RecordType<T> input) {
    String step = "groupBy(" + Declared.label(type) + ")";
    if (type.kind() != Kind.RECORD) {
      throw TapException.declaration(step + ": it has no fields. Group by a function");
    }
    Key<T, ?> key = Projections.fieldsOf(step, type, input);
    return new GroupKey<>(key, key.bind(input), type, Form.RECORD);
  }

  /** The key that user code gets, from the one that {@link BoundKey#apply} gives. */
  K typed(@Nullable Object plain) {
    if (form == Form.PLAIN) {
      return Erased.cast(plain);
    }
    @Nullable Object[] values =
        bound.parts().size() == 1 ? new Object[] {plain} : Erased.<Row>cast(plain).toArray();
    if (form == Form.RECORD) {
      return type.create(values);
    }
    Object pairs = values[0];
    for (int i = 1; i < values.length; i++) {
      pairs = new Pair<>(Erased.<Object>cast(pairs), Erased.<Object>cast(values[i]));
    }
    return Erased.cast(pairs);
  }

  K apply(T record) {
    return typed(bound.apply(record));
  }

  /** The same groups, under a key whose own value is the typed one. */
  Key<T, ?> asOnePart() {
    return form == Form.PLAIN ? parts : Key.of(this::apply, type);
  }

  /** A finisher that gives another the typed key. */
  <R, O> Aggregate.Finisher<?, R, O> before(Aggregate.Finisher<K, R, O> finisher) {
    return form == Form.PLAIN ? finisher : new WithTypedKey<>(this, finisher);
  }

  private record WithTypedKey<K, R, O>(GroupKey<?, K> key, Aggregate.Finisher<K, R, O> finisher)
      implements Aggregate.Finisher<Object, R, O> {
    @Override
    public O apply(Object plain, R result) {
      return finisher.apply(key.typed(plain), result);
    }
  }
}

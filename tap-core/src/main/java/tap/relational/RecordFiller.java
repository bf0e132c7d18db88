package tap.relational;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.type.RecordType;

/**
 * Makes a record whose fields are taken from two values: a group's key and its results, the two
 * sides of a join, or a record and its window functions. {@link FieldMatching} decides from where.
 *
 * @param sources one for each of the record's fields, in order
 */
record RecordFiller<A, B, O>(RecordType<O> type, List<FieldSource> sources)
    implements PairFunction<A, B, O>, Aggregate.Finisher<A, B, O> {

  @Override
  public O apply(A first, B second) {
    @Nullable Object[] values = new Object[sources.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = sources.get(i).get(first, second);
    }
    return type.create(values);
  }
}

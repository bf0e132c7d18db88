package tap.cassandra;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tap.spi.Scalars;
import tap.type.RecordType;
import tap.type.TypeException;

/** The user's conditions on the rows to read, and the values of their markers. */
record Restriction(List<String> conditions, List<Object> values) implements Serializable {
  static final Restriction NONE = new Restriction(List.of(), List.of());

  Restriction and(String condition, Object[] more) {
    if (condition.isBlank()) {
      throw new IllegalArgumentException("the condition is empty. Give one such as \"n = ?\"");
    }
    List<Object> all = new ArrayList<>(values);
    for (Object value : more) {
      requireNonNull(value, "a value for \"" + condition + "\" is null, which CQL cannot compare");
      Object plain = Scalars.plain(value);
      all.add(RecordType.any().copy(plain));
    }
    return new Restriction(
        Stream.concat(conditions.stream(), Stream.of(condition)).toList(), List.copyOf(all));
  }

  /** Encodes the values for the first markers of a statement, which has {@code own} more. */
  List<byte[]> bind(ColumnDefinitions markers, int own) {
    if (markers.size() - own != values.size()) {
      throw new IllegalArgumentException(
          "the condition %s has %d markers, but %d values were given"
              .formatted(this, markers.size() - own, values.size()));
    }
    List<byte[]> bound = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      try {
        Encoder encoder = Encoders.of(RecordType.any(), markers.get(i).getType());
        bound.add((byte[]) Scalars.plain(encoder.encode(values.get(i))));
      } catch (TypeException e) {
        throw new IllegalArgumentException(
            "value " + (i + 1) + " of the condition " + this + ": " + e.getMessage(), e);
      }
    }
    return bound;
  }

  @Override
  public String toString() {
    return '"' + String.join(" AND ", conditions) + '"';
  }
}

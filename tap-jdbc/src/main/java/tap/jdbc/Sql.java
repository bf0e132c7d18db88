package tap.jdbc;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.RecordType;

/** A statement or a part of one, with a value for each {@code ?}. */
record Sql(String text, List<@Nullable Object> values) implements Serializable {
  static final Sql NONE = of("");

  static Sql of(String text, @Nullable Object... values) {
    return new Sql(text, new ArrayList<>(Arrays.asList(values)));
  }

  /** The user's text, without a final semicolon, and with copies of the values. */
  static Sql ofUser(String text, @Nullable Object[] values) {
    String statement = text.strip().replaceFirst("(?:;\\s*)+(?:--[^\\n']*)?$", "");
    if (statement.isEmpty()) {
      throw new IllegalArgumentException("the SQL text is empty");
    }
    List<@Nullable Object> copies = new ArrayList<>();
    for (Object value : values) {
      Object plain = value instanceof Collection<?> many ? new ArrayList<Object>(many) : value;
      copies.add(plain == null ? null : RecordType.any().copy(plain));
    }
    return new Sql(statement, copies);
  }

  boolean isEmpty() {
    return text.isEmpty();
  }

  Sql plus(String more) {
    return new Sql(text + more, values);
  }

  Sql plus(Sql more) {
    List<@Nullable Object> all = new ArrayList<>(values);
    all.addAll(more.values);
    return new Sql(text + more.text, all);
  }

  /** The line ends first, so that a comment cannot swallow what follows. */
  Sql inParentheses() {
    return of("(").plus(this).plus("\n)");
  }

  /** Both conditions, either of which may be empty. */
  Sql and(Sql other) {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : this;
    }
    return inParentheses().plus(" AND ").plus(other.inParentheses());
  }

  /** This statement with a condition, which may be empty. */
  Sql where(Sql condition) {
    return condition.isEmpty() ? this : plus(" WHERE ").plus(condition.inParentheses());
  }

  /** The text on one line, for messages. */
  String oneLine() {
    return text.replace("\n)", ")").replaceAll("\\s+", " ");
  }

  @Override
  public String toString() {
    String shown = Arrays.deepToString(values.toArray());
    return values.isEmpty() ? oneLine() : oneLine() + " with " + shown;
  }
}

package tap.type;

import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import tap.internal.type.FunctionTypes;

/** A grouping key or a sort order: fields, functions or the whole record, each ascending or not. */
public final class Key<T, K> implements Serializable {
  private static final long serialVersionUID = 1L;

  /**
   * A function, or else a field's name, or else the whole record.
   *
   * @param nullsLast null for the default, in which null is the least value
   */
  private record Term(
      @Nullable KeyFunction<?, ?> function,
      @Nullable RecordType<?> type,
      @Nullable String field,
      boolean descending,
      @Nullable Boolean nullsLast)
      implements Serializable {
    Term ordered(boolean down, @Nullable Boolean nullsAtEnd) {
      return new Term(function, type, field, down, nullsAtEnd);
    }

    /** Whether null sorts as the greatest value. */
    boolean nullsHigh() {
      return nullsLast != null && nullsLast != descending;
    }
  }

  @SuppressWarnings("serial")
  private final List<Term> terms;

  private Key(List<Term> terms) {
    this.terms = List.copyOf(terms);
  }

  /** The key that a function gives. Its type is the lambda's result class, else {@code any()}. */
  public static <T, K> Key<T, K> of(KeyFunction<T, K> function) {
    return new Key<>(List.of(new Term(function, null, null, false, null)));
  }

  /** The key that a function gives, of a stated type. */
  public static <T, K> Key<T, K> of(KeyFunction<T, K> function, RecordType<K> type) {
    return new Key<>(List.of(new Term(function, type, null, false, null)));
  }

  /**
   * Fields by name, such as {@code "id, address.city desc, zip nulls last"}. Names are checked by
   * {@link #bind}.
   */
  public static <T> Key<T, Object> fields(String spec) {
    List<Term> terms = new ArrayList<>();
    for (String part : spec.split(",", -1)) {
      String name = part.strip();
      Boolean nullsLast = null;
      boolean last = endsWithWord(name, "last");
      if ((last || endsWithWord(name, "first")) && endsWithWord(withoutLastWord(name), "nulls")) {
        nullsLast = last;
        name = withoutLastWord(withoutLastWord(name));
      }
      boolean descending = endsWithWord(name, "desc");
      if (descending || endsWithWord(name, "asc")) {
        name = withoutLastWord(name);
      }
      terms.add(new Term(null, null, name, descending, nullsLast));
    }
    return new Key<>(terms);
  }

  private static boolean endsWithWord(String text, String word) {
    int space = lastSpace(text);
    return space >= 0 && text.substring(space + 1).equalsIgnoreCase(word);
  }

  private static String withoutLastWord(String text) {
    return text.substring(0, lastSpace(text)).strip();
  }

  private static int lastSpace(String text) {
    return Math.max(text.lastIndexOf(' '), text.lastIndexOf('\t'));
  }

  /** One field, whose name may hold commas or end in "desc". */
  public static <T> Key<T, Object> field(String name) {
    return new Key<>(List.of(new Term(null, null, name, false, null)));
  }

  /** The whole record. */
  public static <T> Key<T, T> whole() {
    return new Key<>(List.of(new Term(null, null, null, false, null)));
  }

  /** The key that all records share: an empty {@link Row}. */
  public static <T> Key<T, Row> none() {
    return new Key<>(List.of());
  }

  /** The opposite order: each part's direction is reversed. */
  public Key<T, K> descending() {
    List<Term> reversed = new ArrayList<>();
    for (Term term : terms) {
      reversed.add(term.ordered(!term.descending, term.nullsLast));
    }
    return new Key<>(reversed);
  }

  /** This order with nulls after all values, whatever the direction. By default null is least. */
  public Key<T, K> nullsLast() {
    return withNulls(true);
  }

  /** This order with nulls before all values, whatever the direction. */
  public Key<T, K> nullsFirst() {
    return withNulls(false);
  }

  /** This key with the direction, and the place for nulls, that a part of another has. */
  public Key<T, K> orderedAs(KeyPart<?> part) {
    Key<T, K> directed = part.isDescending() ? descending() : this;
    return part.isNullGreatest() ? directed.withNulls(!part.isDescending()) : directed;
  }

  private Key<T, K> withNulls(boolean last) {
    List<Term> placed = new ArrayList<>();
    for (Term term : terms) {
      placed.add(term.ordered(term.descending, last));
    }
    return new Key<>(placed);
  }

  /** This key, with ties decided by the next. */
  public Key<T, ?> then(Key<T, ?> next) {
    List<Term> both = new ArrayList<>(terms);
    both.addAll(next.terms);
    return new Key<>(both);
  }

  /**
   * This key for records of one type.
   *
   * @throws TypeException if a field is unknown, or a function's result cannot be stored
   */
  public BoundKey<T, K> bind(RecordType<T> type) {
    List<KeyPart<T>> parts = new ArrayList<>();
    for (Term term : terms) {
      if (term.function != null) {
        RecordType<?> result = term.type != null ? term.type : resultType(term.function);
        parts.add(
            KeyPart.ofFunction(type, term.function, result, term.descending, term.nullsHigh()));
      } else {
        parts.add(KeyPart.ofField(type, term.field, term.descending, term.nullsHigh()));
      }
    }
    return new BoundKey<>(parts);
  }

  private static RecordType<?> resultType(KeyFunction<?, ?> function) {
    Class<?> result = FunctionTypes.result(function);
    boolean concrete =
        result.isArray() || result.isEnum() || !Modifier.isAbstract(result.getModifiers());
    return concrete ? RecordType.of(result) : RecordType.any();
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ");
    for (Term term : terms) {
      String name =
          term.function != null
              ? "a function"
              : Objects.requireNonNullElse(term.field, "the whole record");
      text.add(term.descending ? name + " desc" : name);
    }
    return text.toString();
  }
}

package tap.format;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import tap.type.Field;

/**
 * The work that a reader may leave out, because the steps after it would not notice: fields that
 * they do not read, and records that they would drop. A reader gets it from {@link
 * ReadContext#pushdown}.
 *
 * <p>All of it is an offer. A reader may use any part of it or none, since the steps still apply
 * their own filters. Immutable.
 */
public final class Pushdown implements Serializable {
  private static final long serialVersionUID = 1;

  /** The counter for the files that a reader passed over. */
  public static final String FILES_SKIPPED = "files skipped";

  /** The counter for the row groups of a columnar file that a reader passed over. */
  public static final String ROW_GROUPS_SKIPPED = "row groups skipped";

  /** The counter for the records that a reader passed over, where it knows their number. */
  public static final String RECORDS_SKIPPED = "records skipped";

  /** Every field of every record is needed. */
  public static final Pushdown NONE = new Pushdown(null, List.of(), List.of(), List.of());

  /** A test that has no side effects, and so may run any number of times. */
  public interface Test extends Serializable {
    /** Whether the record is wanted. A reader keeps a record for which this throws. */
    boolean passes(Object record);
  }

  /** A test that looks only at some fields, so the others may be {@linkplain #blank blank}. */
  public record Filter(Set<String> fields, Test test) implements Serializable {}

  /**
   * A test of the values of a field of whole numbers, such as whether a join's other side has the
   * key. Like a {@link Constraint}, it says nothing about null. It may be called from any thread.
   */
  public record KeyFilter(String field, LongPredicate mayMatch) {}

  @SuppressWarnings("serial")
  private final @Nullable Set<String> fields;

  @SuppressWarnings("serial")
  private final List<Constraint> constraints;

  @SuppressWarnings("serial")
  private final List<Filter> filters;

  /** They are made by a running task, for its own reader. */
  private final transient @Nullable List<KeyFilter> keyFilters;

  private Pushdown(
      @Nullable Set<String> fields,
      List<Constraint> constraints,
      List<Filter> filters,
      List<KeyFilter> keyFilters) {
    this.fields = fields;
    this.constraints = constraints;
    this.filters = filters;
    this.keyFilters = keyFilters;
  }

  /** Whether a field of the record itself must be read. One that is not may be {@link #blank}. */
  public boolean needs(Field field) {
    return fields == null || fields.contains(field.name());
  }

  /** Whether every field must be read. */
  public boolean needsAllFields() {
    return fields == null;
  }

  /** What stands in a field that was not read: null, or else zero or false. */
  public static @Nullable Object blank(Field field) {
    if (field.type().isNullable()) {
      return null;
    }
    return switch (field.type().kind()) {
      case BOOLEAN -> false;
      case BYTE -> (byte) 0;
      case SHORT -> (short) 0;
      case CHAR -> (char) 0;
      case INT -> 0;
      case LONG -> 0L;
      case FLOAT -> 0f;
      case DOUBLE -> 0d;
      default -> null;
    };
  }

  /** Comparisons that every wanted record passes. They suit statistics, indexes and SQL. */
  public List<Constraint> constraints() {
    return constraints;
  }

  /** Tests that every wanted record passes, in the order in which the steps make them. */
  public List<Filter> filters() {
    return filters;
  }

  /** Tests of keys that every wanted record passes. The steps make them after the filters. */
  public List<KeyFilter> keyFilters() {
    return keyFilters == null ? List.of() : keyFilters;
  }

  /** The same, needing only the fields of these names. They must include those of every test. */
  public Pushdown withFields(Collection<String> names) {
    return new Pushdown(Set.copyOf(names), constraints, filters, keyFilters());
  }

  /** The same with one more constraint. */
  public Pushdown with(Constraint constraint) {
    return new Pushdown(fields, plus(constraints, constraint), filters, keyFilters());
  }

  /** The same with one more filter, after the others. */
  public Pushdown with(Filter filter) {
    return new Pushdown(fields, constraints, plus(filters, filter), keyFilters());
  }

  /** The same with one more test of keys. */
  public Pushdown with(KeyFilter filter) {
    return new Pushdown(fields, constraints, filters, plus(keyFilters(), filter));
  }

  private static <E> List<E> plus(List<E> list, E element) {
    List<E> longer = new ArrayList<>(list);
    longer.add(element);
    return List.copyOf(longer);
  }
}

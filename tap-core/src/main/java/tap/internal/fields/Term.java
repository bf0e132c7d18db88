package tap.internal.fields;

import org.jspecify.annotations.Nullable;
import tap.type.Field;

/** What a variable holds on one path through a filter. */
record Term(int size, Sort sort, @Nullable Object constant, @Nullable Field field, int detail)
    implements org.objectweb.asm.tree.analysis.Value {

  /** The outcomes of a comparison, as bits of {@link #detail}. */
  static final int LESS = 1;

  static final int EQUAL = 2;
  static final int GREATER = 4;
  static final int ANY = LESS | EQUAL | GREATER;

  static final Term UNKNOWN = of(Sort.UNKNOWN);

  /** What kind of thing it is. */
  enum Sort {
    UNKNOWN,
    RECORD,
    /** The mapper, of which only the class is known. It is the constant. */
    INSTANCE_OF,
    /** An object whose constructor has not run. The constant tells it from others. */
    BLANK,
    CONSTANT,
    FIELD,
    /** A number with the sign of the field less the constant. The detail is what NaN gives. */
    DIFFERENCE,
    /** The same with the opposite sign. */
    REVERSED_DIFFERENCE,
    /** Whether comparing the field with the constant has one of the outcomes in the detail. */
    TEST,
    /** True only if the field is in the constant, which is a list. */
    MEMBERSHIP
  }

  static Term of(Sort sort) {
    return new Term(1, sort, null, null, 0);
  }

  static Term of(Sort sort, Object constant) {
    return new Term(1, sort, constant, null, 0);
  }

  /** A known value, or an unknown one for null. */
  static Term constant(@Nullable Object value) {
    return value == null ? UNKNOWN : of(Sort.CONSTANT, value);
  }

  /** The constant as a branch sees it, for which a boolean is an int; null for any other term. */
  @Nullable Integer asInt() {
    if (is(Sort.CONSTANT) && constant instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    return is(Sort.CONSTANT) && constant instanceof Integer number ? number : null;
  }

  boolean is(Sort wanted) {
    return sort == wanted;
  }

  Term sized(int slots) {
    return new Term(slots, sort, constant, field, detail);
  }

  /** The outcomes that comparing the other way round has. */
  static int mirrored(int outcomes) {
    return (outcomes & EQUAL) | (outcomes & LESS) << 2 | (outcomes & GREATER) >> 2;
  }

  /** The sign of {@code first} less {@code second}, if one is a field and the other a constant. */
  static Term difference(Term first, Term second, int ofNan) {
    if (first.is(Sort.FIELD) && second.is(Sort.CONSTANT)) {
      return new Term(1, Sort.DIFFERENCE, second.constant, first.field, ofNan);
    }
    return first.is(Sort.CONSTANT) && second.is(Sort.FIELD)
        ? new Term(1, Sort.REVERSED_DIFFERENCE, first.constant, second.field, ofNan)
        : UNKNOWN;
  }

  /** Whether this difference has one of the outcomes. */
  Term test(int outcomes) {
    if (!is(Sort.DIFFERENCE) && !is(Sort.REVERSED_DIFFERENCE)) {
      return UNKNOWN;
    }
    return new Term(
        1, Sort.TEST, constant, field, is(Sort.DIFFERENCE) ? outcomes : mirrored(outcomes));
  }

  @Override
  public int getSize() {
    return size;
  }
}

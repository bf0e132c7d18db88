package tap.internal.type;

import static java.util.Objects.requireNonNull;

import tap.type.Kind;
import tap.type.RecordType;

/** Any supported value, which brings its own type. */
public final class AnyType extends RecordType<Object> {
  private static final long serialVersionUID = 1L;

  public static final RecordType<Object> INSTANCE = new AnyType(true).nullable();

  /**
   * What a schema gives: a file that nobody declared a type for must not choose classes to build.
   */
  public static final RecordType<Object> FROM_SCHEMA = new AnyType(false).nullable();

  private final boolean buildsClasses;

  private AnyType(boolean buildsClasses) {
    super(Kind.ANY, Object.class);
    this.buildsClasses = buildsClasses;
  }

  @Override
  public RecordType<?> typeOf(Object value) {
    return Values.typeOf(value);
  }

  @Override
  protected Object copyOf(Object value) {
    if (value instanceof String
        || value instanceof Long
        || value instanceof Integer
        || value instanceof Double) {
      return value;
    }
    Object plain = Values.plain(value);
    return requireNonNull(copyPart(Values.typeOf(plain), plain));
  }

  @Override
  protected Object identity() {
    return buildsClasses;
  }

  @Override
  protected String describe() {
    return "Object";
  }
}

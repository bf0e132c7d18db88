package tap.type;

/** Any supported value, which brings its own type. */
final class AnyType extends RecordType<Object> {
  private static final long serialVersionUID = 1L;

  static final RecordType<Object> INSTANCE = new AnyType(true).nullable();

  /**
   * What a schema gives: a file that nobody declared a type for must not choose classes to build.
   */
  static final RecordType<Object> FROM_SCHEMA = new AnyType(false).nullable();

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
  Object copyOf(Object value) {
    if (value instanceof String
        || value instanceof Long
        || value instanceof Integer
        || value instanceof Double) {
      return value;
    }
    Object plain = Values.plain(value);
    return Values.typeOf(plain).erased().copyOf(plain);
  }

  @Override
  Object identity() {
    return buildsClasses;
  }

  @Override
  String describe() {
    return "Object";
  }
}

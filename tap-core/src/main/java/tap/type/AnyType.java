package tap.type;

/** Any supported value, which brings its own type. */
final class AnyType extends RecordType<Object> {
  private static final long serialVersionUID = 1L;

  static final RecordType<Object> INSTANCE = new AnyType().nullable();

  private AnyType() {
    super(Kind.ANY, Object.class);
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
    return "";
  }

  @Override
  String describe() {
    return "Object";
  }
}

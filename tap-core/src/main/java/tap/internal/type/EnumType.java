package tap.internal.type;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.jspecify.annotations.Nullable;
import tap.internal.type.avro.AvroTypes;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** A Java enum, or the symbols of an Avro enum schema. */
public final class EnumType<T> extends RecordType<T> {
  private static final long serialVersionUID = 1L;

  private final String name;

  @SuppressWarnings("serial")
  private final List<String> symbols;

  /** Set when the values are Avro's generic symbols. */
  private final @Nullable Schema generic;

  private transient volatile @Nullable List<?> constants;

  private EnumType(
      Class<?> javaClass, String name, List<String> symbols, @Nullable Schema generic) {
    super(Kind.ENUM, javaClass);
    this.name = name;
    this.symbols = List.copyOf(symbols);
    this.generic = generic;
  }

  public static RecordType<?> ofClass(Class<?> javaClass) {
    List<String> symbols = new ArrayList<>();
    for (Object constant : javaClass.getEnumConstants()) {
      symbols.add(((Enum<?>) constant).name());
    }
    return new EnumType<>(javaClass, javaClass.getName(), symbols, null);
  }

  /** The enum of a schema, whose values are a generated enum's constants or generic symbols. */
  public static RecordType<?> ofAvro(Schema schema, @Nullable Class<?> generated) {
    return generated != null
        ? new EnumType<>(generated, generated.getName(), schema.getEnumSymbols(), null)
        : new EnumType<>(
            GenericData.EnumSymbol.class, schema.getFullName(), schema.getEnumSymbols(), schema);
  }

  public @Nullable Schema genericSchema() {
    return generic;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<String> symbols() {
    return symbols;
  }

  @Override
  @SuppressWarnings("EnumOrdinal")
  public int symbolIndex(Object value) {
    if (value instanceof Enum<?> constant && constant.getDeclaringClass() == javaClass()) {
      return constant.ordinal();
    }
    if (generic == null || !generic.hasEnumSymbol(value.toString())) {
      throw new TypeException(
          value + " is not one of " + this + "'s symbols: " + String.join(", ", symbols));
    }
    return generic.getEnumOrdinal(value.toString());
  }

  @Override
  @SuppressWarnings("unchecked")
  public T symbolValue(int index) {
    List<?> known = constants;
    if (known == null) {
      known =
          generic == null
              ? Arrays.asList(javaClass().getEnumConstants())
              : AvroTypes.symbols(generic);
      constants = known;
    }
    return (T) known.get(index);
  }

  @Override
  public String format(Object value) {
    return symbols.get(symbolIndex(value));
  }

  @Override
  public T parse(String text) {
    int index = symbols.indexOf(text);
    if (index < 0) {
      throw new TypeException(Mismatch.ofText(text, this) + " " + symbols);
    }
    return symbolValue(index);
  }

  @Override
  protected T copyOf(T value) {
    return value;
  }

  @Override
  protected Object identity() {
    return List.of(name, symbols);
  }

  @Override
  protected String describe() {
    return generic == null ? javaClass().getSimpleName() : generic.getName();
  }
}

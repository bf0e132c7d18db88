package tap.type;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One field of a record type. Fields are equal when their records and positions are. */
public final class Field {
  private final RecordModel<Object> model;
  private final int index;
  private final String name;
  private final RecordType<?> type;
  private final String storedName;
  private final List<String> aliases;

  Field(RecordModel<Object> model, int index, RecordModel.Member member) {
    this.model = model;
    this.index = index;
    this.name = member.name();
    this.type = member.type();
    this.storedName = member.storedName();
    this.aliases = List.copyOf(member.aliases());
  }

  /** The name, as the class or schema spells it. */
  public String name() {
    return name;
  }

  /** The name in files and tables: that of its {@code @AvroName}, else {@link #name}. */
  public String storedName() {
    return storedName;
  }

  /** The other names under which it is read: those of its {@code @AvroAlias}, or of its schema. */
  public List<String> aliases() {
    return aliases;
  }

  /** The position among {@link RecordType#fields}, from 0. */
  public int index() {
    return index;
  }

  /** The type; nullable unless the field is a primitive or its schema forbids null. */
  public RecordType<?> type() {
    return type;
  }

  /**
   * This field's value in a record, as an instance of the type's {@link RecordType#javaClass}. An
   * Avro record thus gives a {@code String} for a {@code Utf8} and an {@code Instant} for a
   * timestamp.
   */
  public @Nullable Object get(Object record) {
    return model.get(record, index);
  }

  /** Changes this field in a record whose type {@linkplain RecordType#isMutable is mutable}. */
  public void set(Object record, @Nullable Object value) {
    model.set(record, index, value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Field field && index == field.index && model.equals(field.model);
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + index;
  }

  @Override
  public String toString() {
    return name + ": " + type;
  }
}

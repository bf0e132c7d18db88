package tap.internal.type.avro;

import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/** Makes Avro's parser, also where {@code hadoop jar} has put the cluster's Avro 1.11 first. */
public final class SchemaParser {
  private SchemaParser() {}

  /** A parser that takes any name. With Avro 1.11, it takes the names that Avro's own tools do. */
  public static Schema.Parser forAnyName() {
    try {
      return new Schema.Parser(NameValidator.NO_VALIDATION);
    } catch (LinkageError olderAvro) {
      return new Schema.Parser();
    }
  }
}

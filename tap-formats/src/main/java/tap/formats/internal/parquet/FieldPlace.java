package tap.formats.internal.parquet;

import java.util.List;

/**
 * Where a field that is to be written lies in the file's schema.
 *
 * @param name the dotted name of the record's field, by which options know it
 * @param occurrence required, optional or repeated, as in {@link ParquetSchemaParser}
 * @param definition the definition level at which the field is there
 * @param repetition the number of repeated fields down to this one
 */
record FieldPlace(List<String> path, String name, int occurrence, int definition, int repetition) {
  static final FieldPlace ROOT = new FieldPlace(List.of(), "", ParquetSchemaParser.REQUIRED, 0, 0);

  /** A level that only Parquet has, such as the element of a list. */
  FieldPlace level(String element, int occurs) {
    return new FieldPlace(
        Hints.child(path, element),
        name,
        occurs,
        definition + (occurs == ParquetSchemaParser.REQUIRED ? 0 : 1),
        repetition + (occurs == ParquetSchemaParser.REPEATED ? 1 : 0));
  }

  /** The same place, as a field of a record. */
  FieldPlace ofField(String field) {
    String dotted = name.isEmpty() ? field : name + "." + field;
    return new FieldPlace(path, dotted, occurrence, definition, repetition);
  }

  boolean isOptional() {
    return occurrence == ParquetSchemaParser.OPTIONAL;
  }

  /** Goes on with an element of the schema, after the fields that only a column has. */
  ThriftWriter describe(ThriftWriter element) {
    return element.integer(3, occurrence).text(4, path.get(path.size() - 1));
  }
}

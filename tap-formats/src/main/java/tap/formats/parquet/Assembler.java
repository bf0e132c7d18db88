package tap.formats.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;

/**
 * Takes one value of a Parquet field from its columns and writes it in Avro's encoding.
 *
 * @param members the Avro schemas that the value may have; several make a union
 * @param columns the leaves below the field that are read
 */
record Assembler(List<Schema> members, List<Column> columns, Step step) {
  /** Writes a value. In a union, {@code first} is the position of the first member; else -1. */
  interface Step {
    void copy(Encoder out, int first) throws IOException;
  }

  /** Writes a value of a known schema. */
  interface Copy {
    void to(Encoder out) throws IOException;
  }

  static Assembler of(Schema schema, List<Column> columns, Copy copy) {
    return new Assembler(
        List.of(schema),
        columns,
        (out, first) -> {
          if (first >= 0) {
            out.writeIndex(first);
          }
          copy.to(out);
        });
  }

  Schema schema() {
    return members.size() == 1 ? members.get(0) : Schema.createUnion(members);
  }

  void copy(Encoder out) throws IOException {
    step.copy(out, members.size() == 1 ? -1 : 0);
  }

  /** Whether the field, at a definition level, is there. If not, its columns move on. */
  boolean enter(int level) throws IOException {
    if (columns.get(0).isDefined(level)) {
      return true;
    }
    for (Column column : columns) {
      column.consume();
    }
    return false;
  }

  /** This value or null. */
  Assembler optional(int level) {
    List<Schema> orNull = new ArrayList<>(members);
    orNull.add(0, Schema.create(Schema.Type.NULL));
    return new Assembler(
        orNull,
        columns,
        (out, first) -> {
          if (enter(level)) {
            step.copy(out, 1);
          } else {
            out.writeIndex(0);
          }
        });
  }

  /** An Avro array or map, each of whose items is this value in a block of its own. */
  Assembler repeated(Schema schema, int definition, int repetition) {
    return of(
        schema,
        columns,
        out -> {
          if (enter(definition)) {
            do {
              out.writeLong(1);
              copy(out);
            } while (columns.get(0).repeats(repetition));
          }
          out.writeLong(0);
        });
  }
}

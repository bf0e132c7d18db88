package tap.formats.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import tap.internal.type.avro.AvroNames;
import tap.internal.type.avro.AvroScalars;
import tap.type.Kind;
import tap.type.TypeException;

/** Derives the Parquet schema for an Avro one, and the steps that fill its columns. */
final class Shredders {
  /** How the records of a map with other keys than strings are named, in Avro. */
  static final String ENTRY = "Entry";

  private static final int MAX_FIELDS = 50_000;

  final Map<String, String> hints = new TreeMap<>();
  final MessageType message;
  final Shredder.Step row;

  private final ParquetOptions options;
  private final Timestamps timestamps;
  private final Set<String> enclosing = new HashSet<>();
  private int fieldCount;

  /** A field of a group, which writes nothing for null. */
  private record Slot(Type type, Fill fill) {}

  private interface Fill {
    void copy(Datum in, RecordConsumer out, int position) throws IOException;
  }

  Shredders(Schema schema, ParquetOptions options, Timestamps timestamps) {
    this.options = options;
    this.timestamps = timestamps;
    boolean wrapped = schema.getType() != Schema.Type.RECORD || schema.getFields().isEmpty();
    if (wrapped) {
      hints.put(Hints.WRAPPED, "true");
    }
    List<Slot> slots =
        wrapped ? List.of(slot(schema, List.of("value"))) : fields(schema, List.of());
    message = new MessageType("schema", types(slots));
    row = (in, out) -> fill(slots, in, out);
  }

  private List<Slot> fields(Schema record, List<String> path) {
    enclosing.add(record.getFullName());
    List<Slot> slots =
        record.getFields().stream()
            .map(field -> slot(field.schema(), Hints.child(path, AvroNames.original(field))))
            .toList();
    enclosing.remove(record.getFullName());
    return slots;
  }

  private Slot slot(Schema schema, List<String> path) {
    if (++fieldCount > MAX_FIELDS || path.size() > options.avro().maxDepth()) {
      throw new TypeException(
          "the type has more than "
              + MAX_FIELDS
              + " columns, or nests them more than "
              + options.avro().maxDepth()
              + " deep. Write it as Avro");
    }
    List<Schema> all = schema.isUnion() ? schema.getTypes() : List.of(schema);
    List<Schema> members =
        all.stream().filter(member -> member.getType() != Schema.Type.NULL).toList();
    Repetition repetition = members.size() < all.size() ? Repetition.OPTIONAL : Repetition.REQUIRED;
    List<Shredder> present = alternatives(members, path, repetition);
    Shredder[] byIndex =
        all.stream()
            .map(member -> members.contains(member) ? present.get(members.indexOf(member)) : null)
            .toArray(Shredder[]::new);
    Type type =
        present.isEmpty()
            ? Types.optional(PrimitiveType.PrimitiveTypeName.INT32).named(last(path))
            : present.get(0).type();
    return new Slot(
        type,
        (in, out, position) -> {
          Shredder shredder = byIndex[schema.isUnion() ? in.avro.readIndex() : 0];
          if (shredder != null) {
            shredder.writeField(in, out, position);
          }
        });
  }

  /** One shredder for each member of a union, all of the same field. */
  private List<Shredder> alternatives(
      List<Schema> members, List<String> path, Repetition repetition) {
    if (members.size() <= 1) {
      return members.stream().map(member -> content(member, path, repetition)).toList();
    }
    if (ScalarShredders.isTimeWithOverflow(members)) {
      return members.stream()
          .map(
              member ->
                  AvroScalars.kind(member) == Kind.LOCAL_TIME
                      ? content(member, path, repetition)
                      : timestamps.column(member, path, repetition))
          .toList();
    }
    hints.put(Hints.key(Hints.UNION, path), "true");
    List<Shredder> fields = new ArrayList<>();
    for (Schema member : members) {
      boolean clash =
          members.stream().filter(other -> other.getName().equals(member.getName())).count() > 1;
      List<String> inner =
          Hints.child(path, clash ? member.getFullName().replace('.', '_') : member.getName());
      if (member.getType() == Schema.Type.RECORD) {
        hints.put(Hints.key(Hints.NAME, inner), member.getFullName());
      }
      fields.add(content(member, inner, Repetition.OPTIONAL));
    }
    Type type = new GroupType(repetition, last(path), fields.stream().map(Shredder::type).toList());
    return IntStream.range(0, fields.size())
        .mapToObj(i -> group(type, (in, out) -> fields.get(i).writeField(in, out, i)))
        .toList();
  }

  private Shredder content(Schema schema, List<String> path, Repetition repetition) {
    return switch (schema.getType()) {
      case RECORD -> {
        if (schema.getFields().isEmpty()
            || enclosing.contains(schema.getFullName())
            || schema.getFullName().equals(AvroNames.VALUE)) {
          yield encoded(schema, path, repetition);
        }
        List<Slot> slots = fields(schema, path);
        yield group(
            new GroupType(repetition, last(path), types(slots)), (in, out) -> fill(slots, in, out));
      }
      case MAP -> map(Schema.create(Schema.Type.STRING), schema.getValueType(), path, repetition);
      case ARRAY -> {
        Schema item = schema.getElementType();
        yield isEntry(item)
            ? map(item.getField("key").schema(), item.getField("value").schema(), path, repetition)
            : repeated(
                LogicalTypeAnnotation.listType(),
                "list",
                path,
                repetition,
                Map.of("element", item));
      }
      default ->
          ScalarShredders.of(
              schema,
              last(path),
              repetition,
              options,
              hint -> hints.put(Hints.key(Hints.SCALAR, path), hint.toString()));
    };
  }

  private static boolean isEntry(Schema item) {
    return item.getType() == Schema.Type.RECORD
        && item.getFullName().matches("(tap|parquet\\..*)\\.Entry(_\\d+)?")
        && !item.getField("key").schema().isNullable();
  }

  private Shredder map(Schema key, Schema value, List<String> path, Repetition repetition) {
    return repeated(
        LogicalTypeAnnotation.mapType(),
        "key_value",
        path,
        repetition,
        new TreeMap<>(Map.of("key", key, "value", value)));
  }

  private Shredder repeated(
      LogicalTypeAnnotation annotation,
      String middle,
      List<String> path,
      Repetition repetition,
      Map<String, Schema> parts) {
    List<Slot> slots = new ArrayList<>();
    parts.forEach(
        (name, schema) -> slots.add(slot(schema, Hints.child(Hints.child(path, middle), name))));
    Shredder item =
        group(
            new GroupType(Repetition.REPEATED, middle, types(slots)),
            (in, out) -> fill(slots, in, out));
    return group(
        Types.buildGroup(repetition).as(annotation).addField(item.type()).named(last(path)),
        (in, out) -> {
          long count = in.avro.readArrayStart();
          if (count > 0) {
            out.startField(middle, 0);
            for (; count > 0; count = count > 1 ? count - 1 : in.avro.arrayNext()) {
              item.step().copy(in, out);
            }
            out.endField(middle, 0);
          }
        });
  }

  /** Parquet has no recursive or empty groups, so these stay Avro's bytes. */
  private Shredder encoded(Schema schema, List<String> path, Repetition repetition) {
    hints.put(Hints.key(Hints.ENCODED, path), schema.toString());
    return new Shredder(
        new PrimitiveType(repetition, PrimitiveType.PrimitiveTypeName.BINARY, last(path)),
        (in, out) -> out.addBinary(in.readEncoded(schema)));
  }

  private static Shredder group(Type type, Shredder.Step fields) {
    return new Shredder(
        type,
        (in, out) -> {
          out.startGroup();
          fields.copy(in, out);
          out.endGroup();
        });
  }

  private static void fill(List<Slot> slots, Datum in, RecordConsumer out) throws IOException {
    for (int i = 0; i < slots.size(); i++) {
      slots.get(i).fill().copy(in, out, i);
    }
  }

  private static List<Type> types(List<Slot> slots) {
    return slots.stream().map(Slot::type).toList();
  }

  private static String last(List<String> path) {
    return path.get(path.size() - 1);
  }
}

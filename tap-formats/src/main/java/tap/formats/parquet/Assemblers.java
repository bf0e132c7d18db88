package tap.formats.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.JsonProperties;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.internal.format.FieldBinding;
import tap.internal.type.avro.AvroNames;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Builds the assembler for the columns of a file that a record type has a use for. */
final class Assemblers {
  private static final RecordType<?> ALL = RecordType.any();

  private final MessageType file;
  private final Map<String, String> hints;

  private Assemblers(Footer footer) {
    this.file = footer.schema();
    this.hints = footer.hints();
  }

  static Assembler of(String path, Footer footer, RecordType<?> wanted) throws FormatException {
    MessageType file = footer.schema();
    boolean value =
        wanted.kind() != Kind.RECORD && wanted.kind() != Kind.ANY && wanted.kind() != Kind.UNION;
    try {
      Assemblers assemblers = new Assemblers(footer);
      return file.getFieldCount() == 1 && (value || footer.hints().containsKey(Hints.WRAPPED))
          ? assemblers.field(file.getType(0), List.of(), wanted)
          : assemblers.struct(file, List.of(), wanted);
    } catch (TypeException e) {
      throw new FormatException(path, "", String.valueOf(e.getMessage()), e);
    } catch (RuntimeException | StackOverflowError e) {
      throw Footer.damaged(path, "", "its schema is not valid", e);
    }
  }

  private Assembler field(Type field, List<String> parent, RecordType<?> wanted) {
    List<String> path = Hints.child(parent, field.getName());
    return switch (field.getRepetition()) {
      case REQUIRED -> content(field, path, wanted);
      case OPTIONAL -> content(field, path, wanted).optional(definition(path));
      case REPEATED -> array(content(field, path, elementOf(wanted)), path);
    };
  }

  private Assembler content(Type field, List<String> path, RecordType<?> wanted) {
    if (field.isPrimitive()) {
      Column column = new Column(file.getColumnDescription(path.toArray(new String[0])));
      return Leaves.of(
          column,
          hint(Hints.SCALAR, path),
          hint(Hints.ENCODED, path),
          () -> namespace(path),
          wanted);
    }
    GroupType group = field.asGroupType();
    LogicalTypeAnnotation logical = group.getLogicalTypeAnnotation();
    if (group.getFieldCount() == 1 && group.getType(0).isRepetition(Repetition.REPEATED)) {
      boolean map =
          logical instanceof MapLogicalTypeAnnotation
              || logical instanceof MapKeyValueTypeAnnotation;
      Type items = group.getType(0);
      if (map && !items.isPrimitive() && items.asGroupType().getFieldCount() == 2) {
        return map(items.asGroupType(), Hints.child(path, items.getName()), wanted);
      }
      if (map || logical instanceof ListLogicalTypeAnnotation) {
        return list(group, path, wanted);
      }
    }
    return hints.containsKey(Hints.key(Hints.UNION, path))
        ? union(group, path)
        : struct(group, path, wanted);
  }

  /** Older writers left out the middle one of a list's three levels. */
  private Assembler list(GroupType list, List<String> path, RecordType<?> wanted) {
    Type items = list.getType(0);
    boolean twoLevels =
        items.isPrimitive()
            || items.asGroupType().getFieldCount() > 1
            || items.getName().equals("array")
            || items.getName().equals(list.getName() + "_tuple");
    if (twoLevels) {
      return field(items, path, wanted);
    }
    List<String> middle = Hints.child(path, items.getName());
    return array(field(items.asGroupType().getType(0), middle, elementOf(wanted)), middle);
  }

  private Assembler map(GroupType entries, List<String> path, RecordType<?> wanted) {
    boolean typed = wanted.kind() == Kind.MAP;
    Assembler key = field(entries.getType(0), path, typed ? wanted.mapKey() : ALL);
    Assembler value = field(entries.getType(1), path, typed ? wanted.mapValue() : ALL);
    Assembler entry = record(Shredders.ENTRY, path, List.of("key", "value"), List.of(key, value));
    boolean byString = key.schema().equals(Schema.create(Schema.Type.STRING));
    return byString
        ? entry.repeated(Schema.createMap(value.schema()), definition(path), repetition(path))
        : array(entry, path);
  }

  private Assembler array(Assembler item, List<String> path) {
    return item.repeated(Schema.createArray(item.schema()), definition(path), repetition(path));
  }

  private Assembler struct(GroupType group, List<String> path, RecordType<?> wanted) {
    List<String> all = group.getFields().stream().map(Type::getName).toList();
    FieldBinding binding = wanted.kind() == Kind.RECORD ? FieldBinding.of(wanted, all) : null;
    List<String> names = new ArrayList<>();
    List<Assembler> fields = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      Field target = binding == null ? null : binding.fieldOf(i);
      // Without any column, nothing would tell whether a nested group is null.
      boolean lastChance = fields.isEmpty() && i == all.size() - 1 && !path.isEmpty();
      if (binding == null || target != null || lastChance) {
        names.add(all.get(i));
        fields.add(field(group.getType(i), path, target == null ? ALL : target.type()));
      }
    }
    String original = hints.getOrDefault(Hints.key(Hints.NAME, path), "Row");
    return record(original.substring(original.lastIndexOf('.') + 1), path, names, fields);
  }

  private Assembler record(
      String name, List<String> path, List<String> names, List<Assembler> fields) {
    List<String> legal = AvroNames.legal(names);
    Schema schema =
        Schema.createRecord(
            name,
            null,
            namespace(path),
            false,
            IntStream.range(0, names.size())
                .mapToObj(
                    i -> {
                      Schema field = fields.get(i).schema();
                      return AvroNames.field(
                          legal.get(i),
                          names.get(i),
                          field,
                          field.isNullable() ? JsonProperties.NULL_VALUE : null);
                    })
                .toList());
    String original = hints.get(Hints.key(Hints.NAME, path));
    if (original != null) {
      schema.addAlias(original, "");
    }
    Assembler[] each = fields.toArray(new Assembler[0]);
    return Assembler.of(
        schema,
        columns(fields),
        out -> {
          for (Assembler field : each) {
            field.copy(out);
          }
        });
  }

  private Assembler union(GroupType group, List<String> path) {
    List<Assembler> members =
        group.getFields().stream()
            .map(field -> content(field, Hints.child(path, field.getName()), ALL))
            .toList();
    int level = definition(path) + 1;
    return new Assembler(
        members.stream().flatMap(member -> member.members().stream()).toList(),
        columns(members),
        (out, first) -> {
          int set = 0;
          int index = first;
          for (Assembler member : members) {
            if (member.enter(level)) {
              member.step().copy(out, index);
              set++;
            }
            index += member.members().size();
          }
          if (set != 1) {
            throw new IOException(
                set + " members of the union " + String.join(".", path) + " are set");
          }
        });
  }

  private static List<Column> columns(List<Assembler> parts) {
    return parts.stream().flatMap(part -> part.columns().stream()).toList();
  }

  private static RecordType<?> elementOf(RecordType<?> wanted) {
    return wanted.kind().hasElements() ? wanted.element() : ALL;
  }

  private @Nullable Schema hint(String prefix, List<String> path) {
    String text = hints.get(Hints.key(prefix, path));
    return text == null ? null : new Schema.Parser(NameValidator.NO_VALIDATION).parse(text);
  }

  /** Distinct for each field, and the same in every file that has the field. */
  private String namespace(List<String> path) {
    StringBuilder namespace = new StringBuilder("parquet");
    Type type = file;
    for (String name : path) {
      GroupType group = type.asGroupType();
      List<String> siblings =
          AvroNames.legal(group.getFields().stream().map(Type::getName).toList());
      namespace.append('.').append(siblings.get(group.getFieldIndex(name)));
      type = group.getType(name);
    }
    return namespace.toString();
  }

  private int definition(List<String> path) {
    return file.getMaxDefinitionLevel(path.toArray(new String[0]));
  }

  private int repetition(List<String> path) {
    return file.getMaxRepetitionLevel(path.toArray(new String[0]));
  }
}

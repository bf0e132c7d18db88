package tap.formats.internal.parquet;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A field of a file as its values are meant, with the levels that only spell a list or map taken
 * out.
 *
 * @param definition the definition level at which it is not null
 * @param repetition for a list or map, the repetition level of an item that follows another
 * @param children a group's fields, a union's members, or the item of a list or map. A map's item
 *     is a group of its key and value
 * @param recordName the full name of the record that a group was written from, if that matters
 */
record ParquetField(
    Form form,
    String name,
    List<String> path,
    boolean optional,
    int definition,
    int repetition,
    List<ParquetField> children,
    @Nullable LeafColumn column,
    @Nullable String recordName) {

  /** What a value consists of. */
  enum Form {
    LEAF,
    GROUP,
    UNION,
    LIST,
    MAP
  }

  ParquetField item() {
    return children.get(0);
  }

  ParquetField named(String other) {
    return new ParquetField(
        form, other, path, optional, definition, repetition, children, column, recordName);
  }

  LeafColumn leaf() {
    return requireNonNull(column);
  }

  List<String> childNames() {
    List<String> names = new ArrayList<>();
    for (ParquetField child : children) {
      names.add(child.name);
    }
    return names;
  }
}

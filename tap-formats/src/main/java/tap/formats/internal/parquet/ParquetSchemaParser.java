package tap.formats.internal.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.formats.internal.parquet.ParquetField.Form;

/** Turns the elements of a file's schema, which are a tree in preorder, into its fields. */
final class ParquetSchemaParser {
  static final int REQUIRED = 0;
  static final int OPTIONAL = 1;
  static final int REPEATED = 2;

  /** An element with its place in the tree. The levels count the element itself. */
  private record Element(
      ThriftStruct raw,
      List<String> path,
      int occurrence,
      int definition,
      int repetition,
      List<Element> children) {
    String name() {
      return raw.text(4);
    }
  }

  private final Iterator<ThriftStruct> elements;
  private final Map<String, String> metadata;
  private final boolean sealed;
  private final int maxDepth;
  final List<LeafColumn> columns = new ArrayList<>();
  final ParquetField root;

  ParquetSchemaParser(
      List<ThriftStruct> schema, Map<String, String> metadata, boolean sealed, int maxDepth)
      throws IOException {
    this.elements = schema.iterator();
    this.metadata = metadata;
    this.sealed = sealed;
    this.maxDepth = maxDepth;
    Element top = element(elements.next(), List.of(), REQUIRED, 0, 0);
    if (elements.hasNext()) {
      throw new IOException("the schema has elements outside its root");
    }
    this.root = group(top, Form.GROUP, false, null);
  }

  private Element element(
      ThriftStruct raw, List<String> path, int occurrence, int definition, int repetition)
      throws IOException {
    if (path.size() > maxDepth) {
      throw new FormatException(
          "columns are nested more than "
              + maxDepth
              + " deep. The limit is ParquetFormat.maxDepth");
    }
    List<Element> children = new ArrayList<>();
    for (int left = raw.integer(5, 0); left > 0; left--) {
      ThriftStruct child = elements.next();
      int occurs = Objects.checkIndex(child.integer(3), REPEATED + 1);
      children.add(
          element(
              child,
              Hints.child(path, child.text(4)),
              occurs,
              definition + (occurs == REQUIRED ? 0 : 1),
              repetition + (occurs == REPEATED ? 1 : 0)));
    }
    return new Element(raw, path, occurrence, definition, repetition, children);
  }

  private ParquetField field(Element element) throws IOException {
    if (element.occurrence != REPEATED) {
      return content(element, element.occurrence == OPTIONAL);
    }
    return new ParquetField(
        Form.LIST,
        element.name(),
        element.path,
        false,
        element.definition - 1,
        element.repetition,
        List.of(content(element, false)),
        null,
        null);
  }

  private ParquetField content(Element element, boolean optional) throws IOException {
    LogicalType logical = LogicalType.read(element.raw);
    if (element.children.isEmpty()) {
      return field(Form.LEAF, element, optional, List.of(), column(element, logical), null);
    }
    Element items = element.children.get(0);
    if (element.children.size() == 1 && items.occurrence == REPEATED) {
      if (logical.id() == LogicalType.MAP && items.children.size() == 2) {
        ParquetField entry = group(items, Form.GROUP, false, null);
        return field(Form.MAP, element, optional, List.of(entry), null, null);
      } else if (logical.id() == LogicalType.MAP || logical.id() == LogicalType.LIST) {
        ParquetField item =
            isItem(items, element.name()) ? content(items, false) : field(items.children.get(0));
        return field(Form.LIST, element, optional, List.of(item), null, null);
      }
    }
    Form form = hint(Hints.UNION, element) == null ? Form.GROUP : Form.UNION;
    return group(element, form, optional, hint(Hints.NAME, element));
  }

  /** Older writers left out the middle one of a list's three levels. */
  private static boolean isItem(Element repeated, String list) {
    return repeated.children.size() != 1
        || repeated.children.get(0).occurrence == REPEATED
        || repeated.name().equals("array")
        || repeated.name().equals(list + "_tuple");
  }

  private ParquetField group(
      Element element, Form form, boolean optional, @Nullable String recordName)
      throws IOException {
    List<ParquetField> children = new ArrayList<>();
    for (Element child : element.children) {
      children.add(field(child));
    }
    return field(form, element, optional, children, null, recordName);
  }

  private static ParquetField field(
      Form form,
      Element element,
      boolean optional,
      List<ParquetField> children,
      @Nullable LeafColumn column,
      @Nullable String recordName) {
    return new ParquetField(
        form,
        element.name(),
        element.path,
        optional,
        element.definition,
        element.repetition + 1,
        children,
        column,
        recordName);
  }

  private LeafColumn column(Element element, LogicalType logical) throws IOException {
    PhysicalType stored = PhysicalType.values()[element.raw.integer(1)];
    int length = element.raw.integer(2, 0);
    if (!logical.suits(stored, length)
        || (stored == PhysicalType.FIXED_LEN_BYTE_ARRAY && length <= 0)) {
      throw new IOException("the type of column " + element.name() + " is not valid");
    }
    LeafColumn column =
        new LeafColumn(
            columns.size(),
            element.path,
            stored,
            stored.width(length),
            logical,
            element.definition,
            element.repetition,
            hint(Hints.SCALAR, element),
            hint(Hints.ENCODED, element),
            // A tool that rewrites a file may keep its metadata, but not the seal.
            sealed && hint(Hints.SCALES, element) != null,
            JulianDates.areUsed(metadata, stored));
    columns.add(column);
    return column;
  }

  private @Nullable String hint(String prefix, Element element) {
    return metadata.isEmpty() ? null : metadata.get(Hints.key(prefix, element.path));
  }
}

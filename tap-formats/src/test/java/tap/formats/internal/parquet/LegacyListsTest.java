package tap.formats.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import tap.formats.internal.parquet.ParquetField.Form;
import tap.internal.codec.ByteSink;

/** The specification's rules for lists that older writers spelled with fewer levels. */
class LegacyListsTest {
  private static ThriftWriter group(int occurrence, String name, int children, int logical) {
    ThriftWriter element =
        new ThriftWriter().integer(3, occurrence).text(4, name).integer(5, children);
    LogicalType.of(logical).write(element);
    return element;
  }

  private static ThriftWriter number(int occurrence, String name) {
    return new ThriftWriter()
        .integer(1, PhysicalType.INT32.id())
        .integer(3, occurrence)
        .text(4, name);
  }

  /** The shape of the list whose repeated field is made of these elements. */
  private static String list(ThriftWriter... repeated) throws IOException {
    List<ThriftWriter> elements = new ArrayList<>();
    elements.add(group(ParquetSchemaParser.REQUIRED, "schema", 1, LogicalType.NONE));
    elements.add(group(ParquetSchemaParser.OPTIONAL, "my_list", 1, LogicalType.LIST));
    elements.addAll(List.of(repeated));
    ByteSink bytes = new ByteSink(64);
    new ThriftWriter().structs(2, elements).appendTo(bytes);
    ThriftStruct footer = ThriftStruct.read(ByteBuffer.wrap(bytes.toByteArray()));
    return shape(
        new ParquetSchemaParser(footer.list(2, ThriftStruct.class), Map.of(), false, 9)
            .root.item());
  }

  private static String shape(ParquetField field) {
    if (field.form() == Form.GROUP) {
      return field.children().stream()
          .map(each -> each.name() + ": " + shape(each))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    return field.form() == Form.LEAF ? "int" : "[" + shape(field.item()) + "]";
  }

  @Test
  void eachRuleKeepsEveryLevelOfTheData() throws IOException {
    int repeated = ParquetSchemaParser.REPEATED;
    ThriftWriter one = number(ParquetSchemaParser.REQUIRED, "a");
    ThriftWriter many = number(repeated, "a");
    assertThat(list(many)).isEqualTo("[int]");
    assertThat(list(group(repeated, "element", 2, LogicalType.NONE), one, number(0, "b")))
        .isEqualTo("[{a: int, b: int}]");
    assertThat(list(group(repeated, "element", 1, LogicalType.NONE), many))
        .isEqualTo("[{a: [int]}]");
    assertThat(list(group(repeated, "element", 1, LogicalType.LIST), many)).isEqualTo("[[int]]");
    assertThat(list(group(repeated, "array", 1, LogicalType.NONE), one)).isEqualTo("[{a: int}]");
    assertThat(list(group(repeated, "my_list_tuple", 1, LogicalType.NONE), one))
        .isEqualTo("[{a: int}]");
    assertThat(list(group(repeated, "element", 1, LogicalType.NONE), one)).isEqualTo("[int]");
  }
}

package tap.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.formats.InMemory.cat;
import static tap.formats.InMemory.file;
import static tap.formats.InMemory.read;
import static tap.formats.InMemory.text;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.Rejected;
import tap.type.Kind;
import tap.type.RecordType;

class JsonFormatTest {
  private static final JsonFormat JSON = new JsonFormat();
  private static final JsonLinesFormat LINES = new JsonLinesFormat();
  private static final RecordType<Doc> DOC = RecordType.of(Doc.class);
  private static final List<Doc> CLEAN = List.of(new Doc(1, List.of("a]}\"")), new Doc(2, null));

  record Doc(int docId, List<String> tags) {}

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"docId\":1,\"tags\":[\"a]}\\\"\"]}\n{\"docId\":2,\"tags\":null}\n",
        "\uFEFF{\"tags\":[\"a]}\\\"\"],\"doc_id\":1.0}\r\n \r\n{\"Doc ID\":\"2\",\"more\":{}}",
        " [{\"docId\":1,\"tags\":[\"a]}\\\"\"]},\n {\"docId\":2}\n]\n",
        "{\n  \"docId\": 1,\n  \"tags\": [\"a]}\\\"\"]\n}\n{\n  \"docId\": 2\n}"
      })
  void linesArraysAndIndentedValuesGiveTheSameRecordsAtEverySplit(String text) throws IOException {
    for (Format format : List.of(JSON, LINES)) {
      for (int split = 1; split <= text.length(); split++) {
        assertThat(read(format, file(text), DOC, split, ReadContext.STRICT)).isEqualTo(CLEAN);
      }
    }
  }

  @Test
  void aJsonFileIsOneValidDocument() throws IOException {
    assertThat(text(JSON, DOC, CLEAN))
        .isEqualTo("[\n{\"docId\":1,\"tags\":[\"a]}\\\"\"]},\n{\"docId\":2,\"tags\":null}\n]\n");
    assertThat(text(JSON, DOC, List.of())).isEqualTo("[\n]\n");
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        Arguments.of(
            "{\"docId\":1}\n{\"docId\":1.5}", "in, line 2: field docId: \"1.5\" has a fraction"),
        Arguments.of(
            "[{\"docId\":1},\n{\"docId\":3000000000}]",
            "in, line 2: field docId: \"3000000000\" overflows an int"),
        Arguments.of("{\"docId\":null}", "field docId: null is given, but this int cannot be null"),
        Arguments.of("{\"tags\":[]}", "field docId: the key is missing"),
        Arguments.of(
            "{\"docId\":1,\"tags\":[]}\n{\"id\":1}", "none of the keys \"id\" is a field of Doc"),
        Arguments.of("{\"docId\":1,\"docId\":2}", "both \"docId\" and \"docId\""),
        Arguments.of(
            "{\"docId\":1,\"tags\":[\"a\",{}]}",
            "field tags[1]: found an object in place of String"),
        Arguments.of("{\"docId\":1,}", "a comma follows the last item"),
        Arguments.of("[{\"docId\":1},]", "a comma follows the last item"),
        Arguments.of("// note\n{\"docId\":1}", "JSON has no comments"),
        Arguments.of("{\"docId\":1} {\"docId\":2}", "more than one JSON value"),
        Arguments.of("[{\"docId\":1}] [", "text follows the top-level JSON array"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aFaultIsNamedWithItsPlace(String text, String message) {
    assertThatThrownBy(() -> read(JSON, text, DOC))
        .isInstanceOf(FormatException.class)
        .hasMessageContaining(message);
  }

  @Test
  void anArrayCutAnywhereIsAnError() throws IOException {
    String whole = text(JSON, DOC, CLEAN).strip();
    for (int length = 1; length < whole.length(); length++) {
      String cut = whole.substring(0, length);
      assertThatThrownBy(() -> read(JSON, cut, DOC)).hasMessageContaining("truncated");
    }
  }

  @Test
  void badLinesAreRejectedAndTheRestIsRead() throws IOException {
    byte[] bytes =
        "{\"docId\":\n{\"docId\":\"é\"}\n{\"docId\":2}\n{\"docId\":[]}\n".getBytes(ISO_8859_1);
    InMemory.Recording run = new InMemory.Recording();
    assertThat(read(LINES, InputFile.of("in", bytes), DOC, 5, run))
        .containsExactly(new Doc(2, null));
    assertThat(run.rejects)
        .extracting(Rejected::position)
        .containsExactly("line 1", "line 2", "line 4");
  }

  @Test
  void limitsAreRefusedByNameAndCanBeRaised() throws IOException {
    for (Format format : List.of(JSON, LINES, new EdnFormat())) {
      assertThatThrownBy(() -> read(format, "[".repeat(100_000), RecordType.any()))
          .hasMessageContainingAll("250 levels", "maxDepth(");
    }
    String deep = "[".repeat(500) + "]".repeat(500) + "\n";
    assertThat(read(LINES.maxDepth(500), deep, RecordType.any())).hasSize(1);
    assertThatThrownBy(() -> LINES.maxDepth(501)).hasMessageContaining("from 1 to 500");
    String array = "[" + "{\"docId\":1},".repeat(1000) + "{\"docId\":1}]";
    assertThat(read(JSON.maxRecordBytes(11), array, DOC)).hasSize(1001);
    assertThatThrownBy(() -> read(JSON.maxRecordBytes(10), array, DOC))
        .hasMessageContaining("maxRecordBytes(");
    assertThatThrownBy(() -> cat(LINES, "9".repeat(1_000_000)))
        .hasMessageContaining("limit of 10000 digits");
  }

  @Test
  void withoutAClassNoKeyOrDigitIsLost() throws IOException {
    String lines =
        """
        {"a":1,"b":0.1,"c":9007199254740993,"d":1,"e":{"x":[1,null]}}
        {"a":99999999999999999999,"b":"NaN","c":0.1234567890123456789,"d":"one","e":{"y":{}},"f":true}
        """;
    assertThat(cat(LINES, lines))
        .isEqualTo(
            """
            {"a":1,"b":0.1,"c":9007199254740993,"d":1,"e":{"x":[1,null],"y":null},"f":null}
            {"a":99999999999999999999,"b":"NaN","c":0.1234567890123456789,"d":"one","e":{"x":null,"y":{}},"f":true}
            """);
    assertThat(LINES.typeOf(file(lines)).fields())
        .extracting(field -> field.type().kind().label())
        .containsExactly("big_integer", "double", "decimal", "any", "record", "boolean");
    assertThat(cat(LINES, "[1,2]\n[3]\n")).isEqualTo("[1,2]\n[3]\n");
    assertThat(cat(LINES, "[{\"a\":1},{\"a\":2}]")).isEqualTo("{\"a\":1}\n{\"a\":2}\n");
  }

  @Test
  void withoutAClassValuesMayNestUpToTheLimit() throws IOException {
    String deep = "{\"a\":[".repeat(125) + "1" + "]}".repeat(125) + "\n";
    assertThat(InMemory.cat(new JsonLinesFormat(), deep)).isEqualTo(deep);
  }

  @Test
  void withoutAClassTheTypeDoesNotGrowWithKeysThatAreData() throws IOException {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < 12_000; i++) {
      text.append("{\"user").append(i % 20).append("\":{\"day").append(i / 20).append("\":1}}\n");
    }
    assertThat(new JsonLinesFormat().typeOf(InMemory.file(text.toString())).fields())
        .hasSize(20)
        .allMatch(user -> user.type().kind() == Kind.MAP);
  }
}

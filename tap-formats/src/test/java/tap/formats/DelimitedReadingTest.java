package tap.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static tap.formats.InMemory.cat;
import static tap.formats.InMemory.file;
import static tap.formats.InMemory.read;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.Rejected;
import tap.type.Field;
import tap.type.RecordType;

class DelimitedReadingTest {
  private static final CsvFormat CSV = new CsvFormat();
  private static final TsvFormat TSV = new TsvFormat();
  private static final RecordType<Doc> DOC = RecordType.of(Doc.class);
  private static final RecordType<List<String>> STRINGS =
      RecordType.listOf(RecordType.of(String.class));
  private static final List<Doc> CLEAN = List.of(new Doc(1, "ann lee"), new Doc(2, "bob"));

  record Doc(int docId, String name) {}

  record Positive(int n) {
    Positive {
      if (n <= 0) {
        throw new IllegalArgumentException("not positive");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "docId,name\n1,ann lee\n2,bob\n",
        "\uFEFFdoc_id,NAME\r\n1,ann lee\r\n2,bob",
        "\uFEFF\"Doc ID\",\"name\"\r\"1\",\"ann lee\"\r\"2\",\"bob\"\r",
        "name,note,doc-id\nann lee,\"x\ny\",1\nbob,,2\n",
        "\n\ndoc_id,name\n\n1,ann lee\n,\n   \n2,bob\n,\n\n",
        "doc_id;name\n1;ann lee\n2;bob\n",
        "\"doc_id\"\t\"name\"\n1\tann lee\n2\tbob\n",
        "sep=;\ndoc_id;name\n1;ann lee\n2;bob\n",
        "Our \"best\" people\n\ndoc_id,name\n1,ann lee\n2,bob\n",
        "Report;\n;\ndoc_id;name\n1;ann lee\n2;bob\n",
        "doc_id ,name \n 1 ,ann lee\n+002.0,bob\n",
        "doc_id, name\n1, \"ann lee\"\n2, bob\n",
        "doc_id,name,\n1,ann lee,\n2,bob,\n",
        ",doc_id,name\n0,1,ann lee\n1,2,bob\n"
      })
  void filesAsPeopleSaveThemGiveTheCleanResultAtEverySplit(String text) throws IOException {
    for (int split = 1; split <= text.length(); split++) {
      assertThat(read(CSV, file(text), DOC, split, ReadContext.STRICT)).isEqualTo(CLEAN);
    }
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        Arguments.of(
            "doc_id,name\n1,a\n2,\"b\n3,c\n",
            "in, line 3: the quote that opens column 2 is never closed"),
        Arguments.of("doc_id,name\n1,\"a\"b\n", "in, line 2: text follows a closing quote"),
        Arguments.of(
            "doc_id,name\n1,\"a\nb\"\n2\n",
            "in, line 4: \"2\" has too few columns: 1, where the header has 2. It ends before field name"),
        Arguments.of("doc_id,name\n1,a,b\n", "in, line 2: \"1,a,b\" has too many columns: 3"),
        Arguments.of(
            "\ndoc_id,nmae\n",
            "in, line 2: missing column: the header has none for field name of Doc. It has \"doc_id\", \"nmae\""),
        Arguments.of("1,a\n2,b\n", "withoutHeader()"),
        Arguments.of("'doc_id','name'\n1,'a'\n", "It has \"'doc_id'\""),
        Arguments.of("doc_id,name\n1,a\n\n(1 row)\n", "If it is a note or a total"),
        Arguments.of("by,ann\ndoc_id,name\n1,a\n", "skipLines("),
        Arguments.of(
            "doc_id,Doc ID,name\n1,2,a\n",
            "in, line 1: field docId: both \"doc_id\" and \"Doc ID\""),
        Arguments.of(
            "doc_id,name\n2147483648,a\n",
            "in, line 2: field docId: \"2147483648\" overflows an int"),
        Arguments.of("doc_id,name\n1.5,a\n", "in, line 2: field docId: \"1.5\" has a fraction"),
        Arguments.of("doc_id,name\n,a\n", "in, line 2: field docId: \"\" is an empty cell"),
        Arguments.of(
            "doc_id,name\nTotal,a\n", "in, line 2: field docId: \"Total\" is not a number"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aFaultIsNamedWithItsPlaceAtEverySplit(String text, String message) {
    for (int split : new int[] {1, 5, 1000}) {
      assertThatThrownBy(() -> read(CSV, file(text), DOC, split, ReadContext.STRICT))
          .isInstanceOf(FormatException.class)
          .hasMessageContaining(message);
    }
  }

  @Test
  void badRowsAreRejectedAndTheRestIsRead() throws IOException {
    byte[] bytes =
        "Title\ndoc_id,name,x\n1,ann lee,\nx,\"a\nb\",\n\n3\n4,d,é\n5,\"e\"e,\n2,bob,\n"
            .getBytes(ISO_8859_1);
    for (int split : new int[] {3, 1000}) {
      InMemory.Recording run = new InMemory.Recording();
      assertThat(read(CSV, InputFile.of("in", bytes), DOC, split, run)).isEqualTo(CLEAN);
      assertThat(run.rejects)
          .extracting(Rejected::position, Rejected::text)
          .containsExactly(
              tuple("line 4", "x,\"a\nb\","),
              tuple("line 7", "3"),
              tuple("line 8", "4,d,\\xE9"),
              tuple("line 9", "5,\"e\"e,"));
      assertThat(run.counters)
          .isEqualTo(Map.of("empty rows skipped", 1L, "title lines skipped", 1L));
    }
  }

  @Test
  void aLongFileGivesTheSameRecordsAndErrorsAsAShortOne() throws IOException {
    record Wide(long id, String name, int count, Long maybe, double score) {}
    RecordType<Wide> type = RecordType.of(Wide.class);
    String header = "score,skipped,count,name,maybe,id\n";
    String rows =
        "1.5,x,-7,'=a,,9223372036854775807\n2,, 8 ,\"é\",3,-12345678901\n3,,2147483648,,,1\n4,,1,,,\n";
    InMemory.Recording run = new InMemory.Recording();
    List<Wide> records =
        read(CSV.forOwnFiles(), file(header + rows.repeat(2000)), type, Integer.MAX_VALUE, run);
    assertThat(records)
        .hasSize(4000)
        .containsOnly(
            new Wide(Long.MAX_VALUE, "=a", -7, null, 1.5), new Wide(-12345678901L, "é", 8, 3L, 2));
    assertThat(run.rejects).hasSize(4000);
    assertThat(run.rejects.stream().map(Rejected::reason).distinct()).hasSize(2);
  }

  @Test
  void aQuoteThatSwallowsRowsIsNeverOneReject() {
    InputFile file = file("doc_id,name\n1,\"open\n2,b\n3,\"c\"\n");
    assertThatThrownBy(() -> read(CSV, file, DOC, 1000, new InMemory.Recording()))
        .hasMessageContainingAll("line 2", "never closed");
  }

  @Test
  void aConstructorThatRefusesARowGivesItsPlace() {
    assertThatThrownBy(() -> read(CSV, "n\n1\n0\n", Positive.class))
        .hasMessageContainingAll("in, line 3", "not positive");
  }

  @Test
  void aSplitInsideQuotesStillGivesTwoRecords() throws IOException {
    for (int split = 1; split < 12; split++) {
      assertThat(read(CSV.withoutHeader(), file("1,\"x\ny\"\n2,z"), DOC, split, ReadContext.STRICT))
          .containsExactly(new Doc(1, "x\ny"), new Doc(2, "z"));
    }
  }

  @Test
  void aQuoteIsSpecialOnlyAtTheStartOfACell() throws IOException {
    assertThat(read(TSV.withoutHeader(), "5\" nail\t\"a\tb\"\t\n", STRINGS))
        .containsExactly(Arrays.asList("5\" nail", "a\tb", null));
    assertThat(read(TSV.withoutHeader().withoutQuoting(), "\"a\t\"b\" c\n\"\n", STRINGS))
        .containsExactly(List.of("\"a", "\"b\" c"), List.of("\""));
  }

  @Test
  void optionsCoverWhatIsNotGuessed() throws IOException {
    assertThat(read(CSV.skipLines(2), "\"open\nby,ann\ndoc_id,name\n1,ann lee\n2,bob\n", DOC))
        .isEqualTo(CLEAN);
    assertThat(read(CSV.delimiter(':').trim(), "doc_id:name\n1: ann lee \n2: \"bob\" \n", DOC))
        .isEqualTo(CLEAN);
    assertThat(read(CSV.nullText("NA"), "doc_id,name\n1,NA\n2,\"NA\"\n", DOC))
        .containsExactly(new Doc(1, null), new Doc(2, "NA"));
    assertThat(read(CSV.keepEmptyRows(), "a\nx\n\ny\n", RecordType.of(String.class).nullable()))
        .containsExactly("x", null, "y");
  }

  @Test
  void anotherCharsetIsReadWhenNamed() throws IOException {
    InputFile file = InputFile.of("in", "doc_id\tname\r\n1\tZoë\r\n".getBytes(UTF_16));
    assertThat(read(TSV.charset(UTF_16), file, DOC, 5, ReadContext.STRICT))
        .containsExactly(new Doc(1, "Zoë"));
    InputFile unmarked = InputFile.of("in", "doc_id\tname\r\n".getBytes(UTF_16LE));
    assertThatThrownBy(() -> read(TSV, unmarked, DOC, 1000, ReadContext.STRICT))
        .hasMessageContainingAll("line 1", "charset(", "UTF-16");
  }

  @Test
  void withoutAClassRowsHaveTheHeadersNames() throws IOException {
    String text = "Doc ID;名前\n007;a,b\n";
    assertThat(cat(CSV, text)).isEqualTo("{\"Doc ID\":\"007\",\"名前\":\"a,b\"}\n");
    assertThat(cat(CSV.withoutHeader(), "a,b\nc\n")).isEqualTo("[\"a\",\"b\"]\n[\"c\"]\n");
    assertThat(read(CSV, text, STRINGS)).containsExactly(List.of("007", "a,b"));
    GenericRecord record = read(CSV, text, RecordType.of(CSV.typeOf(file(text)).schema())).get(0);
    assertThat(List.of(record.get(0).toString(), record.get(1).toString()))
        .containsExactly("007", "a,b");
    assertThat(cat(TSV, "a, b\nc\n")).isEqualTo("{\"a, b\":\"c\"}\n");
    assertThat(cat(CSV, "")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Title\na,b\n1,2\n",
        "Title,,\na,b,c\n1,2,3\n",
        "Who,,What\na,b,c\n1,2,3\n",
        "Title\na;b\n1;2\n",
        "Title;\na;b\n1;2\n",
        "Title\nby ann\n\na\tb\n1\t2\n",
        "Title, 2026\na;b\n1;2\n"
      })
  void withoutAClassATitleIsRefusedWithTheOption(String text) {
    assertThatThrownBy(() -> cat(CSV, text)).hasMessageContaining("skipLines(");
  }

  @Test
  void withoutAClassALaterFileLosesNoColumn() throws IOException {
    assertThat(CSV.typeOf(List.of(file("a\n"), file("a,b\n"))).fields())
        .extracting(Field::name)
        .containsExactly("a", "b");
  }

  @Test
  void aRowOverTheLimitIsRefusedAtAnySplit() {
    for (String row : List.of("x".repeat(200_000), "\"" + "x\n".repeat(100_000))) {
      for (int split : new int[] {90_000, 1 << 20}) {
        assertThatThrownBy(
                () ->
                    read(
                        CSV.maxRecordBytes(1000),
                        file("doc_id,name\n1," + row),
                        DOC,
                        split,
                        ReadContext.STRICT))
            .hasMessageContainingAll("line 2", "maxRecordBytes");
      }
    }
  }

  @Test
  void withoutAClassACommaInANameDoesNotHideTheDelimiter() throws IOException {
    assertThat(cat(CSV, "a;Price, EUR\nx;1,5\ny;2\n"))
        .isEqualTo("{\"a\":\"x\",\"Price, EUR\":\"1,5\"}\n{\"a\":\"y\",\"Price, EUR\":\"2\"}\n");
    assertThat(cat(CSV, "a,b;c\nx,y\n")).isEqualTo("{\"a\":\"x\",\"b;c\":\"y\"}\n");
    assertThatThrownBy(() -> cat(CSV, "a;Price, EUR\nx;1,5\n")).hasMessageContaining("delimiter(");
    assertThatThrownBy(() -> cat(CSV, "a;b;c\n1;2\n1;2;3\n")).hasMessageContaining("too few");
  }

  @Test
  void withoutAClassTapsOwnSemicolonsAreText() throws IOException {
    String text = InMemory.text(CSV, RecordType.of(String.class), List.of("a;b", "c;d"));
    assertThat(cat(CSV, text)).isEqualTo("{\"value\":\"a;b\"}\n{\"value\":\"c;d\"}\n");
  }

  @Test
  void withoutAClassOnlyEmptyColumnsMayLackAName() throws IOException {
    assertThat(cat(CSV, ",a,,b\n0,1,,2\n"))
        .isEqualTo("{\"column0\":\"0\",\"a\":\"1\",\"column2\":null,\"b\":\"2\"}\n");
    assertThatThrownBy(() -> cat(CSV, "a,,b\n1,,2\n1,x,2\n"))
        .hasMessageContaining("line 3: \"x\" is in column 2, which has no name");
  }

  @Test
  void oneColumnBesideEmptyOnesLosesItsDelimiters() throws IOException {
    assertThat(read(CSV, "n;;\n1;;\n", Positive.class)).containsExactly(new Positive(1));
    assertThat(read(TSV, ",n\n,1\n", Positive.class)).containsExactly(new Positive(1));
  }
}

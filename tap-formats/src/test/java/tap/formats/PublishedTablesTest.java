package tap.formats;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.formats.InMemory.cat;
import static tap.formats.InMemory.file;
import static tap.formats.InMemory.read;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tap.format.Format;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.text.TextFormat;
import tap.type.RecordType;
import tap.type.Row;

/** Tables as banks, agencies, databases and other engines write them. */
class PublishedTablesTest {
  private static final CsvFormat CSV = new CsvFormat();
  private static final TsvFormat TSV = new TsvFormat();
  private static final RecordType<Item> ITEM = RecordType.of(Item.class);
  private static final List<Item> CLEAN = List.of(new Item("1", "pan"), new Item("2", "pot"));

  record Item(String id, String name) {}

  /** The records, which must be the same however the file is split, and the counters. */
  private static <T> List<T> everyWay(
      Format format, String text, RecordType<T> type, Map<String, Long> counters)
      throws IOException {
    List<T> whole = read(format, text, type);
    for (int split : new int[] {1, 7, text.length()}) {
      InMemory.Recording run = new InMemory.Recording();
      assertThat(read(format, file(text), type, Math.max(split, text.length() / 50), run))
          .isEqualTo(whole);
      assertThat(run.counters).isEqualTo(counters);
      assertThat(run.rejects).isEmpty();
    }
    return whole;
  }

  @Test
  void notesAboveTheHeaderAreSkippedWithAClassAndWithout() throws IOException {
    String text =
        "# Source: a, b, and \"c\n#\n##key=1\n#Version: 1.0\n".repeat(10)
            + "id,name\n1,pan\n2,pot\n";
    assertThat(everyWay(CSV, text, ITEM, Map.of("title lines skipped", 40L))).isEqualTo(CLEAN);
    assertThat(cat(CSV, text)).isEqualTo(cat(CSV, "id,name\n1,pan\n2,pot\n"));
    assertThat(read(CSV, "Report\n".repeat(200) + "id,name\n1,pan\n2,pot\n", ITEM))
        .isEqualTo(CLEAN);
  }

  @Test
  void aHeaderOrARowThatStartsLikeANoteIsKept() throws IOException {
    assertThat(read(TSV, "##format=1\n#ID\tNAME\n1\tpan\n2\tpot\n", ITEM)).isEqualTo(CLEAN);
    assertThat(cat(CSV, "# rgb,n\n#fff,1\nred,2\n"))
        .isEqualTo("{\"# rgb\":\"#fff\",\"n\":\"1\"}\n{\"# rgb\":\"red\",\"n\":\"2\"}\n");
    String unclear = "# Notes\n# Paris, France\nid,name\n1,pan\n2,pot\n";
    assertThat(read(CSV, unclear, ITEM)).isEqualTo(CLEAN);
    assertThatThrownBy(() -> cat(CSV, unclear)).hasMessageContainingAll("line 2", "skipLines(");
  }

  @Test
  void aSecondHeaderIsSkippedAndCountedUnlessItsColumnsMoved() throws IOException {
    String joined = "\uFEFFid,name\n1,pan\n\uFEFFid,name\r\nid,name\n2,pot\n";
    assertThat(everyWay(CSV, joined, ITEM, Map.of("repeated headers skipped", 2L)))
        .isEqualTo(CLEAN);
    assertThatThrownBy(() -> read(CSV, "id,name\n1,pan\nname,id\npot,2\n", ITEM))
        .hasMessageContainingAll("line 3", "another order");
    assertThat(read(CSV, "word\na\nword\n", String.class)).containsExactly("a", "word");
  }

  @Test
  void tapsOwnRecordThatEqualsTheHeaderIsKept() throws IOException {
    List<Item> items = List.of(new Item("id", "name"));
    assertThat(read(CSV, InMemory.text(CSV, ITEM, items), ITEM)).isEqualTo(items);
    assertThat(read(CSV.forOwnFiles(), "id,name\nid,name\n", ITEM)).isEqualTo(items);
  }

  @Test
  void quotesNeverMergeTheRowsOfATsvFileUnasked() throws IOException {
    String text = "id\tname\n1\tpan\n2\t\"big pot\n3\tlid\n4\ttray 12\"\n";
    assertThatThrownBy(() -> read(TSV, file(text), ITEM, 1000, new InMemory.Recording()))
        .hasMessageContainingAll("line 3", "withoutQuoting()", "withQuoting()");
    assertThat(read(TSV.withoutQuoting(), text, ITEM))
        .extracting(Item::name)
        .containsExactly("pan", "\"big pot", "lid", "tray 12\"");
    assertThat(read(TSV.withQuoting(), text, ITEM)).hasSize(2);
    assertThat(read(TSV, "id\tname\n1\t\"two\nlines\"\n", ITEM))
        .containsExactly(new Item("1", "two\nlines"));
  }

  @Test
  void sparksEscapesAreReadAndWrittenWithTheOptionThatTheMessageNames() throws IOException {
    String text = "id,name\n1,\"a 12\\\" pan\"\n2,\"c:\\\\, \\\"\"\n3,a\\b\n4,\"\"\n";
    List<Item> items =
        List.of(
            new Item("1", "a 12\" pan"),
            new Item("2", "c:\\, \""),
            new Item("3", "a\\b"),
            new Item("4", ""));
    assertThatThrownBy(() -> read(CSV, text, ITEM)).hasMessageContaining("escape('\\\\')");
    assertThat(everyWay(CSV.escape('\\'), text, ITEM, Map.of())).isEqualTo(items);
    assertThat(InMemory.text(CSV.escape('\\'), ITEM, items)).isEqualTo(text);
  }

  @Test
  void aDatabasesDumpIsReadWithEscapesAndNoQuotes() throws IOException {
    String rows = "\"1\ta\\tb\\\\\n\\N\tc\\\nd\\n\n".repeat(1000);
    assertThat(read(TSV.withoutHeader().withoutQuoting().escape('\\'), rows, ITEM))
        .hasSize(2000)
        .containsOnly(new Item("\"1", "a\tb\\"), new Item(null, "c\nd\n"));
  }

  @Test
  void shortRowsAreReadOnRequestAndCounted() throws IOException {
    String text = "id,name\n" + "1,pan\n".repeat(6000) + "2\n";
    assertThatThrownBy(() -> read(CSV, text, ITEM)).hasMessageContaining("allowShortRows()");
    assertThat(everyWay(CSV.allowShortRows(), text, ITEM, Map.of("records without Item.name", 1L)))
        .hasSize(6001)
        .endsWith(new Item("2", null));
  }

  @Test
  void aFooterIsPassedOverOnRequest() throws IOException {
    String text = "id,name\n1,pan\n2,pot\nSource: the office\n\n\"Notes: none\n\n\n";
    assertThatThrownBy(() -> read(CSV, text, ITEM)).hasMessageContaining("skipFooterLines(");
    assertThat(everyWay(CSV.skipFooterLines(3), text, ITEM, Map.of())).isEqualTo(CLEAN);
    assertThat(
            read(
                CSV.skipFooterLines(20_000),
                "id,name\n1,pan\n2,pot\n" + "notes\r\n".repeat(20_000),
                ITEM))
        .isEqualTo(CLEAN);
    assertThatThrownBy(
            () -> read(CSV, "n,m\n1,2\nTotal,2\n", RecordType.listOf(RecordType.of(Long.class))))
        .hasMessageContaining("skipFooterLines(");
  }

  @Test
  void columnsWithoutANameOrWithTheSameOneLoseNoValue() throws IOException {
    assertThat(read(CSV, "id,name,\n1,pan,x\n2,pot,\n", ITEM)).isEqualTo(CLEAN);
    assertThat(cat(CSV, "a,b,\n1,2,x\n"))
        .isEqualTo("{\"a\":\"1\",\"b\":\"2\",\"column2\":\"x\"}\n");
    assertThat(cat(CSV, "a,b,\n1,2,\n")).isEqualTo("{\"a\":\"1\",\"b\":\"2\"}\n");
    assertThat(cat(CSV, "a,a,a_2\n1,2,3\n"))
        .isEqualTo("{\"a\":\"1\",\"a_3\":\"2\",\"a_2\":\"3\"}\n");
    assertThat(read(CSV, "id,x,x,name\n1,,,pan\n2,,,pot\n", ITEM)).isEqualTo(CLEAN);
    assertThatThrownBy(() -> read(CSV, "id,name,name\n1,a,b\n", ITEM))
        .hasMessageContaining("both \"name\" and \"name\"");
  }

  @Test
  void withoutAClassAColumnIsNullInTheFilesThatLackIt() throws IOException {
    List<String> texts = List.of("a,b\n1,2\n", "C,A\n3,4\n", "Title\na,b,c\n5,6,7\n");
    RecordType<Object> type = CSV.typeOf(texts.stream().map(InMemory::file).toList()).erased();
    List<Object> rows = new ArrayList<>();
    for (String text : texts) {
      rows.addAll(read(CSV, text, type));
    }
    assertThat(rows)
        .containsExactly(Row.of("1", "2", null), Row.of("4", null, "3"), Row.of("5", "6", "7"));
    assertThatThrownBy(() -> CSV.typeOf(List.of(file("a,b\n"), file("1,2\n"))))
        .hasMessageContaining("withoutHeader()");
  }

  @Test
  void aByteOrderMarkSettlesTheCharset() throws IOException {
    Charset windows = Charset.forName("windows-1252");
    List<Item> items = List.of(new Item("1", "Köln"));
    for (String charset : List.of("UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE")) {
      Map<Format, String> texts =
          Map.of(
              CSV.charset(windows),
              "id,name\n1,Köln\n",
              new JsonFormat().charset(windows),
              "[{\"id\":\"1\",\"name\":\"Köln\"}]",
              new EdnFormat(),
              "{:id \"1\" :name \"Köln\"}");
      for (Map.Entry<Format, String> each : texts.entrySet()) {
        InputFile file = InputFile.of("in", ("\uFEFF" + each.getValue()).getBytes(charset));
        assertThat(read(each.getKey(), file, ITEM, 5, ReadContext.STRICT)).isEqualTo(items);
      }
    }
    assertThat(
            read(new TextFormat(), "\uFEFFKöln\n".getBytes(UTF_16LE), RecordType.of(String.class)))
        .containsExactly("Köln");
  }

  @Test
  void theGuardLeavesNumbersAloneAndOtherToolsApostrophes() throws IOException {
    List<Item> items =
        List.of(new Item("-1,234.56", "+44 (20) 7946-0958"), new Item("-", "'-1,234.56"));
    String text = InMemory.text(CSV, ITEM, items);
    assertThat(text).isEqualTo("id,name\n\"-1,234.56\",+44 (20) 7946-0958\n-,\"''-1,234.56\"\n");
    assertThat(read(CSV.forOwnFiles(), text, ITEM)).isEqualTo(items);
    String older = "id,name\n'+44 20,'-ish' is a suffix\n";
    assertThat(read(CSV, older, ITEM)).containsExactly(new Item("'+44 20", "'-ish' is a suffix"));
    assertThat(read(CSV.forOwnFiles(), older, ITEM))
        .containsExactly(new Item("+44 20", "-ish' is a suffix"));
  }

  @Test
  void aRoundDecimalIsWrittenWithoutAnExponent() throws IOException {
    assertThat(InMemory.text(CSV, RecordType.of(BigDecimal.class), List.of(new BigDecimal("1E+2"))))
        .isEqualTo("value\n100\n");
  }

  @Test
  void rowsMayEndInADelimiterThatTheHeaderLacksOnlyIfAllDo() throws IOException {
    assertThat(everyWay(CSV, "id,name\n1,pan,\n2,pot,\n", ITEM, Map.of())).isEqualTo(CLEAN);
    assertThat(cat(CSV, "id,name\n1,pan,\n2,pot,\n"))
        .isEqualTo(cat(CSV, "id,name\n1,pan\n2,pot\n"));
    assertThatThrownBy(() -> read(CSV, "id,name\n1,a,\n2,b,\n3,c,d\n", ITEM))
        .hasMessageContaining("line 4: \"d\" is in column 3");
    assertThatThrownBy(() -> read(CSV, "id,name\n1,a,\n2,b,\n3,c\n", ITEM))
        .hasMessageContaining("too many columns");
  }
}

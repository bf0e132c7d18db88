package tap.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.formats.InMemory.read;
import static tap.formats.InMemory.text;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tap.type.RecordType;
import tap.type.Row;

class DelimitedWritingTest {
  private static final CsvFormat CSV = new CsvFormat();
  private static final TsvFormat TSV = new TsvFormat();
  private static final RecordType<Note> NOTE = RecordType.of(Note.class);

  record Note(Long id, String text) {}

  record Price(double amount) {}

  @Test
  void nullAndTheEmptyStringStayDifferent() throws IOException {
    List<Note> notes = List.of(new Note(1L, ""), new Note(2L, null));
    assertThat(text(CSV, NOTE, notes)).isEqualTo("id,text\n1,\"\"\n2,\n");
    assertThat(read(CSV, text(CSV, NOTE, notes), NOTE)).isEqualTo(notes);
    assertThat(read(TSV, text(TSV, NOTE, notes), NOTE)).isEqualTo(notes);
  }

  @Test
  void aRecordOfNullsIsNotAnEmptyRow() throws IOException {
    List<Note> notes = List.of(new Note(null, null), new Note(null, " "));
    assertThat(text(CSV, NOTE, notes)).isEqualTo("id,text\n,,\n,\" \"\n");
    assertThat(read(CSV, text(CSV, NOTE, notes), NOTE)).isEqualTo(notes);
    assertThat(text(CSV.keepEmptyRows(), NOTE, notes)).isEqualTo("id,text\n,\n,\" \"\n");
    RecordType<String> one = RecordType.of(String.class).nullable();
    assertThat(read(TSV, text(TSV, one, Arrays.asList(null, "", null)), one))
        .containsExactly(null, "", null);
  }

  @Test
  void quotesAreWrittenOnlyWhereNeeded() throws IOException {
    List<Note> notes =
        Stream.of("a,b ", "a\tb", "5\" nail", "\"a\"", "a\r\nb")
            .map(text -> new Note(Long.MIN_VALUE, text))
            .toList();
    assertThat(text(TSV.withoutHeader(), NOTE, notes).replace(Long.MIN_VALUE + "\t", ""))
        .isEqualTo("a,b \n\"a\tb\"\n5\" nail\n\"\"\"a\"\"\"\n\"a\r\nb\"\n");
  }

  @Test
  void formulasAreGuardedCountedAndRestored() throws IOException {
    List<Note> notes =
        Stream.of("=1+1", "+a", "-2+3", "@x", "\tx", " =1", "'=1", "'quoted'", "-5", "a=b")
            .map(text -> new Note(-1L, text))
            .toList();
    InMemory.Recording run = new InMemory.Recording();
    String csv = new String(InMemory.write(CSV, NOTE, notes, run), UTF_8);
    assertThat(csv.lines())
        .containsExactly(
            "id,text",
            "-1,'=1+1",
            "-1,'+a",
            "-1,'-2+3",
            "-1,'@x",
            "-1,\"'\tx\"",
            "-1,' =1",
            "-1,''=1",
            "-1,'quoted'",
            "-1,-5",
            "-1,a=b");
    assertThat(run.counters).isEqualTo(Map.of("CSV formulas guarded", 7L));
    assertThat(read(CSV.forOwnFiles(), csv, NOTE)).isEqualTo(notes);
  }

  @Test
  void aColumnsNameIsGuardedToo() throws IOException {
    RecordType<Row> type =
        RecordType.tuple(List.of("=cmd", "a;b"), List.of(RecordType.any(), RecordType.any()));
    String csv = text(CSV, type, List.of(Row.of("x", "y")));
    assertThat(csv).isEqualTo("'=cmd,\"a;b\"\nx,y\n");
    assertThat(InMemory.cat(CSV.forOwnFiles(), csv)).isEqualTo("{\"=cmd\":\"x\",\"a;b\":\"y\"}\n");
  }

  @Test
  void rawCsvAndTsvAreExact() throws IOException {
    List<Note> notes = List.of(new Note(1L, "=1"), new Note(2L, "'=1"));
    assertThat(text(CSV.raw(), NOTE, notes)).isEqualTo("id,text\n1,=1\n2,'=1\n");
    assertThat(read(CSV.raw(), "id,text\n1,=1\n2,'=1\n", NOTE)).isEqualTo(notes);
    assertThat(text(TSV, NOTE, notes)).isEqualTo("id\ttext\n1\t=1\n2\t'=1\n");
  }

  @Test
  void listsOfAnyValuesAreRows() throws IOException {
    List<List<Object>> rows =
        List.of(
            Arrays.asList(
                1,
                null,
                new BigDecimal("1E-7"),
                LocalDateTime.of(2026, 1, 2, 3, 4),
                List.of("a", 2L)));
    assertThat(text(TSV, RecordType.listOf(RecordType.any()), rows))
        .isEqualTo(
            "column1\tcolumn2\tcolumn3\tcolumn4\tcolumn5\n1\t\t0.0000001\t2026-01-02T03:04:00\t[\"a\",2]\n");
  }

  @Test
  void theDecimalMarkIsWrittenAsItIsRead() throws IOException {
    DelimitedFormat german = CSV.delimiter(';').numberMarks(',', '.');
    assertThat(text(german, RecordType.of(Price.class), List.of(new Price(-1234.5))))
        .isEqualTo("amount\n-1234,5\n");
  }

  @Test
  void whatCouldNotBeReadBackIsRefused() {
    assertThatThrownBy(() -> text(TSV.withoutQuoting(), NOTE, List.of(new Note(1L, "a\tb"))))
        .hasMessageStartingWith("field text: \"a\\tb\" needs quotes");
    assertThatThrownBy(() -> text(TSV, NOTE, List.of(new Note(1L, "\uD83D"))))
        .hasMessageContainingAll("field text", "surrogate");
    assertThatThrownBy(
            () ->
                text(TSV, RecordType.listOf(RecordType.any()), List.of(List.of(1, 2), List.of(1))))
        .hasMessageContaining("withoutHeader()");
    assertThatThrownBy(() -> text(TSV.skipLines(1), NOTE, List.of()))
        .hasMessageContaining("skipLines");
  }
}

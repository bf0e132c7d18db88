package tap.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.formats.InMemory.file;
import static tap.formats.InMemory.read;
import static tap.formats.InMemory.write;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.reflect.AvroAlias;
import org.apache.avro.reflect.AvroDefault;
import org.apache.avro.reflect.AvroIgnore;
import org.apache.avro.reflect.AvroName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.Pushdown;
import tap.format.ReadContext;
import tap.format.avro.AvroFormat;
import tap.type.Field;
import tap.type.RecordType;

/** Names, aliases and defaults, which work alike in every format. */
class FieldBindingTest {
  private static final JsonLinesFormat LINES = new JsonLinesFormat();

  record Old(String login, String user_name) {}

  record Account(
      @AvroAlias(alias = "login") String handle,
      @AvroName("user_name") String name,
      @AvroIgnore String password,
      @AvroDefault("3") int level,
      @AvroDefault("null") String email) {}

  record Unannotated(String handle, String name, int level, String email) {}

  static final class Session {
    String login = "";
    @AvroIgnore String token = "none";
    int tries = 1;
  }

  record One(int a) {}

  record Renamed(@AvroAlias(alias = "a") int old, @AvroDefault("9") int a) {}

  record Sale(int id, String country) {}

  record Id(String id) {}

  record Trade(Long t) {}

  record Order(String orderId, int n) {}

  record Tags(String name) {}

  record Place(int id, Tags tags) {}

  record Outer(Sale sale) {}

  static List<Format> formats() {
    return List.of(
        new CsvFormat(),
        new TsvFormat(),
        LINES,
        new JsonFormat(),
        new EdnFormat(),
        new AvroFormat(),
        new ParquetFormat());
  }

  private static <A, B> List<B> convert(Format format, A record, Class<B> type, ReadContext context)
      throws IOException {
    byte[] bytes = write(format, RecordType.of(record.getClass()).erased(), List.of(record));
    return read(format, InputFile.of("in", bytes), RecordType.of(type), Integer.MAX_VALUE, context);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void annotationsNameAliasDefaultAndIgnoreAField(Format format) throws IOException {
    InMemory.Recording run = new InMemory.Recording();
    assertThat(convert(format, new Old("a", "Ann"), Account.class, run))
        .containsExactly(new Account("a", "Ann", null, 3, null));
    assertThat(run.counters)
        .isEqualTo(
            Map.of("records without Account.level", 1L, "records without Account.email", 1L));
    Account account = new Account("a", "Ann", "secret", 1, "e");
    byte[] bytes = write(format, RecordType.of(Account.class), List.of(account));
    assertThat(format.typeOf(InputFile.of("in", bytes)).fields())
        .extracting(Field::name)
        .containsExactly("handle", "user_name", "level", "email");
    assertThat(read(format, bytes, RecordType.of(Account.class)))
        .containsExactly(new Account("a", "Ann", null, 1, "e"));
  }

  @ParameterizedTest
  @MethodSource("formats")
  void aFileWithTheJavaNamesStillReads(Format format) throws IOException {
    assertThat(
            convert(format, new Unannotated("a", "Ann", 1, "e"), Account.class, ReadContext.STRICT))
        .containsExactly(new Account("a", "Ann", null, 1, "e"));
  }

  @ParameterizedTest
  @MethodSource("formats")
  void aPojosInitialiserIsItsDefault(Format format) throws IOException {
    Session session =
        convert(format, new Old("a", "Ann"), Session.class, ReadContext.STRICT).get(0);
    assertThat(List.of(session.login, session.token, session.tries))
        .containsExactly("a", "none", 1);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void anAliasTakesANameFromTheFieldThatNowHasIt(Format format) throws IOException {
    assertThat(convert(format, new One(1), Renamed.class, ReadContext.STRICT))
        .containsExactly(new Renamed(1, 9));
    assertThat(convert(format, new Renamed(2, 3), Renamed.class, ReadContext.STRICT))
        .containsExactly(new Renamed(2, 3));
  }

  @Test
  void aMissingColumnNamesTheAliasAndTheDefault() {
    assertThatThrownBy(() -> read(new CsvFormat(), "id,land\n1,fr\n", Sale.class))
        .hasMessageContainingAll(
            "missing column", "field country", "@AvroAlias(alias = \"land\")", "@AvroDefault");
  }

  @Test
  void aFieldThatNoRecordHasIsAnErrorBesideAStrayKey() throws IOException {
    assertThatThrownBy(
            () ->
                read(
                    LINES,
                    "{\"id\":1,\"country_code\":\"fr\",\"x\":1}\n".repeat(20_000),
                    Sale.class))
        .hasMessageContainingAll(
            "no record has the field country of Sale",
            "@AvroAlias(alias = \"country_code\")",
            "@AvroDefault(\"null\")");
    assertThatThrownBy(() -> read(new EdnFormat(), "{:sale {:id 1 :land \"fr\"}}", Outer.class))
        .hasMessageContainingAll("country", "\"land\"");
    assertThat(read(LINES, "{\"id\":1}", Sale.class)).containsExactly(new Sale(1, null));
  }

  @Test
  void aFieldThatOneRecordOfTheInputHasIsNullInTheOthersAndCounted() throws IOException {
    String sparse = "{\"id\":1,\"x\":1}\n".repeat(20_000);
    LINES.checkInput(
        List.of(file(sparse), file("{\"id\":2,\"country\":null}")), RecordType.of(Sale.class));
    InMemory.Recording run = new InMemory.Recording();
    assertThat(
            read(
                LINES,
                file(sparse + "{\"id\":2,\"country\":\"fr\"}"),
                RecordType.of(Sale.class),
                100_000,
                run))
        .endsWith(new Sale(1, null), new Sale(2, "fr"));
    assertThat(run.counters).isEqualTo(Map.of("records without Sale.country", 20_000L));
  }

  @Test
  void anInnerObjectMayHaveNoneOfItsFields() throws IOException {
    assertThat(read(LINES, "{\"id\":1,\"tags\":{\"lit\":\"no\"}}", Place.class))
        .containsExactly(new Place(1, new Tags(null)));
  }

  @Test
  void aKeyThatIsPlainlyAnotherFillsNoFieldAnywhereInTheFile() throws IOException {
    for (int split : new int[] {5, 1000}) {
      assertThat(
              read(
                  LINES,
                  file("{\"_id\":\"a\"}\n{\"_id\":\"b\",\"id\":\"c\"}\n"),
                  RecordType.of(Id.class),
                  split,
                  ReadContext.STRICT))
          .containsExactly(new Id(null), new Id("c"));
      assertThat(
              read(
                  LINES,
                  file("{\"T\":1}\n{\"t\":2}\n"),
                  RecordType.of(Trade.class),
                  split,
                  ReadContext.STRICT))
          .containsExactly(new Trade(null), new Trade(2L));
      assertThat(
              read(
                  new EdnFormat(),
                  file("{:order-id \"a\" :n 1}\n{:order-id \"b\" :orderId \"c\" :n 2}"),
                  RecordType.of(Order.class),
                  split,
                  ReadContext.STRICT))
          .containsExactly(new Order(null, 1), new Order("c", 2));
    }
    assertThat(read(LINES, "{\"_id\":\"a\",\"x\":{\"id\":1}}", Id.class))
        .containsExactly(new Id("a"));
    assertThat(
            read(LINES, "{\"order_id\":\"a\",\"n\":1}\n{\"orderId\":\"b\",\"n\":2}", Order.class))
        .containsExactly(new Order("a", 1), new Order("b", 2));
    assertThat(read(new CsvFormat(), "_id,ID\na,b\n", Id.class)).containsExactly(new Id("b"));
  }

  @Test
  void anArrayInsideADocumentIsReadWithThePointerThatTheMessageNames() throws IOException {
    String page =
        "{\"id\":7, \"skip\":[\"]\\\"\",{}],\"data\":{\"a/b\":[ {\"id\":1,\"country\":\"fr\"},{\"id\":2} ],\"n\":{}}}\n";
    JsonFormat json = new JsonFormat();
    assertThatThrownBy(() -> read(json, page.replace(",{}]", "]"), Sale.class))
        .hasMessageContaining("arrayAt(\"/data/a~1b\")");
    assertThat(read(json.arrayAt("/data/a~1b").maxRecordBytes(30), page + page, Sale.class))
        .containsExactly(
            new Sale(1, "fr"), new Sale(2, null), new Sale(1, "fr"), new Sale(2, null));
    assertThat(InMemory.cat(json.arrayAt("/1"), "[{\"page\":1},[{\"a\":1}]]"))
        .isEqualTo("{\"a\":1}\n");
    assertThatThrownBy(() -> read(json.arrayAt("/rows"), page, Sale.class))
        .hasMessageContainingAll("no array at \"/rows\"", "\"skip\", \"data\"");
    for (int length = 1; length < page.length() - 1; length++) {
      String cut = page.substring(0, length);
      assertThatThrownBy(() -> read(json.arrayAt("/data/a~1b"), cut, Sale.class))
          .hasMessageContaining("truncated");
    }
  }

  @Test
  void aGenericRecordIsResolvedAsByAvrosOwnReader() throws IOException {
    String schema =
        "{'type':'record','name':'R','fields':[{'name':'a','type':%s},{'name':'b','type':%s},{'name':'c','type':{'type':'string','logicalType':'uuid'}}]}"
            .replace('\'', '"');
    Schema written = new Schema.Parser().parse(schema.formatted("\"string\"", "\"int\""));
    Schema wanted =
        new Schema.Parser()
            .parse(
                schema.formatted(
                    "[\"int\",\"bytes\"]",
                    "[\"null\",{\"type\":\"int\",\"logicalType\":\"date\"}]"));
    GenericRecord record = new GenericData.Record(written);
    record.put(0, "x");
    record.put(1, 20_000);
    record.put(2, "123E4567-E89B-12D3-A456-426614174000");
    byte[] bytes = write(new AvroFormat(), RecordType.of(written), List.of(record));
    GenericRecord found = read(new AvroFormat(), bytes, RecordType.of(wanted)).get(0);
    assertThat(List.of(found.get(0), found.get(1), found.get(2)))
        .containsExactly(ByteBuffer.wrap(new byte[] {'x'}), 20_000, record.get(2));
  }

  record Wide(long id, String name, BigDecimal price, List<String> tags, Wide inner) {}

  record Flat(long id, String name, String note) {}

  private static ReadContext needing(String... fields) {
    return new ReadContext() {
      @Override
      public void count(String name, long n) {}

      @Override
      public void reject(FormatException problem, String rawText) throws FormatException {
        throw problem;
      }

      @Override
      public Pushdown pushdown() {
        return Pushdown.NONE.withFields(List.of(fields));
      }
    };
  }

  @Test
  void fieldsThatNobodyNeedsAreLeftOutButStillChecked() throws IOException {
    Wide inner = new Wide(2, "b", BigDecimal.TEN, List.of("t"), null);
    Wide wide = new Wide(1, "a", new BigDecimal("1.50"), null, inner);
    for (Format format : List.of(new CsvFormat(), LINES, new AvroFormat())) {
      assertThat(convert(format, wide, Wide.class, needing("id", "inner")))
          .containsExactly(new Wide(1, null, null, null, inner));
      assertThat(convert(format, new Flat(1, "a", "b"), Flat.class, needing("id", "note")))
          .containsExactly(new Flat(1, null, "b"));
      assertThatThrownBy(
              () -> convert(format, new Old("x", "y"), Priced.class, needing("user_name")))
          .hasMessageContaining("login");
    }
  }

  record Priced(BigDecimal login, String user_name) {}
}

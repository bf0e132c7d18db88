package tap.cassandra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.cassandra.Server.cql;
import static tap.cassandra.Server.select;
import static tap.cassandra.Server.writing;
import static tap.testing.TapAssertions.assertRows;

import com.datastax.oss.driver.api.core.type.DataTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Phase;
import tap.Pipe;
import tap.query.Api;
import tap.query.Fields;
import tap.query.Option;
import tap.query.Subquery;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.TypeException;

/** Every CQL type in both directions. The oracle is a row of CQL literals, shown by the server. */
@ExtendWith(WorkspaceExtension.class)
class TypesTest {
  enum Colour {
    RED,
    GREEN
  }

  record Place(String street, Integer zipCode, List<String> lines) {}

  record Everything(
      int id,
      String asciiText,
      String text,
      Boolean flag,
      Byte tiny,
      Short small,
      Long big,
      BigInteger huge,
      Float single,
      Double twice,
      BigDecimal exact,
      byte[] bytes,
      UUID random,
      UUID timed,
      Instant moment,
      LocalDate day,
      LocalTime clock,
      String address,
      Duration pause,
      Period term,
      Colour colour,
      List<Integer> numbers,
      Set<String> tags,
      Map<Integer, List<String>> lists,
      List<Integer> cold,
      Pair<Integer, String> pair,
      Place home,
      List<Place> places,
      float[] embedding) {}

  private static final String COLUMNS =
      """
      (id int PRIMARY KEY, ascii_text ascii, text text, flag boolean, tiny tinyint, small smallint,
       big bigint, huge varint, single float, twice double, exact decimal, bytes blob, random uuid,
       timed timeuuid, moment timestamp, day date, clock time, address inet, pause duration,
       term duration, colour text, numbers list<int>, tags set<text>,
       lists map<int, frozen<list<text>>>, cold frozen<list<int>>, pair tuple<int, text>, home place,
       places list<frozen<place>>, embedding vector<float, 2>)""";

  private static final UUID RANDOM = UUID.fromString("123e4567-e89b-42d3-a456-426614174000");
  private static final UUID TIMED = UUID.fromString("50554d6e-29bb-11e5-b345-feff819cdc9f");

  private static final List<Everything> ROWS =
      List.of(
          new Everything(
              1,
              "",
              "it's é😀",
              true,
              (byte) -128,
              (short) 300,
              Long.MIN_VALUE,
              BigInteger.TEN.pow(30),
              0.1f,
              -2.5e300,
              new BigDecimal("1.500"),
              new byte[] {0, -1},
              RANDOM,
              TIMED,
              Instant.parse("1969-12-31T23:59:59.999Z"),
              LocalDate.of(1900, 2, 28),
              LocalTime.of(1, 2, 3, 456_789_123),
              "2001:db8::1",
              Duration.ofSeconds(90, 1),
              Period.of(1, 2, 3),
              Colour.GREEN,
              List.of(3, 1, 3),
              new TreeSet<>(Set.of("b", "a")),
              Map.of(-1, List.of("x")),
              List.of(),
              new Pair<>(7, null),
              new Place("High St", 12, List.of("up")),
              List.of(new Place(null, 1, null)),
              new float[] {1.5f, -2}),
          new Everything(
              2, null, null, null, null, null, null, null, null, null, null, null, null, null, null,
              null, null, null, null, null, null, List.of(), Set.of(), Map.of(), null, null, null,
              List.of(), null));

  @BeforeAll
  static void createTables() {
    cql("CREATE TYPE place (street text, zip_code int, lines frozen<list<text>>)");
    Server.create("literal", COLUMNS);
    Server.create("copied", COLUMNS);
    cql(
        """
        INSERT INTO literal (id, ascii_text, text, flag, tiny, small, big, huge, single, twice, exact,
          bytes, random, timed, moment, day, clock, address, pause, term, colour, numbers, tags,
          lists, cold, pair, home, places, embedding)
        VALUES (1, '', 'it''s é😀', true, -128, 300, -9223372036854775808,
          1000000000000000000000000000000, 0.1, -2.5e300, 1.500, 0x00ff, %s, %s, -1, '1900-02-28',
          '01:02:03.456789123', '2001:db8::1', 1m30s1ns, 1y2mo3d, 'GREEN', [3, 1, 3], {'a', 'b'},
          {-1: ['x']}, [], (7, null), {street: 'High St', zip_code: 12, lines: ['up']},
          [{zip_code: 1}], [1.5, -2])"""
            .formatted(RANDOM, TIMED),
        "INSERT INTO literal (id) VALUES (2)");
  }

  private static CassandraTable emptyCopy() {
    cql("DELETE FROM copied WHERE id IN (1, 2)");
    return Server.table("copied");
  }

  private static void assertCopied() {
    assertThat(select("SELECT JSON * FROM copied"))
        .hasSize(2)
        .isEqualTo(select("SELECT JSON * FROM literal"));
  }

  @Test
  void readsEveryType(Workspace workspace) {
    assertRows(workspace.rows(Server.table("literal").pipe(Everything.class))).areAll(ROWS);
  }

  @Test
  void writesEveryType(Workspace workspace) {
    workspace.run(writing(emptyCopy(), Everything.class, ROWS));
    assertCopied();
  }

  @Test
  void genericRecordsTakeTheirSchemaFromTheTable(Workspace workspace) {
    Pipe<GenericRecord> rows = Server.table("literal").pipe(GenericRecord.class);
    Pipe<GenericRecord> copy = emptyCopy().pipe(GenericRecord.class);
    new Phase().reads(rows).writes(copy);
    workspace.run(copy);
    assertCopied();
    assertRows(
            workspace.rows(rows).stream()
                .map(row -> row.get("id") + " " + row.get("colour"))
                .toList())
        .are("1 GREEN", "2 null");
  }

  @Test
  void aQueryCarriesEveryType(Workspace workspace) {
    emptyCopy();
    CassandraTap from = SchemeTest.tap("literal", Map.of());
    Fields variables = Api.getOutFields(from);
    List<String> values =
        from.fieldNames().stream().skip(1).map(name -> name.substring(1)).toList();
    CassandraTap to =
        SchemeTest.tap("copied", Map.of("mappings.cqlKeys", "id", "mappings.cqlValues", values));
    workspace.run(
        new Subquery(variables)
            .predicate(from, variables)
            .predicate(Option.distinct(false))
            .writes(to));
    assertCopied();
  }

  public static class Pojo {
    public long id;
    public String from;
    public String mixedCase;
    public String odd;
  }

  @Test
  void quotedAndReservedNamesWorkWithAPojo(Workspace workspace) {
    cql(
        """
        CREATE TABLE "Order" (id int PRIMARY KEY, "from" text, "mixedCase" text, mixedcase text,
          "a ""b""; --" text)""");
    CassandraTable table = Server.table("Order").column("odd", "a \"b\"; --");
    Pojo pojo = new Pojo();
    pojo.id = 1;
    pojo.from = "'); DROP TABLE literal; --";
    pojo.mixedCase = "exact";
    pojo.odd = "odd";
    workspace.run(writing(table, Pojo.class, List.of(pojo)));
    assertThat(select("SELECT * FROM \"Order\""))
        .containsExactly("1 odd '); DROP TABLE literal; -- exact null");
    assertRows(workspace.rows(table.pipe(Pojo.class))).are(pojo);
  }

  @Test
  void aValueThatDoesNotFitExactlyIsRefusedBeforeAnyWrite(Workspace workspace) {
    List<Object> nullElement = Arrays.asList(1, null);
    Map<String, List<Object>> cases = new LinkedHashMap<>();
    cases.put("moment", List.of(Instant.ofEpochSecond(0, 1000), "only milliseconds"));
    cases.put("tiny", List.of(128, "\"128\" does not fit the CQL type tinyint"));
    cases.put("single", List.of(0.1, "does not fit the CQL type float"));
    cases.put("ascii_text", List.of("é", "does not fit the CQL type ascii"));
    cases.put("address", List.of("not an address", "not an IP address"));
    cases.put("timed", List.of(RANDOM, "does not fit the CQL type timeuuid"));
    cases.put("numbers", List.of(nullElement, "cannot hold null"));
    cases.put("tags", List.of(List.of("a", "a"), "occurs twice"));
    cases.put("embedding", List.of(List.of(1f), "1 elements do not fit vector<float, 2>"));
    cases.put("flag", List.of("true", "String does not fit the CQL type boolean"));
    CassandraTable table = emptyCopy();
    cases.forEach(
        (column, example) -> {
          RecordType<Row> type =
              RecordType.tuple(List.of("id", column), List.of(RecordType.any(), RecordType.any()));
          Pipe<Row> output = table.pipe(type);
          new Phase()
              .reads(Pipe.from(type, List.of(Row.of(1, null), Row.of(2, example.get(0)))))
              .writes(output);
          assertThatThrownBy(() -> workspace.run(output))
              .hasMessageContainingAll("record 2: column " + column, (String) example.get(1));
        });
    assertThat(select("SELECT id FROM copied")).isEmpty();
  }

  @Test
  void halfACharacterIsNotReplaced() {
    Encoder text = Encoders.of(RecordType.of(String.class), DataTypes.TEXT);
    assertThatThrownBy(() -> text.encode("a\ud800b")).isInstanceOf(TypeException.class);
  }
}

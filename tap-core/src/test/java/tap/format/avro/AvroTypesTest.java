package tap.format.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.format.avro.AvroBytes.AVRO;
import static tap.format.avro.AvroBytes.file;
import static tap.format.avro.AvroBytes.read;
import static tap.format.avro.AvroBytes.schema;
import static tap.format.avro.AvroBytes.stockRead;
import static tap.format.avro.AvroBytes.stockWrite;
import static tap.format.avro.AvroBytes.write;

import java.io.IOException;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.reflect.AvroAlias;
import org.apache.avro.reflect.AvroDefault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tap.format.FormatException;
import tap.format.ReadContext;
import tap.generated.Digest;
import tap.generated.Line;
import tap.generated.Order;
import tap.generated.State;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.codec.Codec;
import tap.internal.type.Values;
import tap.type.Field;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.Samples;
import tap.type.StoredValue;

/** What Avro files hold, and how files of other versions are read. */
class AvroTypesTest {
  @ParameterizedTest
  @MethodSource("tap.type.Samples#types")
  void everyTypeComesBackExactlyAndTheStockReaderReadsIt(Type javaType) throws IOException {
    RecordType<Object> type = RecordType.of(javaType).nullable().erased();
    List<Object> values =
        new Samples(7, false).many(javaType, javaType == Object.class ? 1000 : 60);
    byte[] bytes = write(AVRO, type, values);
    assertThat(read(bytes, type))
        .map(Samples::show)
        .isEqualTo(values.stream().map(Samples::show).toList());
    assertThat(stockRead(bytes)).hasSameSizeAs(values);

    RecordType<Object> generic = AVRO.typeOf(file(bytes)).erased();
    assertThat(Samples.show(read(write(AVRO, generic, read(bytes, generic)), type)))
        .as("copied without the class")
        .isEqualTo(Samples.show(values));
  }

  record Stamp(Instant at, BigDecimal price, LocalDate day) {}

  @Test
  void otherToolsSeeLogicalTypes() throws IOException {
    Stamp stamp =
        new Stamp(
            Instant.parse("2026-01-01T00:00:00.000000007Z"),
            new BigDecimal("1.50"),
            LocalDate.of(1970, 1, 3));
    byte[] bytes = write(Stamp.class, List.of(stamp));
    assertThat(read(bytes, Stamp.class)).containsExactly(stamp);
    GenericRecord stock = (GenericRecord) stockRead(bytes).get(0);
    assertThat(List.of(stock.get("at"), stock.get("price").toString(), stock.get("day")))
        .containsExactly(1_767_225_600_000_000_007L, "1.50", 2);
    assertThat(stock.getSchema().toString()).contains("timestamp-nanos", "\"date\"");
  }

  @Test
  void rowsKeepNamesThatAvroForbids() throws IOException {
    RecordType<Row> type =
        RecordType.tuple(
            List.of("?word", "_word", "1 st"), Collections.nCopies(3, RecordType.any()));
    byte[] bytes = write(AVRO, type, List.of(Row.of("a", 1, 2L)));
    assertThat(read(bytes, type)).containsExactly(Row.of("a", 1, 2L));
    assertThat(AVRO.typeOf(file(bytes)).fields())
        .map(Field::name)
        .containsExactly("?word", "_word", "1 st");
    assertThat(read(write(AVRO, Values.rowType(0), List.of(Row.of(), Row.of())), Values.rowType(0)))
        .containsExactly(Row.of(), Row.of());
  }

  @Test
  void withoutAClassOpenValuesStayPlainAndNoClassIsBuilt() throws IOException {
    List<Object> plain = List.of(1L, List.of("x", Map.of("c", new BigDecimal("2.50"))));
    byte[] bytes = write(AVRO, RecordType.any(), List.of(plain, new Samples.Point(1, "a")));
    assertThat(read(bytes, AVRO.typeOf(file(bytes)).erased()))
        .containsExactly(
            plain, new StoredValue(Samples.Point.class.getName(), List.of("x", 1, "label", "a")));
  }

  private static List<Order> orders() {
    Digest digest = new Digest(new byte[] {1, 2});
    Line line = new Line("tea", LocalDate.of(2026, 2, 3));
    return Stream.of(null, 5, "five", line, digest, ByteBuffer.wrap(new byte[] {1, 2}))
        .map(
            extra ->
                new Order(
                    1L,
                    "ann",
                    null,
                    Instant.ofEpochMilli(-1),
                    ByteBuffer.wrap(new byte[] {-100}),
                    State.PAID,
                    digest,
                    List.of(line),
                    Map.of("a", 1),
                    extra))
        .toList();
  }

  @Test
  void generatedAndGenericRecordsGoThroughFilesAndTheShuffle() throws IOException {
    byte[] bytes = write(Order.class, orders());
    assertThat(read(bytes, Order.class)).isEqualTo(orders());
    RecordType<GenericRecord> generic = RecordType.of(Order.getClassSchema());
    List<GenericRecord> records = read(bytes, generic);
    assertThat(records.toString()).isEqualTo(stockRead(bytes).toString());
    assertThat(write(AVRO, generic, records)).isEqualTo(bytes);
    assertThat(generic.field("total").orElseThrow().get(records.get(0)))
        .isEqualTo(new BigDecimal("-1.00"));

    assertThat(orders().stream().map(order -> shuffled(RecordType.of(Order.class), order)))
        .isEqualTo(orders());
    assertThat(records.stream().map(record -> shuffled(generic, record))).isEqualTo(records);
    List<Object> mixed =
        Stream.<Object>concat(orders().stream().limit(4), records.stream()).toList();
    assertThat(mixed.stream().map(record -> shuffled(RecordType.any(), record))).isEqualTo(mixed);
    assertThat(read(write(AVRO, RecordType.any(), mixed), RecordType.any())).isEqualTo(mixed);
  }

  private static <T> T shuffled(RecordType<T> type, T value) {
    ByteSink out = new ByteSink(0);
    Codec.of(type).write(type.copy(value), out);
    ByteSource in = new ByteSource();
    in.reset(out.array(), 0, out.size());
    return Codec.of(type).read(in);
  }

  @Test
  void whatASchemaCannotHoldIsAnError() {
    Schema schema = Order.getClassSchema();
    RecordType<GenericRecord> type = RecordType.of(schema);
    Map<String, Object> bad =
        new HashMap<>(
            Map.of(
                "placed",
                Instant.ofEpochSecond(0, 7),
                "total",
                new BigDecimal("1.005"),
                "digest",
                new byte[3],
                "state",
                "LOST",
                "note",
                "\uD83D",
                "id",
                "1"));
    bad.put("customer", null);
    bad.forEach(
        (field, value) ->
            assertThatThrownBy(
                    () -> {
                      GenericRecord record = read(write(Order.class, orders()), type).get(0);
                      record.put(field, value);
                      write(AVRO, type, List.of(record));
                    })
                .isInstanceOf(FormatException.class)
                .hasMessageContaining(field));
  }

  enum OldTier {
    FREE,
    GOLD,
    LEGACY
  }

  enum Tier {
    GOLD,
    FREE
  }

  record OldUser(
      String name, int visits, float score, OldTier tier, List<String> dropped, String home_town) {}

  record User(
      Tier tier,
      @AvroAlias(alias = "name") String login,
      long visits,
      double score,
      String email,
      @AvroDefault("18") int age,
      String homeTown) {}

  record Strict(String name, int age) {}

  @Test
  void olderFilesAreResolvedByName() throws IOException {
    byte[] old =
        write(
            OldUser.class,
            List.of(new OldUser("ann", 3, 0.5f, OldTier.GOLD, List.of("x"), "Oslo")));
    assertThat(read(old, User.class))
        .containsExactly(new User(Tier.GOLD, "ann", 3, 0.5, null, 18, "Oslo"));
    assertThatThrownBy(() -> read(old, Strict.class))
        .hasMessageContainingAll("data.avro", "no field age", "@AvroDefault");
    assertThatThrownBy(() -> read(old, Stamp.class))
        .hasMessageContaining("none of the fields of Stamp");
    assertThatThrownBy(() -> read(old, String.class))
        .hasMessageContaining("record OldUser cannot be read as String");
  }

  @Test
  void aValueThatDoesNotFitStopsTheReadOrIsRejected() throws IOException {
    List<OldUser> users =
        Stream.of(OldTier.FREE, OldTier.LEGACY, OldTier.GOLD)
            .map(tier -> new OldUser("u", 1, 1, tier, List.of(), null))
            .toList();
    byte[] bytes = write(OldUser.class, users);
    assertThatThrownBy(() -> read(bytes, User.class))
        .hasMessageContainingAll("data.avro, record 2", "field tier: LEGACY is not one of");
    List<String> rejected = new ArrayList<>();
    ReadContext keeping =
        new ReadContext() {
          @Override
          public void count(String name, long n) {}

          @Override
          public void reject(FormatException problem, String rawText) {
            rejected.add(rawText);
          }
        };
    assertThat(read(AVRO, bytes, RecordType.of(User.class), 1 << 20, keeping))
        .map(User::tier)
        .containsExactly(Tier.FREE, Tier.GOLD);
    assertThat(rejected).singleElement().asString().contains("LEGACY");
  }

  @Test
  void numbersAndTextAreNeverAlteredToFit() throws IOException {
    Schema longs = schema("['null', 'long']");
    assertThatThrownBy(() -> read(stockWrite(longs, List.of(1L << 40)), Integer.class))
        .hasMessageContaining("1099511627776 does not fit");
    assertThatThrownBy(() -> read(stockWrite(longs, List.of(Long.MAX_VALUE - 1)), Double.class))
        .hasMessageContaining("does not fit");
    assertThatThrownBy(() -> read(stockWrite(longs, Arrays.asList(1L, null)), long.class))
        .hasMessageContaining("null");
    assertThatThrownBy(() -> read(stockWrite(longs, List.of(1L)), Instant.class))
        .hasMessageContaining("long cannot be read as Instant");
    assertThatThrownBy(
            () ->
                read(
                    stockWrite(schema("'bytes'"), List.of(ByteBuffer.wrap(new byte[] {-1}))),
                    String.class))
        .hasMessageContaining("not valid UTF-8");
  }

  @Test
  void withoutAClassAFolderOfVersionsLosesNoField() throws IOException {
    Schema first =
        schema(
            "{'type':'record','name':'A','fields':[{'name':'n','type':'int'},{'name':'old','type':'string'}]}");
    Schema second =
        schema(
            "{'type':'record','name':'B','fields':[{'name':'n','type':'long'},{'name':'new','type':{'type':'array','items':'int'},'default':[7]}]}");
    byte[] a =
        stockWrite(
            first, List.of(new GenericRecordBuilder(first).set("n", 1).set("old", "x").build()));
    byte[] b =
        stockWrite(
            second,
            List.of(
                new GenericRecordBuilder(second).set("n", 1L << 40).set("new", List.of()).build()));
    RecordType<?> type = AVRO.typeOf(List.of(file(a), file(b)));
    assertThat(read(a, type).toString() + read(b, type))
        .isEqualTo(
            "[{'n': 1, 'old': 'x', 'new': [7]}][{'n': 1099511627776, 'old': null, 'new': []}]"
                .replace('\'', '"'));
  }

  static final class Member {
    String name = "nobody";
    int level = 1;
    List<String> tags = new ArrayList<>();

    @AvroDefault("5")
    long credit = 9;

    String email;
  }

  static final class Counted {
    String name;
    long cents;
  }

  @Test
  void aPojosInitialiserIsTheDefaultOfAFieldThatTheFileLacks() throws IOException {
    byte[] old = write(Strict.class, List.of(new Strict("ann", 3), new Strict(null, 4)));
    List<Member> members = read(old, Member.class);
    assertThat(members)
        .map(m -> m.name + " " + m.level + " " + m.tags + " " + m.credit + " " + m.email)
        .containsExactly("ann 1 [] 5 null", "null 1 [] 5 null");
    assertThat(members.get(0).tags).isNotSameAs(members.get(1).tags);
    assertThatThrownBy(() -> read(old, Counted.class))
        .hasMessageContainingAll("no field cents", "initialiser");
  }
}

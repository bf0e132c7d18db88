package tap.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.reflect.AvroAlias;
import org.apache.avro.reflect.AvroDefault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.format.avro.AvroFormat;

/** The samples in docs/records.md and docs/binary-formats.md. */
class RecordsPageTest {
  record Address(String city, String street) {}

  record Customer(long id, String name, Address address, List<String> tags) {}

  record Account(
      @AvroAlias(alias = "name") String login, @AvroDefault("1") int level, String email) {}

  private static final Customer ANN = new Customer(1, "Ann", new Address("Oslo", "A"), List.of());
  private static final Customer BO =
      new Customer(2, "Bo", new Address("Oslo", "B"), List.of("new"));
  private static final Customer CY = new Customer(3, "Cy", null, List.of("new"));

  @Test
  void typesThatAClassCannotName() {
    RecordType<Pair<String, List<Long>>> postings =
        RecordType.pair(RecordType.of(String.class), RecordType.listOf(RecordType.of(Long.class)));
    RecordType<Row> rows =
        RecordType.tuple(
            List.of("word", "count"), List.of(RecordType.of(String.class), RecordType.any()));
    assertThat(postings).hasToString("Pair<String, List<Long>>");
    assertThat(rows).hasToString("Row(word, count)");
  }

  @Test
  void keys() {
    Key<Customer, ?> byCityThenNewest = Key.fields("address.city, id desc");
    Key<Customer, ?> byTagsThenName =
        Key.of((Customer c) -> c.tags().size()).descending().then(Key.of(Customer::name));
    RecordType<Customer> type = RecordType.of(Customer.class);
    assertThat(Stream.of(ANN, BO, CY).sorted(byCityThenNewest.bind(type)))
        .containsExactly(CY, BO, ANN);
    assertThat(Stream.of(ANN, BO, CY).sorted(byTagsThenName.bind(type)))
        .containsExactly(BO, CY, ANN);
  }

  @Test
  void anAvroOutputIsReadByANewerClass(@TempDir Path folder) {
    String path = folder.resolve("customers").toString();
    Pipe<Customer> customers =
        Pipe.of(Customer.class).at(path).format(new AvroFormat().codec("deflate"));
    new Phase().reads(Pipe.from(Customer.class, List.of(ANN))).writes(customers);
    Tap tap = new Tap(getClass());
    tap.produces(customers);
    tap.run();
    try (Stream<Account> accounts = new Tap(getClass()).read(Pipe.of(Account.class).at(path))) {
      assertThat(accounts).containsExactly(new Account("Ann", 1, null));
    }
  }
}

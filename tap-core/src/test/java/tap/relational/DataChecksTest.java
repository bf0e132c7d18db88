package tap.relational;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import tap.Pipe;
import tap.Tap;
import tap.TapException;

class DataChecksTest extends RelationFixture {
  record Sale(Long id, String user, Long cents) {
    static Sale parse(String line) {
      String[] cells = line.split(",", -1);
      return new Sale(number(cells[0]), cells[1].isEmpty() ? null : cells[1], number(cells[2]));
    }

    private static Long number(String cell) {
      return cell.isEmpty() ? null : Long.valueOf(cell);
    }
  }

  record User(String user) {}

  private final Relation<User> users = of(User.class, new User("ann"), new User("bob"));

  private Tap pipeline(String csv) throws IOException {
    Path input = folder.resolve("sales.txt");
    if (!Files.exists(input) || !Files.readString(input).equals(csv)) {
      Files.writeString(input, csv);
    }
    Relation<Sale> sales =
        Relation.of(Pipe.of(String.class).at(input.toString())).map(Sale.class, Sale::parse);
    Tap tap = new Tap(getClass()).quiet(true).workDir(folder.resolve("work").toString());
    tap.check(sales)
        .unique("id")
        .notNull(Sale::cents)
        .that("not negative", s -> s.cents() == null || s.cents() >= 0)
        .references(users, On.fields("user"))
        .atLeast(1);
    tap.write(users, Pipe.of(User.class).at(folder + "/out/users.avro"));
    return tap.write(sales, Pipe.of(Sale.class).at(folder + "/out/sales.avro"));
  }

  private List<Sale> published() {
    return rows(Relation.of(Pipe.of(Sale.class).at(folder + "/out/sales.avro")));
  }

  @Test
  void passedChecksPublishAndAreNotRunAgain() throws IOException {
    String csv = "1,ann,5\n2,,0\n,bob,1\n,bob,2\n";
    assertThat(pipeline(csv).run().ran())
        .contains("write users.avro", "write sales.avro", "check Sale (not negative)");
    assertThat(published()).hasSize(4);
    assertThat(pipeline(csv).run().ran()).isEmpty();
  }

  @Test
  void everyFailedCheckShowsItsCountAndRowsAndTheOldOutputStays() throws IOException {
    pipeline("1,ann,5\n").run();

    Tap tap = pipeline("1,ann,5\n2,eve,\n1,bob,-3\n" + "3,ann,-1\n".repeat(6));

    TapException failure = catchThrowableOfType(TapException.class, tap::run);

    assertThat(failure.getMessage())
        .startsWith("Phase check Sale (unique id) failed: found 8")
        .contains("found 8 records of Sale with the same id as another. The first 5:")
        .containsSubsequence("Sale[id=1, user=ann, cents=5]", "Sale[id=1, user=bob, cents=-3]")
        .contains("found 1 record of Sale with null in cents:", "Sale[id=2, user=eve, cents=null]")
        .contains("found 7 records of Sale for which \"not negative\" does not hold")
        .contains("found 1 record of Sale whose user no User has:");
    System.out.println(failure.report());
    assertThat(published()).containsExactly(new Sale(1L, "ann", 5L));
    assertThatThrownBy(tap::run).hasMessage(failure.getMessage());
  }

  @Test
  void anOutputThatHasNoCheckOfItsOwnWaitsToo() throws IOException {
    assertThatThrownBy(pipeline("")::run)
        .hasMessageContaining("found 0 records of Sale, but there must be at least 1");
    assertThat(folder.resolve("out/users.avro")).doesNotExist();
  }

  @Test
  void mistakesAreRefusedWithTheirLine() {
    DataChecks<Sale> checks = tap().check(of(Sale.class));
    assertRefused(() -> checks.unique("key")).hasMessageContaining("has no field key");
    assertRefused(() -> checks.notNull("id, cent")).hasMessageContaining("has no field cent");
    assertRefused(() -> checks.atLeast(-1)).hasMessageContaining("0 or more");
    assertRefused(() -> checks.references(users, On.fields("id", "user")))
        .hasMessageContaining("can never equal");
  }
}

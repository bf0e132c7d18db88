package tap.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These URLs are only parsed. */
class JdbcUrlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "jdbc:postgresql://db/shop?user=a@b&password=SECRET@;x&ssl=true | jdbc:postgresql://db/shop",
        "jdbc:postgresql://ann:SECRET/?@x@db:1/shop?currentSchema=s | jdbc:postgresql://db:1/shop;currentSchema=s",
        "jdbc:sqlserver://db;Password={SECRET;db=SECRET};databaseName=shop | jdbc:sqlserver://db;databaseName=shop",
        "jdbc:oracle:thin:ann/SECRET@//db:1521/shop | jdbc:oracle:thin://db:1521/shop",
        "jdbc:db2://db:5/shop:password=SECRET;user=ann; | jdbc:db2://db:5/shop",
        "jdbc:mysql://(host=db,password=SECRET)/shop | jdbc:mysql://(host=db",
        "jdbc:sqlite:/data/a@b/keys.db | jdbc:sqlite:/data/a@b/keys.db"
      })
  void aPasswordIsNeitherShownNorFingerprinted(String text, String name) {
    JdbcUrl url = JdbcUrl.parse(text);
    assertThat(url.name()).isEqualTo(name);
    assertThat(url + url.redact("bad " + text)).doesNotContain("SECRET");
    assertThat(JdbcUrl.parse(text.replace("SECRET", "other")).options()).isEqualTo(url.options());
  }

  @Test
  void otherOptionsAreFingerprinted() {
    assertThat(JdbcUrl.parse("jdbc:x://db?password=p&user=ann").options())
        .isNotEqualTo(JdbcUrl.parse("jdbc:x://db?password=p&user=bob").options());
  }

  @Test
  void anotherKindOfUrlIsRefusedWithoutBeingShown() {
    assertThatThrownBy(() -> Jdbc.at("postgres://ann:SECRET@db/shop"))
        .hasMessageContaining("starts with jdbc:")
        .hasMessageNotContaining("SECRET");
  }
}

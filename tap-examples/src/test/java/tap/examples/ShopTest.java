package tap.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.RunReport;
import tap.examples.Shop.Country;
import tap.examples.Shop.Step;
import tap.examples.Shop.Visit;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

@ExtendWith(WorkspaceExtension.class)
class ShopTest {
  @BeforeEach
  void copyTheSample(Workspace workspace) throws IOException {
    Path sample = Path.of(System.getProperty("basedir", "."), "sample/shop");
    try (Stream<Path> paths = Files.walk(sample)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        workspace.write(
            "in/" + sample.relativize(file), Files.readAllLines(file).toArray(String[]::new));
      }
    }
  }

  private static RunReport run(Workspace workspace, String day) {
    return workspace.run(new Shop(), "in", "out", "--date", day);
  }

  @Test
  void theSampleGivesItsReportsOnce(Workspace workspace) {
    run(workspace, "2026-03-01");

    assertRows(workspace.rows("out/2026-03-01/countries.csv", Country.class))
        .are(
            new Country("NL", 3, 2, 2, new BigDecimal("38.70"), 9.5),
            new Country("DE", 1, 1, 1, new BigDecimal("5.50"), 5.5));
    assertRows(workspace.rows("out/2026-03-01/steps.csv", Step.class))
        .are(
            new Step("ann", 1, 1, null, new BigDecimal("20.00")),
            new Step("bob", 2, 1, null, new BigDecimal("9.20")),
            new Step("bob", 3, 2, at("10:00"), new BigDecimal("18.70")),
            new Step("cy", 4, 1, null, new BigDecimal("5.50")));
    assertRows(workspace.rows("out/2026-03-01/visits.csv", Visit.class))
        .are(
            new Visit("ann", at("09:00"), at("09:40"), 2, 1),
            new Visit("bob", at("09:55"), at("10:25"), 1, 1),
            new Visit("bob", at("15:20"), at("15:50"), 1, 0));
    assertRun(run(workspace, "2026-03-01")).ranNothing();
  }

  @Test
  void aDayWithAnUnknownCurrencyPublishesNothing(Workspace workspace) {
    workspace.write("in/clicks/2026-03-02.csv", "user,time,page", "ann,2026-03-02T09:00:00Z,/");
    workspace.write(
        "in/orders/2026-03-02.csv",
        "id,user,time,currency,amount,paid",
        "5,ann,2026-03-02T09:10:00Z,CHF,3.00,true");

    assertThatThrownBy(() -> run(workspace, "2026-03-02"))
        .hasMessageContaining("found 1 record of Priced with null in user, eur")
        .hasMessageContaining("id=5");
    assertThat(workspace.path("out/2026-03-02/visits.csv")).doesNotExist();
  }

  private static Instant at(String time) {
    return Instant.parse("2026-03-01T" + time + ":00Z");
  }
}

package shop;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.math.BigDecimal;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import shop.DailySales.Revenue;
import tap.TapException;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

@ExtendWith(WorkspaceExtension.class)
class DailySalesTest {
  private static final String[] ARGS = {"in", "out", "--date", "2026-03-01"};

  @BeforeEach
  void writeOrders(Workspace workspace) {
    workspace.write(
        "in/orders/2026-03-01/web.csv",
        "id,day,customer,eur,paid",
        "1,2026-03-01,ann,20.00,true",
        "2,2026-03-01,ann,5.50,true",
        "3,2026-03-01,ann,99.00,false");
    workspace.write("in/orders/2026-03-01/_DONE");
  }

  @Test
  void onlyPaidOrdersCount(Workspace workspace) {
    workspace.write("in/customers.csv", "customer,country", "ann,NL");

    workspace.run(new DailySales(), ARGS);

    assertRows(workspace.rows("out/revenue/2026-03-01.csv", Revenue.class))
        .are(new Revenue("NL", 2, 1, new BigDecimal("25.50")));
    assertRun(workspace.run(new DailySales(), ARGS)).ranNothing();
  }

  @Test
  void anUnknownCustomerStopsTheDay(Workspace workspace) {
    workspace.write("in/customers.csv", "customer,country", "bob,DE");

    assertThrows(TapException.class, () -> workspace.run(new DailySales(), ARGS));

    assertFalse(Files.exists(workspace.path("out/revenue/2026-03-01.csv")));
  }
}

package tap.examples.manual;

import static tap.relational.Aggregates.count;
import static tap.relational.Aggregates.sumLong;
import static tap.testing.TapAssertions.assertRows;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Pipe;
import tap.relational.Relation;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

/** Runs the sample of docs/spark-and-sql.md. */
@ExtendWith(WorkspaceExtension.class)
class SparkAndSqlPageTest {
  record Order(String user, long cents) {}

  @Test
  void groupBy(Workspace workspace) {
    List<Order> rows = List.of(new Order("ann", 5), new Order("ann", 7), new Order("bob", 0));
    Relation<Order> orders = Relation.of(Pipe.from(Order.class, rows));

    record Spend(String user, long orders, long cents) {}

    Relation<Spend> spend =
        orders
            .filter(o -> o.cents() > 0)
            .groupBy(Order::user)
            .aggregate(Spend.class, count(), sumLong(Order::cents));

    assertRows(workspace.rows(spend)).are(new Spend("ann", 2, 12));
  }
}

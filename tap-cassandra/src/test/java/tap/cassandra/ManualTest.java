package tap.cassandra;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

/** The samples of docs/cassandra.md. */
@ExtendWith(WorkspaceExtension.class)
class ManualTest {
  record Order(String customer, int orderId, long cents) {}

  @Test
  void typedPipesAndQueries(Workspace workspace) {
    String columns =
        "(customer text, order_id int, cents bigint, PRIMARY KEY (customer, order_id))";
    Server.cql(
        "CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
        "CREATE TABLE shop.orders " + columns,
        "CREATE TABLE shop.refunds " + columns,
        "INSERT INTO shop.orders (customer, order_id, cents) VALUES ('ann', 1, 250)",
        "INSERT INTO shop.orders (customer, order_id, cents) VALUES ('ann', 2, -100)");
    String nodes = "127.0.0.1:" + Server.get().port;
    String password = Server.PASSWORD;
    Tap tap = workspace.tap();

    Cassandra cluster = Cassandra.at(nodes).login("ann", password);
    Pipe<Order> orders = cluster.table("shop", "orders").where("cents < ?", 0).pipe(Order.class);
    Pipe<Order> refunds = cluster.table("shop", "refunds").pipe(Order.class);
    new Phase().reads(orders).writes(refunds);
    tap.produces(refunds).run();

    assertThat(Server.select("SELECT * FROM shop.refunds")).containsExactly("ann 2 -100");
  }
}

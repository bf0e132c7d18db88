package tap.examples.manual;

import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.BaseMapper;
import tap.Phase;
import tap.Pipe;
import tap.TapContext;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

/** Runs the samples of the README and of docs/pipelines.md. */
@ExtendWith(WorkspaceExtension.class)
class PipelinesPageTest {
  @Test
  void theFirstProgramSumsByCountry(Workspace workspace) {
    workspace.write("users.csv", "user,country", "ann,NL", "bob,NL", "cy,DE");
    workspace.write("orders/1.csv", "user,cents", "ann,250", "bob,100", "cy,70");
    workspace.run(new Revenue());
    assertRows(workspace.rows("totals.csv", Revenue.Total.class))
        .are(new Revenue.Total("NL", 2, 350), new Revenue.Total("DE", 1, 70));
    assertRun(workspace.run(new Revenue())).ranNothing();

    workspace.write("orders/2.csv", "user,cents", "cy,5");
    workspace.run(new Revenue());
    assertRows(workspace.rows("totals.csv", Revenue.Total.class))
        .are(new Revenue.Total("NL", 2, 350), new Revenue.Total("DE", 2, 75));
  }

  record Order(String user, long ts, long cents) {}

  @Test
  void secondarySort(Workspace workspace) {
    workspace.write("orders/1.csv", "user,ts,cents", "ann,1,10", "bob,2,20", "ann,3,30");
    Pipe<Order> orders = Pipe.of(Order.class).at("orders");
    Pipe<Order> latest = Pipe.of(Order.class).at("latest.tsv");
    new Phase()
        .named("latest order")
        .reads(orders)
        .groupBy("user")
        .sortBy("ts desc")
        .reduce((Iterable<Order> own, TapContext<Order> out) -> out.write(own.iterator().next()))
        .writes(latest);

    assertRows(workspace.rows(latest)).are(new Order("ann", 3, 30), new Order("bob", 2, 20));
  }

  static class Screen extends BaseMapper<Order, Order> {
    private final Pipe<String> blocked;
    private final Pipe<Order> held;
    private final Set<String> blockedUsers = new HashSet<>();

    Screen(Pipe<String> blocked, Pipe<Order> held) {
      this.blocked = blocked;
      this.held = held;
    }

    @Override
    public void setup(TapContext<Order> context) {
      context.read(blocked).forEach(blockedUsers::add);
    }

    @Override
    public void map(Order order, TapContext<Order> context) {
      long limit = Long.parseLong(context.get("limit"));
      if (blockedUsers.contains(order.user()) || order.cents() > limit) {
        context.count("held", 1);
        context.write(held, order);
      } else {
        context.write(order);
      }
    }
  }

  @Test
  void sideInputsAndFurtherOutputs(Workspace workspace) {
    List<Order> all =
        List.of(new Order("ann", 1, 5), new Order("bob", 2, 5), new Order("cy", 3, 501));
    Pipe<Order> orders = Pipe.from(Order.class, all);
    Pipe<String> blocked = Pipe.from(String.class, List.of("bob"));
    Pipe<Order> passed = Pipe.of(Order.class).at("passed");
    Pipe<Order> held = Pipe.of(Order.class).at("held");
    new Phase()
        .reads(orders)
        .dependsOn(blocked)
        .set("limit", 500)
        .map(new Screen(blocked, held))
        .writes(passed, held);

    assertRun(workspace.run(passed)).counted("held", 2);
    assertRows(workspace.rows(passed)).are(all.get(0));
    assertRows(workspace.rows(held)).are(all.get(1), all.get(2));
  }
}

package tap.benchmarks.tpch;

import static tap.benchmarks.tpch.Warehouse.mentions;
import static tap.benchmarks.tpch.Warehouse.within;
import static tap.relational.Aggregates.averageDecimal;
import static tap.relational.Aggregates.count;
import static tap.relational.Aggregates.countIf;
import static tap.relational.Aggregates.sumDecimal;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Set;
import tap.benchmarks.tpch.Warehouse.Customer;
import tap.benchmarks.tpch.Warehouse.LineItem;
import tap.benchmarks.tpch.Warehouse.Order;
import tap.relational.Relation;
import tap.type.Pair;

/** The queries about orders and the customers who place them. */
final class OrderQueries {
  private OrderQueries() {}

  static Relation<?> q4(Warehouse db) {
    record Late(String priority, long orders) {}
    LocalDate quarter = LocalDate.of(1993, 7, 1);
    return db.orders()
        .filter(o -> within(o.oOrderDate(), quarter, 3))
        .semiJoin(db.lineItems().filter(LineItem::isLate), Order::oOrderKey, LineItem::lOrderKey)
        .groupBy(Order::oOrderPriority)
        .aggregate(Late.class, count())
        .sortBy("priority");
  }

  static Relation<?> q12(Warehouse db) {
    record Lines(String mode, long high, long low) {}
    LocalDate year = LocalDate.of(1994, 1, 1);
    return db.lineItems()
        .filter(l -> l.lShipMode().equals("MAIL") || l.lShipMode().equals("SHIP"))
        .filter(
            l ->
                within(l.lReceiptDate(), year, 12)
                    && l.isLate()
                    && l.lShipDate().isBefore(l.lCommitDate()))
        .join(db.orders(), LineItem::lOrderKey, Order::oOrderKey)
        .groupBy(p -> p.first().lShipMode())
        .aggregate(
            Lines.class, countIf(p -> isUrgent(p.second())), countIf(p -> !isUrgent(p.second())))
        .sortBy("mode");
  }

  private static boolean isUrgent(Order order) {
    return order.oOrderPriority().equals("1-URGENT") || order.oOrderPriority().equals("2-HIGH");
  }

  static Relation<?> q13(Warehouse db) {
    record Activity(long customer, long orders) {}
    record Distribution(long orders, long customers) {}
    Relation<Order> orders =
        db.orders().filter(o -> !mentions(o.oComment(), "special", "requests"));
    return db.customers()
        .leftJoin(orders, Customer::cCustKey, Order::oCustKey)
        .groupBy(p -> p.first().cCustKey())
        .aggregate(Activity.class, countIf(p -> p.second() != null))
        .groupBy(Activity::orders)
        .aggregate(Distribution.class, count())
        .sortBy("customers desc, orders desc");
  }

  static Relation<?> q18(Warehouse db) {
    record Size(long order, BigDecimal quantity) {}
    record Large(
        long oCustKey,
        long oOrderKey,
        LocalDate oOrderDate,
        BigDecimal oTotalPrice,
        BigDecimal quantity) {}
    record Report(
        String cName,
        long cCustKey,
        long oOrderKey,
        LocalDate oOrderDate,
        BigDecimal oTotalPrice,
        BigDecimal quantity) {}
    return db.lineItems()
        .groupBy(LineItem::lOrderKey)
        .aggregate(Size.class, sumDecimal(LineItem::lQuantity))
        .filter(size -> size.quantity().compareTo(BigDecimal.valueOf(300)) > 0)
        .join(db.orders(), Size::order, Order::oOrderKey, Large.class)
        .join(db.customers(), Large::oCustKey, Customer::cCustKey, Report.class)
        .firstN(100, "oTotalPrice desc, oOrderDate");
  }

  static Relation<?> q22(Warehouse db) {
    record Prospects(String code, long customers, BigDecimal balance) {}
    Set<String> codes = Set.of("13", "31", "23", "29", "30", "18", "17");
    Relation<Customer> local = db.customers().filter(c -> codes.contains(countryCode(c)));
    Relation<BigDecimal> average =
        local.filter(c -> c.cAcctBal().signum() > 0).aggregate(averageDecimal(Customer::cAcctBal));
    return local
        .crossJoin(average)
        .filter(p -> p.first().cAcctBal().compareTo(p.second()) > 0)
        .map(Customer.class, Pair::first)
        .antiJoin(db.orders(), Customer::cCustKey, Order::oCustKey)
        .groupBy(OrderQueries::countryCode)
        .aggregate(Prospects.class, count(), sumDecimal(Customer::cAcctBal))
        .sortBy("code");
  }

  private static String countryCode(Customer customer) {
    return customer.cPhone().substring(0, 2);
  }
}

package tap.benchmarks.tpch;

import static java.math.MathContext.DECIMAL64;
import static tap.benchmarks.tpch.Warehouse.between;
import static tap.benchmarks.tpch.Warehouse.within;
import static tap.relational.Aggregates.averageDecimal;
import static tap.relational.Aggregates.both;
import static tap.relational.Aggregates.count;
import static tap.relational.Aggregates.filtering;
import static tap.relational.Aggregates.sumDecimal;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import tap.benchmarks.tpch.Warehouse.Customer;
import tap.benchmarks.tpch.Warehouse.LineItem;
import tap.benchmarks.tpch.Warehouse.Nation;
import tap.benchmarks.tpch.Warehouse.Order;
import tap.benchmarks.tpch.Warehouse.Part;
import tap.benchmarks.tpch.Warehouse.PartSupp;
import tap.benchmarks.tpch.Warehouse.Supplier;
import tap.relational.On;
import tap.relational.Relation;

/** The queries that add up revenue. */
final class SalesQueries {
  private SalesQueries() {}

  record Total(BigDecimal value) {}

  record NationalSupplier(long sSuppKey, long sNationKey, String nName) {}

  private static Relation<NationalSupplier> suppliersIn(Warehouse db, Relation<Nation> nations) {
    return db.suppliers()
        .join(nations, Supplier::sNationKey, Nation::nNationKey, NationalSupplier.class);
  }

  static Relation<?> q1(Warehouse db) {
    record Summary(
        String flag,
        String status,
        BigDecimal quantity,
        BigDecimal basePrice,
        BigDecimal discountedPrice,
        BigDecimal charge,
        BigDecimal averageQuantity,
        BigDecimal averagePrice,
        BigDecimal averageDiscount,
        long count) {}
    LocalDate last = LocalDate.of(1998, 12, 1).minusDays(90);
    return db.lineItems()
        .filter(l -> !l.lShipDate().isAfter(last))
        .groupBy(LineItem::lReturnFlag, LineItem::lLineStatus)
        .aggregate(
            Summary.class,
            sumDecimal(LineItem::lQuantity),
            sumDecimal(LineItem::lExtendedPrice),
            sumDecimal(LineItem::revenue),
            sumDecimal(l -> l.revenue().multiply(BigDecimal.ONE.add(l.lTax()))),
            averageDecimal(LineItem::lQuantity),
            averageDecimal(LineItem::lExtendedPrice),
            averageDecimal(LineItem::lDiscount),
            count())
        .sortBy("flag, status");
  }

  static Relation<?> q3(Warehouse db) {
    record Unshipped(long order, LocalDate day, int priority, BigDecimal revenue) {}
    record Ranked(long order, BigDecimal revenue, LocalDate day, int priority) {}
    LocalDate day = LocalDate.of(1995, 3, 15);
    Relation<Customer> builders = db.customers().filter(c -> c.cMktSegment().equals("BUILDING"));
    Relation<Order> orders =
        db.orders()
            .filter(o -> o.oOrderDate().isBefore(day))
            .semiJoin(builders, Order::oCustKey, Customer::cCustKey);
    return db.lineItems()
        .filter(l -> l.lShipDate().isAfter(day))
        .join(orders, LineItem::lOrderKey, Order::oOrderKey)
        .groupBy(
            p -> p.second().oOrderKey(),
            p -> p.second().oOrderDate(),
            p -> p.second().oShipPriority())
        .aggregate(Unshipped.class, sumDecimal(p -> p.first().revenue()))
        .firstN(10, "revenue desc, day")
        .project(Ranked.class);
  }

  static Relation<?> q5(Warehouse db) {
    record Placed(long oOrderKey, long cNationKey) {}
    record Sold(long supplier, long nation, BigDecimal revenue) {}
    record Volume(String nation, BigDecimal revenue) {}
    LocalDate year = LocalDate.of(1994, 1, 1);
    Relation<Nation> asia = db.nationsOf("ASIA");
    Relation<Customer> customers =
        db.customers().semiJoin(asia, Customer::cNationKey, Nation::nNationKey);
    Relation<Placed> orders =
        db.orders()
            .filter(o -> within(o.oOrderDate(), year, 12))
            .join(customers, Order::oCustKey, Customer::cCustKey, Placed.class);
    return db.lineItems()
        .join(
            orders,
            LineItem::lOrderKey,
            Placed::oOrderKey,
            Sold.class,
            (l, o) -> new Sold(l.lSuppKey(), o.cNationKey(), l.revenue()))
        .join(suppliersIn(db, asia), On.fields("supplier, nation", "sSuppKey, sNationKey"))
        .groupBy(p -> p.second().nName())
        .aggregate(Volume.class, sumDecimal(p -> p.first().revenue()))
        .sortBy("revenue desc");
  }

  static Relation<?> q6(Warehouse db) {
    LocalDate year = LocalDate.of(1994, 1, 1);
    BigDecimal least = new BigDecimal("0.05");
    BigDecimal greatest = new BigDecimal("0.07");
    return db.lineItems()
        .filter(
            l ->
                within(l.lShipDate(), year, 12)
                    && between(l.lDiscount(), least, greatest)
                    && l.lQuantity().compareTo(BigDecimal.valueOf(24)) < 0)
        .aggregate(Total.class, sumDecimal(l -> l.lExtendedPrice().multiply(l.lDiscount())));
  }

  static Relation<?> q7(Warehouse db) {
    record Buyer(long cCustKey, String nName) {}
    record Placed(long oOrderKey, String nName) {}
    record Shipment(String from, String to, int year, BigDecimal revenue) {}
    Relation<Nation> nations =
        db.nations().filter(n -> n.nName().equals("FRANCE") || n.nName().equals("GERMANY"));
    Relation<Buyer> buyers =
        db.customers().join(nations, Customer::cNationKey, Nation::nNationKey, Buyer.class);
    Relation<Placed> orders =
        db.orders().join(buyers, Order::oCustKey, Buyer::cCustKey, Placed.class);
    LocalDate first = LocalDate.of(1995, 1, 1);
    return db.lineItems()
        .filter(l -> within(l.lShipDate(), first, 24))
        .join(suppliersIn(db, nations), LineItem::lSuppKey, NationalSupplier::sSuppKey)
        .join(
            orders,
            p -> p.first().lOrderKey(),
            Placed::oOrderKey,
            Shipment.class,
            (p, o) ->
                new Shipment(
                    p.second().nName(),
                    o.nName(),
                    p.first().lShipDate().getYear(),
                    p.first().revenue()))
        .filter(s -> !s.from().equals(s.to()))
        .groupBy("from, to, year")
        .aggregate(Shipment.class, sumDecimal(Shipment::revenue))
        .sortBy("from, to, year");
  }

  static Relation<?> q8(Warehouse db) {
    record Sold(long supplier, int year, BigDecimal revenue) {}
    record Sale(int year, String nation, BigDecimal revenue) {}
    record Share(int year, BigDecimal share) {}
    LocalDate first = LocalDate.of(1995, 1, 1);
    Relation<Part> steel = db.parts().filter(p -> p.pType().equals("ECONOMY ANODIZED STEEL"));
    Relation<Customer> customers =
        db.customers().semiJoin(db.nationsOf("AMERICA"), Customer::cNationKey, Nation::nNationKey);
    Relation<Order> orders =
        db.orders()
            .filter(o -> within(o.oOrderDate(), first, 24))
            .semiJoin(customers, Order::oCustKey, Customer::cCustKey);
    return db.lineItems()
        .semiJoin(steel, LineItem::lPartKey, Part::pPartKey)
        .join(
            orders,
            LineItem::lOrderKey,
            Order::oOrderKey,
            Sold.class,
            (l, o) -> new Sold(l.lSuppKey(), o.oOrderDate().getYear(), l.revenue()))
        .join(
            suppliersIn(db, db.nations()),
            Sold::supplier,
            NationalSupplier::sSuppKey,
            Sale.class,
            (l, s) -> new Sale(l.year(), s.nName(), l.revenue()))
        .groupBy(Sale::year)
        .aggregate(
            both(
                filtering(s -> s.nation().equals("BRAZIL"), sumDecimal(Sale::revenue)),
                sumDecimal(Sale::revenue)),
            Share.class,
            (year, sums) -> new Share(year, sums.first().divide(sums.second(), DECIMAL64)))
        .sortBy("year");
  }

  static Relation<?> q9(Warehouse db) {
    record Offer(long psPartKey, long psSuppKey, BigDecimal psSupplyCost, String nName) {}
    record Margin(long order, String nation, BigDecimal amount) {}
    record Profit(String nation, int year, BigDecimal amount) {}
    Relation<Offer> offers =
        db.partSupps()
            .semiJoin(
                db.parts().filter(p -> p.pName().contains("green")),
                PartSupp::psPartKey,
                Part::pPartKey)
            .join(
                suppliersIn(db, db.nations()),
                PartSupp::psSuppKey,
                NationalSupplier::sSuppKey,
                Offer.class);
    return db.lineItems()
        .join(
            offers,
            On.keys(LineItem::lPartKey, Offer::psPartKey).and(LineItem::lSuppKey, Offer::psSuppKey),
            Margin.class,
            (l, o) ->
                new Margin(
                    l.lOrderKey(),
                    o.nName(),
                    l.revenue().subtract(o.psSupplyCost().multiply(l.lQuantity()))))
        .join(db.orders(), Margin::order, Order::oOrderKey)
        .groupBy(p -> p.first().nation(), p -> p.second().oOrderDate().getYear())
        .aggregate(Profit.class, sumDecimal(p -> p.first().amount()))
        .sortBy("nation, year desc");
  }

  static Relation<?> q10(Warehouse db) {
    record Lost(long customer, BigDecimal revenue) {}
    record Returner(
        long cCustKey,
        String cName,
        BigDecimal revenue,
        BigDecimal cAcctBal,
        long cNationKey,
        String cAddress,
        String cPhone,
        String cComment) {}
    record Report(
        long cCustKey,
        String cName,
        BigDecimal revenue,
        BigDecimal cAcctBal,
        String nName,
        String cAddress,
        String cPhone,
        String cComment) {}
    LocalDate quarter = LocalDate.of(1993, 10, 1);
    return db.lineItems()
        .filter(l -> l.lReturnFlag().equals("R"))
        .join(
            db.orders().filter(o -> within(o.oOrderDate(), quarter, 3)),
            LineItem::lOrderKey,
            Order::oOrderKey)
        .groupBy(p -> p.second().oCustKey())
        .aggregate(Lost.class, sumDecimal(p -> p.first().revenue()))
        .join(db.customers(), Lost::customer, Customer::cCustKey, Returner.class)
        .join(db.nations(), Returner::cNationKey, Nation::nNationKey, Report.class)
        .firstN(20, "revenue desc");
  }

  static Relation<?> q14(Warehouse db) {
    record Sale(boolean promoted, BigDecimal revenue) {}
    record Sums(BigDecimal promoted, BigDecimal all) {}
    LocalDate month = LocalDate.of(1995, 9, 1);
    return db.lineItems()
        .filter(l -> within(l.lShipDate(), month, 1))
        .join(
            db.parts(),
            LineItem::lPartKey,
            Part::pPartKey,
            Sale.class,
            (l, p) -> new Sale(p.pType().startsWith("PROMO"), l.revenue()))
        .aggregate(
            Sums.class,
            filtering(Sale::promoted, sumDecimal(Sale::revenue)),
            sumDecimal(Sale::revenue))
        .map(
            Total.class, s -> new Total(s.promoted().movePointRight(2).divide(s.all(), DECIMAL64)));
  }

  static Relation<?> q17(Warehouse db) {
    record Usual(long part, BigDecimal quantity) {}
    record Small(long count, BigDecimal price) {}
    Relation<Part> boxes =
        db.parts().filter(p -> p.pBrand().equals("Brand#23") && p.pContainer().equals("MED BOX"));
    Relation<LineItem> lines = db.lineItems().semiJoin(boxes, LineItem::lPartKey, Part::pPartKey);
    Relation<Usual> usual =
        lines
            .groupBy(LineItem::lPartKey)
            .aggregate(Usual.class, averageDecimal(LineItem::lQuantity));
    return lines
        .semiJoin(
            usual,
            On.keys(LineItem::lPartKey, Usual::part),
            (l, u) -> l.lQuantity().multiply(BigDecimal.valueOf(5)).compareTo(u.quantity()) < 0)
        .aggregate(Small.class, count(), sumDecimal(LineItem::lExtendedPrice))
        .filter(small -> small.count() > 0)
        .map(
            Total.class,
            small -> new Total(small.price().divide(BigDecimal.valueOf(7), DECIMAL64)));
  }

  static Relation<?> q19(Warehouse db) {
    record Offer(long part, BigDecimal least) {}
    Relation<Offer> offers =
        db.parts()
            .map(Offer.class, p -> new Offer(p.pPartKey(), BigDecimal.valueOf(leastQuantity(p))))
            .filter(offer -> offer.least().signum() > 0);
    return db.lineItems()
        .filter(l -> l.lShipMode().equals("AIR") || l.lShipMode().equals("AIR REG"))
        .filter(l -> l.lShipInstruct().equals("DELIVER IN PERSON"))
        .semiJoin(
            offers,
            On.keys(LineItem::lPartKey, Offer::part),
            (l, o) -> between(l.lQuantity(), o.least(), o.least().add(BigDecimal.TEN)))
        .aggregate(Total.class, sumDecimal(LineItem::revenue));
  }

  /** The least quantity at which query 19 counts a part; 0 if it never does. */
  private static int leastQuantity(Part part) {
    return switch (part.pBrand()) {
      case "Brand#12" -> fits(part, 5, "SM CASE", "SM BOX", "SM PACK", "SM PKG") ? 1 : 0;
      case "Brand#23" -> fits(part, 10, "MED BAG", "MED BOX", "MED PKG", "MED PACK") ? 10 : 0;
      case "Brand#34" -> fits(part, 15, "LG CASE", "LG BOX", "LG PACK", "LG PKG") ? 20 : 0;
      default -> 0;
    };
  }

  private static boolean fits(Part part, int size, String... containers) {
    return part.pSize() >= 1
        && part.pSize() <= size
        && List.of(containers).contains(part.pContainer());
  }
}

package tap.benchmarks.tpch;

import static tap.benchmarks.tpch.Warehouse.mentions;
import static tap.benchmarks.tpch.Warehouse.within;
import static tap.relational.Aggregates.count;
import static tap.relational.Aggregates.countDistinct;
import static tap.relational.Aggregates.max;
import static tap.relational.Aggregates.min;
import static tap.relational.Aggregates.sumDecimal;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Set;
import tap.benchmarks.tpch.Warehouse.LineItem;
import tap.benchmarks.tpch.Warehouse.Nation;
import tap.benchmarks.tpch.Warehouse.Order;
import tap.benchmarks.tpch.Warehouse.Part;
import tap.benchmarks.tpch.Warehouse.PartSupp;
import tap.benchmarks.tpch.Warehouse.Supplier;
import tap.relational.On;
import tap.relational.Relation;
import tap.type.Pair;

/** The queries about suppliers and their stock. */
final class SupplyQueries {
  private SupplyQueries() {}

  static Relation<?> q2(Warehouse db) {
    record Stocked(long pPartKey, String pMfgr, long psSuppKey, BigDecimal psSupplyCost) {}
    record Seller(
        long sSuppKey,
        BigDecimal sAcctBal,
        String sName,
        String nName,
        String sAddress,
        String sPhone,
        String sComment) {}
    record Offer(
        BigDecimal sAcctBal,
        String sName,
        String nName,
        long pPartKey,
        String pMfgr,
        String sAddress,
        String sPhone,
        String sComment,
        BigDecimal psSupplyCost) {}
    record Cheapest(long pPartKey, BigDecimal psSupplyCost) {}
    Relation<Part> brass = db.parts().filter(p -> p.pSize() == 15 && p.pType().endsWith("BRASS"));
    Relation<Seller> sellers =
        db.suppliers()
            .join(db.nationsOf("EUROPE"), Supplier::sNationKey, Nation::nNationKey, Seller.class);
    Relation<Offer> offers =
        db.partSupps()
            .join(brass, PartSupp::psPartKey, Part::pPartKey, Stocked.class)
            .join(sellers, Stocked::psSuppKey, Seller::sSuppKey, Offer.class);
    Relation<Cheapest> cheapest =
        offers.groupBy(Offer::pPartKey).aggregate(Cheapest.class, min(Offer::psSupplyCost));
    return offers
        .semiJoin(cheapest, On.fields("pPartKey, psSupplyCost"))
        .firstN(100, "sAcctBal desc, nName, sName, pPartKey")
        .project("sAcctBal, sName, nName, pPartKey, pMfgr, sAddress, sPhone, sComment");
  }

  static Relation<?> q11(Warehouse db) {
    record Stock(long part, BigDecimal value) {}
    Relation<Stock> stock =
        db.partSupps()
            .semiJoin(db.suppliersOf("GERMANY"), PartSupp::psSuppKey, Supplier::sSuppKey)
            .groupBy(PartSupp::psPartKey)
            .aggregate(
                Stock.class,
                sumDecimal(s -> s.psSupplyCost().multiply(BigDecimal.valueOf(s.psAvailQty()))));
    return stock
        .crossJoin(stock.aggregate(sumDecimal(Stock::value)))
        .filter(p -> p.first().value().compareTo(p.second().movePointLeft(4)) > 0)
        .map(Stock.class, Pair::first)
        .sortBy("value desc");
  }

  static Relation<?> q15(Warehouse db) {
    record Revenue(long supplier, BigDecimal total) {}
    record Best(long sSuppKey, String sName, String sAddress, String sPhone, BigDecimal total) {}
    LocalDate quarter = LocalDate.of(1996, 1, 1);
    Relation<Revenue> revenue =
        db.lineItems()
            .filter(l -> within(l.lShipDate(), quarter, 3))
            .groupBy(LineItem::lSuppKey)
            .aggregate(Revenue.class, sumDecimal(LineItem::revenue));
    return revenue
        .semiJoin(revenue.aggregate(max(Revenue::total)), Revenue::total, most -> most)
        .join(db.suppliers(), Revenue::supplier, Supplier::sSuppKey, Best.class)
        .sortBy("sSuppKey");
  }

  static Relation<?> q16(Warehouse db) {
    record Offer(String pBrand, String pType, int pSize, long psSuppKey) {}
    record Choice(String brand, String type, int size, long suppliers) {}
    Set<Integer> sizes = Set.of(49, 14, 23, 45, 19, 3, 36, 9);
    Relation<Part> parts =
        db.parts()
            .filter(
                p ->
                    sizes.contains(p.pSize())
                        && !p.pBrand().equals("Brand#45")
                        && !p.pType().startsWith("MEDIUM POLISHED"));
    Relation<Supplier> blamed =
        db.suppliers().filter(s -> mentions(s.sComment(), "Customer", "Complaints"));
    return db.partSupps()
        .join(parts, PartSupp::psPartKey, Part::pPartKey, Offer.class)
        .antiJoin(blamed, Offer::psSuppKey, Supplier::sSuppKey)
        .groupBy("pBrand, pType, pSize")
        .aggregate(Choice.class, countDistinct(Offer::psSuppKey))
        .sortBy("suppliers desc, brand, type, size");
  }

  static Relation<?> q20(Warehouse db) {
    record Shipped(long part, long supplier, BigDecimal quantity) {}
    LocalDate year = LocalDate.of(1994, 1, 1);
    Relation<Part> forest = db.parts().filter(p -> p.pName().startsWith("forest"));
    Relation<Shipped> shipped =
        db.lineItems()
            .filter(l -> within(l.lShipDate(), year, 12))
            .semiJoin(forest, LineItem::lPartKey, Part::pPartKey)
            .groupBy(LineItem::lPartKey, LineItem::lSuppKey)
            .aggregate(Shipped.class, sumDecimal(LineItem::lQuantity));
    Relation<PartSupp> excess =
        db.partSupps()
            .semiJoin(
                shipped,
                On.keys(PartSupp::psPartKey, Shipped::part)
                    .and(PartSupp::psSuppKey, Shipped::supplier),
                (stock, s) ->
                    BigDecimal.valueOf(2L * stock.psAvailQty()).compareTo(s.quantity()) > 0);
    return db.suppliersOf("CANADA")
        .semiJoin(excess, Supplier::sSuppKey, PartSupp::psSuppKey)
        .project("sName, sAddress")
        .sortBy("sName");
  }

  static Relation<?> q21(Warehouse db) {
    record Delay(long lOrderKey, long lSuppKey, String sName) {}
    record Waiting(String supplier, long orders) {}
    On<Delay, LineItem> sameOrder = On.keys(Delay::lOrderKey, LineItem::lOrderKey);
    Relation<LineItem> late = db.lineItems().filter(LineItem::isLate);
    return late.join(
            db.suppliersOf("SAUDI ARABIA"), LineItem::lSuppKey, Supplier::sSuppKey, Delay.class)
        .semiJoin(
            db.orders().filter(o -> o.oOrderStatus().equals("F")),
            Delay::lOrderKey,
            Order::oOrderKey)
        .antiJoin(late, sameOrder, (own, other) -> other.lSuppKey() != own.lSuppKey())
        .semiJoin(db.lineItems(), sameOrder, (own, other) -> other.lSuppKey() != own.lSuppKey())
        .groupBy(Delay::sName)
        .aggregate(Waiting.class, count())
        .firstN(100, "orders desc, supplier");
  }
}

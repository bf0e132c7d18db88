package tap.benchmarks.tpch;

import java.math.BigDecimal;
import java.time.LocalDate;
import tap.Pipe;
import tap.relational.Relation;

/** The tables of TPC-H, each a Parquet file in one folder and a record with all its columns. */
record Warehouse(String folder) {
  record Region(long rRegionKey, String rName, String rComment) {}

  record Nation(long nNationKey, String nName, long nRegionKey, String nComment) {}

  record Supplier(
      long sSuppKey,
      String sName,
      String sAddress,
      long sNationKey,
      String sPhone,
      BigDecimal sAcctBal,
      String sComment) {}

  record Customer(
      long cCustKey,
      String cName,
      String cAddress,
      long cNationKey,
      String cPhone,
      BigDecimal cAcctBal,
      String cMktSegment,
      String cComment) {}

  record Part(
      long pPartKey,
      String pName,
      String pMfgr,
      String pBrand,
      String pType,
      int pSize,
      String pContainer,
      BigDecimal pRetailPrice,
      String pComment) {}

  record PartSupp(
      long psPartKey, long psSuppKey, int psAvailQty, BigDecimal psSupplyCost, String psComment) {}

  record Order(
      long oOrderKey,
      long oCustKey,
      String oOrderStatus,
      BigDecimal oTotalPrice,
      LocalDate oOrderDate,
      String oOrderPriority,
      String oClerk,
      int oShipPriority,
      String oComment) {}

  record LineItem(
      long lOrderKey,
      long lPartKey,
      long lSuppKey,
      int lLineNumber,
      BigDecimal lQuantity,
      BigDecimal lExtendedPrice,
      BigDecimal lDiscount,
      BigDecimal lTax,
      String lReturnFlag,
      String lLineStatus,
      LocalDate lShipDate,
      LocalDate lCommitDate,
      LocalDate lReceiptDate,
      String lShipInstruct,
      String lShipMode,
      String lComment) {

    BigDecimal revenue() {
      return lExtendedPrice.multiply(BigDecimal.ONE.subtract(lDiscount));
    }

    boolean isLate() {
      return lReceiptDate.isAfter(lCommitDate);
    }
  }

  Relation<Nation> nations() {
    return table(Nation.class, "nation");
  }

  Relation<Nation> nationsOf(String region) {
    Relation<Region> regions = table(Region.class, "region").filter(r -> r.rName().equals(region));
    return nations().semiJoin(regions, Nation::nRegionKey, Region::rRegionKey);
  }

  Relation<Supplier> suppliers() {
    return table(Supplier.class, "supplier");
  }

  Relation<Supplier> suppliersOf(String nation) {
    Relation<Nation> named = nations().filter(n -> n.nName().equals(nation));
    return suppliers().semiJoin(named, Supplier::sNationKey, Nation::nNationKey);
  }

  Relation<Customer> customers() {
    return table(Customer.class, "customer");
  }

  Relation<Part> parts() {
    return table(Part.class, "part");
  }

  Relation<PartSupp> partSupps() {
    return table(PartSupp.class, "partsupp");
  }

  Relation<Order> orders() {
    return table(Order.class, "orders");
  }

  Relation<LineItem> lineItems() {
    return table(LineItem.class, "lineitem");
  }

  private <T> Relation<T> table(Class<T> type, String name) {
    return Relation.of(Pipe.of(type).at(folder + "/" + name + ".parquet"));
  }

  /** Whether a day is in so many months from {@code first} on. */
  static boolean within(LocalDate day, LocalDate first, int months) {
    return !day.isBefore(first) && day.isBefore(first.plusMonths(months));
  }

  static boolean between(BigDecimal value, BigDecimal least, BigDecimal greatest) {
    return value.compareTo(least) >= 0 && value.compareTo(greatest) <= 0;
  }

  /** As SQL's {@code LIKE '%first%second%'}. */
  static boolean mentions(String text, String first, String second) {
    int at = text.indexOf(first);
    return at >= 0 && text.indexOf(second, at + first.length()) >= 0;
  }
}

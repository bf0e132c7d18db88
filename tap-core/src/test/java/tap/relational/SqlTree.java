package tap.relational;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import tap.Pipe;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.Pair;
import tap.type.Row;

/** A random tree of operators over one record type, both as relations and as tables in H2. */
final class SqlTree implements AutoCloseable {
  record Item(Integer a, Long b, String s) {}

  /** A step on one or two inputs, which its SQL calls {@code $L} and {@code $R}. */
  private record Operator(String sql, BinaryOperator<Relation<Item>> step) {}

  private record Node(int left, int right, Operator operator, List<Item> values) {}

  private static final String[] STRINGS = {null, "", "a", "A", "é", "\uFFFD", "😀", "a\0b"};
  private static final String PAIR = "SELECT COALESCE(l.a, r.a) a, r.b b, l.s s FROM ";
  private static final String ORDER =
      "STRINGTOUTF8(s) DESC NULLS LAST, a NULLS FIRST, b NULLS FIRST";
  private static final String COPIES =
      "SELECT a, b, s, ROW_NUMBER() OVER (PARTITION BY a, b, s) n FROM ";
  private static final List<Operator> ALL = operators();
  static final int OPERATORS = ALL.size();

  private final Random random;
  private final Connection database = DriverManager.getConnection("jdbc:h2:mem:");
  private final List<Node> nodes = new ArrayList<>();
  private final StringBuilder script = new StringBuilder();

  /** Successive seeds end with each operator in turn. */
  SqlTree(int seed) throws SQLException {
    random = new Random(seed * 7919L);
    addInput(10 + random.nextInt(30));
    addInput(10 + random.nextInt(30));
    addInput(random.nextInt(3) * 2);
    while (nodes.size() < 6) {
      addStep(ALL.get(random.nextInt(OPERATORS)), 150);
    }
    addStep(ALL.get(seed % OPERATORS), Integer.MAX_VALUE);
  }

  List<Item> expected() throws SQLException {
    return select("SELECT a, b, s FROM t" + (nodes.size() - 1));
  }

  Relation<Item> relation(Rewrites rewrites) {
    List<Relation<Item>> made = new ArrayList<>();
    for (Node node : nodes) {
      made.add(
          node.values() != null
              ? Relation.of(Pipe.from(Item.class, node.values()), rewrites)
              : node.operator().step().apply(made.get(node.left()), made.get(node.right())));
    }
    return made.get(made.size() - 1);
  }

  private void addInput(int size) throws SQLException {
    String table = "t" + nodes.size();
    execute("CREATE TABLE " + table + " (a INT, b BIGINT, s VARCHAR)");
    List<Item> items = new ArrayList<>();
    try (PreparedStatement insert =
        database.prepareStatement("INSERT INTO " + table + " VALUES (?, ?, ?)")) {
      while (items.size() < size) {
        Integer b = skewed();
        Item item = new Item(skewed(), b == null ? null : (long) b, STRINGS[random.nextInt(8)]);
        item = !items.isEmpty() && random.nextInt(4) == 0 ? items.get(0) : item;
        items.add(item);
        insert.setObject(1, item.a());
        insert.setObject(2, item.b());
        insert.setObject(3, item.s());
        insert.execute();
      }
    }
    nodes.add(new Node(0, 0, null, items));
  }

  private Integer skewed() {
    int draw = random.nextInt(10);
    return draw < 2 ? null : Integer.valueOf(draw < 5 ? 1 : random.nextInt(7) - 2);
  }

  /** Tries a step on the newest node and any other, in either order. */
  private void addStep(Operator operator, int maxRows) throws SQLException {
    int newest = nodes.size() == 3 ? 0 : nodes.size() - 1;
    int other = random.nextInt(nodes.size());
    boolean swap = operator.sql().contains("$R") && random.nextBoolean();
    Node node = new Node(swap ? other : newest, swap ? newest : other, operator, null);
    String sql = operator.sql().replace("$L", "t" + node.left()).replace("$R", "t" + node.right());
    String query = "SELECT CAST(a AS INT) a, CAST(b AS BIGINT) b, s FROM (" + sql + ")";
    int size = select(query).size();
    if (size <= maxRows && (size > 2 || maxRows == Integer.MAX_VALUE || random.nextInt(6) == 0)) {
      execute("CREATE TABLE t" + nodes.size() + " AS " + query);
      nodes.add(node);
    }
  }

  private static List<Operator> operators() {
    List<Operator> all = new ArrayList<>();
    addSingles(all);
    addJoins(all);
    addSets(all);
    addWindows(all);
    addTypedForms(all);
    return all;
  }

  private static void addSingles(List<Operator> all) {
    add(all, "SELECT * FROM $L WHERE a > 0", (l, r) -> l.filter(i -> i.a() != null && i.a() > 0));
    add(
        all,
        "SELECT * FROM $L UNION ALL SELECT NULL, b + 1, s FROM $L WHERE b IS NOT NULL",
        (l, r) ->
            l.flatMap(
                Item.class,
                i -> i.b() == null ? List.of(i) : List.of(i, new Item(null, i.b() + 1, i.s()))));
    add(
        all,
        "SELECT COUNT(*) a, COALESCE(SUM(b), 0) b, s FROM $L GROUP BY s",
        (l, r) ->
            l.groupBy(Item::s)
                .aggregate(
                    Aggregates.both(Aggregates.count(), Aggregates.sumLong(Item::b)),
                    Item.class,
                    (s, v) -> new Item(v.first().intValue(), v.second(), s)));
    add(
        all,
        "SELECT MIN(a) a, COUNT(DISTINCT b) b, UTF8TOSTRING(MAX(STRINGTOUTF8(s))) s FROM $L",
        (l, r) ->
            l.aggregate(
                    Aggregates.<Item>all(
                        Aggregates.min("a"), Aggregates.countDistinct("b"), Aggregates.max("s")))
                .map(
                    Item.class,
                    v -> new Item((Integer) v.get(0), (Long) v.get(1), (String) v.get(2))));
    add(
        all,
        "SELECT a, COUNT(DISTINCT b) b, s FROM $L GROUP BY a, s",
        (l, r) ->
            l.groupBy("a, s")
                .aggregate(
                    Aggregates.countDistinct(Item::b),
                    Item.class,
                    (k, n) -> new Item((Integer) ((Row) k).get(0), n, (String) ((Row) k).get(1))));
    add(all, "SELECT * FROM $L ORDER BY " + ORDER + " LIMIT 7", (l, r) -> l.firstN(7, order()));
    add(
        all,
        "SELECT * FROM $L ORDER BY " + ORDER + " LIMIT 9",
        (l, r) -> l.sortBy(order()).take(9));
    add(
        all,
        "SELECT a, ROW_NUMBER() OVER (ORDER BY " + ORDER + ") - 1 b, s FROM $L",
        (l, r) -> l.sortBy(order()).numbered(Item.class, (n, i) -> new Item(i.a(), n, i.s())));
    add(
        all,
        "SELECT * FROM $L QUALIFY ROW_NUMBER() OVER (PARTITION BY a ORDER BY " + ORDER + ") <= 2",
        (l, r) -> l.groupBy(Item::a).firstN(2, order()));
  }

  private static void addJoins(List<Operator> all) {
    PairFunction<Item, Item, Item> pair =
        (l, r) ->
            new Item(
                l != null && l.a() != null ? l.a() : r == null ? null : r.a(),
                r == null ? null : r.b(),
                l == null ? null : l.s());
    On<Item, Item> intWithLong = On.keys(Item::a, Item::b);
    On<Item, Item> composite = On.fields("a, s", "b, s");
    On<Item, Item> pairs = On.keys(i -> Pair.of(i.a(), i.s()), i -> Pair.of(i.b(), i.s()));
    String both = "l.a = r.b AND l.s = r.s";
    String sameOrNull = "l.a IS NOT DISTINCT FROM r.b AND l.s IS NOT DISTINCT FROM r.s";
    Map<String, On<Item, Item>> keys = new TreeMap<>();
    keys.put("l.a = r.b", intWithLong);
    keys.put(both, composite);
    keys.put("(" + both + ")", pairs);
    keys.put(sameOrNull, composite.matchingNulls());
    keys.forEach(
        (sql, on) -> {
          String exists = " EXISTS (SELECT 1 FROM $R r WHERE " + sql + ")";
          String left = PAIR + "$L l LEFT JOIN $R r ON " + sql;
          String onlyRight =
              "SELECT a, b, NULL FROM $R r WHERE NOT" + exists.replace("$R r", "$L l");
          add(all, PAIR + "$L l JOIN $R r ON " + sql, (l, r) -> l.join(r, on, Item.class, pair));
          add(all, left, (l, r) -> l.leftJoin(r, on, Item.class, pair));
          add(all, left.replace("LEFT", "RIGHT"), (l, r) -> l.rightJoin(r, on, Item.class, pair));
          add(all, left + " UNION ALL " + onlyRight, (l, r) -> l.fullJoin(r, on, Item.class, pair));
          add(all, "SELECT * FROM $L l WHERE" + exists, (l, r) -> l.semiJoin(r, on));
          add(all, "SELECT * FROM $L l WHERE NOT" + exists, (l, r) -> l.antiJoin(r, on));
        });
    add(all, PAIR + "$L l CROSS JOIN $R r", (l, r) -> l.crossJoin(r, Item.class, pair));
    add(
        all,
        "SELECT SUM(x) a, SUM(y) b, s FROM (SELECT 1 x, 0 y, s FROM $L UNION ALL SELECT 0, 1, s"
            + " FROM $R) GROUP BY s, CASEWHEN(s IS NULL, x, 0)",
        (l, r) ->
            l.groupBy(Item::s)
                .cogroup(r.groupBy(Item::s))
                .mapGroups(
                    Item.class,
                    (g, out) -> out.write(new Item((int) g.size(0), g.size(1), g.key()))));
  }

  private static void addSets(List<Operator> all) {
    add(all, "SELECT DISTINCT * FROM $L", (l, r) -> l.distinct());
    add(all, "TABLE $L UNION TABLE $R", (l, r) -> l.union(r));
    add(all, "TABLE $L UNION ALL TABLE $R", (l, r) -> l.unionAll(r));
    add(all, "TABLE $L INTERSECT TABLE $R", Relation::intersection);
    add(all, "TABLE $L EXCEPT TABLE $R", Relation::difference);
    add(all, COPIES + "$L INTERSECT " + COPIES + "$R", Relation::intersectionAll);
    add(all, COPIES + "$L EXCEPT " + COPIES + "$R", Relation::differenceAll);
  }

  /** A record's {@code a} and {@code s}, and the values of two window functions. */
  record Framed(Integer a, String s, Object first, Object second) {
    Item item() {
      if (first instanceof Number x && second instanceof Number y) {
        return new Item(a, Math.round(2 * x.doubleValue()) + 200 * y.longValue(), s);
      }
      return new Item(a, null, s);
    }
  }

  private static void addWindows(List<Operator> all) {
    String total = "PARTITION BY s ORDER BY a DESC NULLS FIRST, b NULLS LAST";
    String ties = "PARTITION BY s ORDER BY a NULLS LAST";
    String rows = total + " ROWS ";
    Key<Item, ?> inFull = Key.fields("a desc nulls first, b nulls last");
    Key<Item, ?> byA = Key.of(Item::a).nullsLast();
    KeyFunction<Item, Instant> time = i -> i.a() == null ? null : Instant.ofEpochSecond(i.a());
    addWindow(
        all,
        "ROW_NUMBER() OVER (" + ties + ") + 100 * RANK() OVER (" + ties + ")",
        byA,
        Over.rowNumber(),
        Over.rank());
    addWindow(
        all,
        "DENSE_RANK() OVER (" + ties + ") + 100 * COUNT(b) OVER (" + ties + " RANGE 1 PRECEDING)",
        byA,
        Over.denseRank(),
        Over.rolling(Duration.ofSeconds(1), time, Aggregates.count(Item::b)));
    addWindow(
        all,
        "LAG(b, 2) OVER (" + total + ") + 100 * LEAD(a) OVER (" + total + ")",
        inFull,
        Over.lag(2, Item::b),
        Over.lead(1, "a"));
    addWindow(
        all,
        "COALESCE(SUM(b) OVER ("
            + rows
            + "UNBOUNDED PRECEDING), 0) + 100 * MIN(b) OVER ("
            + rows
            + "2 PRECEDING)",
        inFull,
        Over.running(Aggregates.sumLong(Item::b)),
        Over.rolling(3, Aggregates.min(Item::b)));
    addWindow(
        all,
        "MEDIAN(CAST(b AS DOUBLE)) OVER ("
            + rows
            + "3 PRECEDING) + 100 * COUNT(DISTINCT b) OVER ("
            + rows
            + "UNBOUNDED PRECEDING)",
        inFull,
        Over.rolling(4, Aggregates.median(Item::b)),
        Over.running(Aggregates.countDistinct(Item::b)));
  }

  /**
   * Adds two window functions, whose values go into {@code b} as twice the first and 200 times the
   * second.
   */
  private static void addWindow(
      List<Operator> all, String sql, Key<Item, ?> order, Over<Item> first, Over<Item> second) {
    add(
        all,
        "SELECT a, 2 * (" + sql + ") b, s FROM $L",
        (l, r) ->
            l.groupBy(Item::s)
                .sortBy(order)
                .over(Framed.class, first, second)
                .map(Item.class, Framed::item));
  }

  record Spread(String s, Integer a, Double quartile, long positive) {}

  private static void addTypedForms(List<Operator> all) {
    add(
        all,
        "SELECT a, 4 * PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY b) + 100 * COUNT(*) FILTER (WHERE b > 0) b, s FROM $L GROUP BY s, a",
        (l, r) ->
            l.groupBy(Item::s, Item::a)
                .aggregate(
                    Spread.class,
                    Aggregates.percentile(0.25, Item::b),
                    Aggregates.countIf(i -> i.b() != null && i.b() > 0))
                .map(
                    Item.class,
                    v ->
                        new Item(
                            v.a(),
                            v.quartile() == null
                                ? null
                                : (Long) (Math.round(4 * v.quartile()) + 100 * v.positive()),
                            v.s())));
    add(
        all,
        "SELECT * FROM $L ORDER BY a NULLS LAST, b DESC NULLS FIRST, STRINGTOUTF8(s) NULLS LAST LIMIT 12",
        (l, r) -> l.sortBy("a nulls last, b desc nulls first, s nulls last").take(12));
    On<Item, Item> on = On.fields("s");
    PairCondition<Item, Item> later = (x, y) -> x.a() != null && y.b() != null && y.b() > x.a();
    String exists = " EXISTS (SELECT 1 FROM $R r WHERE l.s = r.s AND r.b > l.a)";
    add(all, "SELECT * FROM $L l WHERE" + exists, (l, r) -> l.semiJoin(r, on, later));
    add(all, "SELECT * FROM $L l WHERE NOT" + exists, (l, r) -> l.antiJoin(r, on, later));
    add(
        all,
        "SELECT a, (SELECT MAX(r.b) FROM $R r WHERE l.s = r.s AND r.b <= l.a) b, s FROM $L l",
        (l, r) ->
            l.asOfJoin(
                r,
                on,
                Item::a,
                Item::b,
                Item.class,
                (x, y) -> new Item(x.a(), y == null ? null : y.b(), x.s())));
    add(
        all,
        "SELECT * FROM $L l WHERE NOT EXISTS (SELECT 1 FROM $R r WHERE l.a = r.a) UNION ALL (SELECT * FROM $R QUALIFY a IS NULL OR ROW_NUMBER() OVER (PARTITION BY a ORDER BY "
            + ORDER
            + ") = 1)",
        (l, r) -> l.upsert(r.sortBy(order().descending()), "a"));
  }

  private static Key<Item, ?> order() {
    return Key.fields("s desc, a, b");
  }

  private static void add(List<Operator> all, String sql, BinaryOperator<Relation<Item>> step) {
    all.add(new Operator(sql, step));
  }

  private void execute(String sql) throws SQLException {
    script.append(sql).append('\n');
    try (Statement statement = database.createStatement()) {
      statement.execute(sql);
    }
  }

  private List<Item> select(String sql) throws SQLException {
    List<Item> items = new ArrayList<>();
    try (Statement statement = database.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        items.add(
            new Item(
                rows.getObject(1, Integer.class),
                rows.getObject(2, Long.class),
                rows.getString(3)));
      }
    }
    return items;
  }

  @Override
  public String toString() {
    return script.toString();
  }

  @Override
  public void close() throws SQLException {
    database.close();
  }
}

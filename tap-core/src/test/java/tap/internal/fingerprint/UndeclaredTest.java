package tap.internal.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.internal.fingerprint.Undeclared.Kind;

/** Each line of a table is a lambda's body and what is found in it. None of them is ever run. */
class UndeclaredTest {
  private static final String MEMBERS =
      """
      static final java.util.logging.Logger LOG = java.util.logging.Logger.getLogger("app");
      static final java.util.regex.Pattern WORD = java.util.regex.Pattern.compile("a+");
      static final java.time.format.DateTimeFormatter DAY =
          java.time.format.DateTimeFormatter.ofPattern("uuuu-MM-dd", Locale.ROOT);
      static final Random DICE = new Random();
      static final Random SEEDED = new Random(1);
      static final Clock WALL = Clock.systemUTC();
      static final Clock FIXED = Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
      static class Sub extends File { Sub() { super("a"); } }
      static Object helper() { return System.currentTimeMillis(); }
      static long began = System.currentTimeMillis();
      static final AtomicLong SPENT = new AtomicLong();
      static void report(long millis) { System.err.println("took " + millis + " ms"); }
      static int age() {
        Calendar born = Calendar.getInstance();
        born.setTime(new Date(0));
        return Calendar.getInstance().get(Calendar.YEAR) - born.get(Calendar.YEAR);
      }
      static final Date EPOCH = new Date(0);
      static final Path HERE = Path.of("");
      static File unset;
      interface Name { String get(); }
      static class Fixed implements Name { public String get() { return "a.txt"; } }
      static class PathMap extends HashMap<String, String> {}
      static final PathMap TABLE = new PathMap();
      static final PathMap CHANGED = new PathMap();
      static { TABLE.put("key", "a.txt"); CHANGED.put("key", "a.txt"); }
      static class Stamped { long at; }
      static Object read(Object path) throws IOException { return new FileReader("" + path); }
      static Object read(Name name) throws IOException { return read(name.get()); }
      static void fill(String[] names) { names[0] = "b.txt"; }
      public static Object load(String path) throws IOException { return new FileReader(path); }
      static Object query(String sql) throws Exception {
        return java.sql.DriverManager.getConnection("jdbc:sqlite:a.db").prepareStatement(sql);
      }
      static javax.xml.parsers.DocumentBuilder xml() { return null; }
      static Object day(Date date) {
        Calendar calendar = Calendar.getInstance();
        calendar.setTime(date);
        return calendar.get(Calendar.DAY_OF_WEEK);
      }
      """;

  @TempDir Path folder;

  @Test
  void findsEachKindOfCall() throws Exception {
    check(
        """
        System.currentTimeMillis() => CLOCK System.currentTimeMillis
        helper() => CLOCK System.currentTimeMillis
        age() => CLOCK Calendar.getInstance
        x + System.nanoTime() => CLOCK System.nanoTime
        new Random(System.nanoTime()).nextInt() => CLOCK System.nanoTime
        System.currentTimeMillis() > 1 ? x : null => CLOCK System.currentTimeMillis
        { long now = System.currentTimeMillis(); report(now); return now; } => CLOCK System.currentTimeMillis
        { StringBuilder b = new StringBuilder(); b.append(Instant.now()); return b; } => CLOCK Instant.now
        { int n = 0; if (Math.random() < 0.1) { LOG.info(x); n = 1; } return n; } => RANDOMNESS Math.random
        (Supplier<Instant>) Instant::now => CLOCK Instant.now
        LocalDate.now(ZoneOffset.UTC) => CLOCK LocalDate.now
        new Date() => CLOCK new Date
        Calendar.getInstance() => CLOCK Calendar.getInstance
        Instant.now(WALL) => CLOCK the system's Clock
        System.getenv(x) => ENVIRONMENT System.getenv
        new ProcessBuilder(x).start() => ENVIRONMENT ProcessBuilder.start
        System.getProperty(x) => PROPERTY System.getProperty
        Integer.getInteger(x) => PROPERTY Integer.getInteger
        Math.random() => RANDOMNESS Math.random
        new Random().nextInt() => RANDOMNESS new Random
        DICE.nextInt() => RANDOMNESS new Random
        UUID.randomUUID() => RANDOMNESS UUID.randomUUID
        java.util.concurrent.ThreadLocalRandom.current().nextInt() => RANDOMNESS ThreadLocalRandom.current
        { Collections.shuffle(new ArrayList<>()); return x; } => RANDOMNESS Collections.shuffle
        new java.net.Socket(x, 1) => NETWORK new Socket
        new java.net.URL(x).openStream() => NETWORK URL.openStream
        java.net.http.HttpClient.newHttpClient() => NETWORK HttpClient.newHttpClient
        xml().parse("https://example.invalid/a.xml") => NETWORK DocumentBuilder.parse
        javax.imageio.ImageIO.read(new java.net.URL(x)) => NETWORK ImageIO.read
        java.sql.DriverManager.getConnection("jdbc:h2:tcp://localhost/a") => DATABASE DriverManager.getConnection
        java.sql.DriverManager.getConnection("jdbc:h2:mem:a") => DATABASE DriverManager.getConnection
        ((javax.sql.DataSource) null).getConnection() => DATABASE DataSource.getConnection
        Files.writeString(Path.of("side.txt"), x) => FILE_WRITE Files.writeString (side.txt)
        Files.readString(Path.of(x)) => UNTRACED_FILE Files.readString
        new FileReader(x) => UNTRACED_FILE new FileReader
        new Scanner(new File(x)) => UNTRACED_FILE new Scanner
        xml().parse(x) => UNTRACED_FILE DocumentBuilder.parse
        FileSystems.getDefault().provider().newInputStream(Path.of(x)) => UNTRACED_FILE FileSystemProvider.newInputStream
        new Sub().exists() => UNTRACED_FILE Main.Sub.exists
        """,
        UndeclaredTest::calls);
  }

  @Test
  void findsNothingInOrdinaryCode() throws Exception {
    check(
        """
        { LOG.info(x); System.err.println(x); return x; } => nothing
        LocalDate.parse(x, DAY) => nothing
        day(new java.text.SimpleDateFormat("yyyy").parse(x)) => nothing
        WORD.matcher(x).matches() || x.matches("b") => nothing
        new Random(x.hashCode()).nextInt() + SEEDED.nextInt() => nothing
        Instant.now(FIXED) => nothing
        new Date(1) => nothing
        { long t = System.nanoTime(); return System.nanoTime() - t > 1000 ? x : x; } => nothing
        { long t = System.currentTimeMillis(); report(System.currentTimeMillis() - t); return x; } => nothing
        { LOG.info(String.format("%s %d", Instant.now(), Runtime.getRuntime().freeMemory())); return x; } => nothing
        { if (System.currentTimeMillis() - began > 1000) { LOG.info("slow " + x); } return x; } => nothing
        { SPENT.addAndGet(System.currentTimeMillis() - began); return x; } => nothing
        { LOG.fine(() -> "at " + new Date()); return x; } => nothing
        System.getenv("TAP_RATE") + System.getProperty("tap.rate", "1") => nothing
        Files.writeString(Files.createTempFile("a", "b"), x) => nothing
        Files.readString(Path.of(Main.class.getResource("Main.class").toURI())) => nothing
        new File(x).getName() + Path.of(x).getFileName() => nothing
        java.net.URI.create(x).getHost() + new java.net.URL(x).getPath() => nothing
        Main.class.getResource("Main.class").openStream() => nothing
        UUID.nameUUIDFromBytes(x.getBytes("UTF-8")) => nothing
        """,
        UndeclaredTest::calls);
  }

  @Test
  void tracesAPathRightOrSaysThatItCannot() throws Exception {
    check(
        """
        read(Path.of("").resolve("a.txt")) => a.txt
        read(HERE.resolve("a.txt")) => a.txt
        read(Paths.get("").toAbsolutePath().resolve("a.txt")) => a.txt
        read(new File("").getAbsolutePath() + "/a.txt") => a.txt
        read(Path.of("data").resolve(new File("a.txt").getAbsolutePath())) => a.txt
        read(FileSystems.getDefault().getPath("data", "a.txt")) => data/a.txt
        read(new File(unset, "a.txt")) => a.txt
        read(Objects.toString(System.getenv("TAP_UNSET"), "a.txt")) => a.txt
        read(System.getenv().getOrDefault("TAP_UNSET", "a.txt")) => a.txt
        read(new StringBuilder("a").append(".txt")) => a.txt
        { System.setProperty("tap.unset", "a.txt"); return read(System.getProperty("tap.unset")); } => a.txt
        List.of(read(new Fixed()), read((Name) () -> x)) => untraced
        read(TABLE.get("key")) => a.txt
        { CHANGED.put("key", x); return read(CHANGED.get("key")); } => untraced
        { StringBuilder name = new StringBuilder("a"); name.append(x); return read(name); } => untraced
        { String[] names = {"a.txt"}; fill(names); return read(names[0]); } => untraced
        { List<String> names = Arrays.asList("a.txt"); names.set(0, x); return read(names.get(0)); } => untraced
        read(List.of("a").stream().collect(java.util.stream.Collectors.mapping(n -> x, java.util.stream.Collectors.toList())).get(0)) => untraced
        List.of(load("a.txt"), Main.class.getMethod("load", String.class).invoke(null, x)) => untraced
        """,
        found ->
            found.undeclared().isEmpty()
                ? List.copyOf(found.files().keySet())
                : List.of("untraced"));
  }

  @Test
  void findsWhatReachesOutsideThroughSqlOrSerialization() throws Exception {
    check(
        """
        query("select rate from rates where day = date(?) and name = '" + x + "'") => nothing
        query("select rate from rates where name = '" + x + "' and day = date('now')") => SQL 'now'
        query(x) => SQL Connection.prepareStatement
        { Stamped row = new Stamped(); row.at = System.currentTimeMillis(); new ObjectOutputStream(null).writeObject(row); return x; } => CLOCK System.currentTimeMillis
        System.getenv().get("TAP_RATE") => nothing
        System.getenv().keySet() => ENVIRONMENT System.getenv
        """,
        UndeclaredTest::calls);
  }

  @Test
  void countsTheDefaultsThatCodeFallsBackOn() throws Exception {
    check(
        """
        Instant.EPOCH.atZone(ZoneId.systemDefault()) => time zone
        Instant.EPOCH.atZone(ZoneOffset.UTC) => nothing
        new java.text.SimpleDateFormat(x) => locale, time zone
        new java.text.SimpleDateFormat(x, Locale.US) => time zone
        "on " + new Date(0) => time zone
        String.format(Locale.US, "%tF", 0L) => time zone
        x.toUpperCase() => locale
        x.toUpperCase(Locale.ROOT) => nothing
        String.format("%.2f", 1.0) => locale
        java.text.NumberFormat.getInstance() => locale
        LocalDate.parse(x, DAY) => nothing
        x.getBytes() => charset
        x.getBytes("UTF-8") => nothing
        "on " + EPOCH => time zone
        java.util.stream.IntStream.of(1).summaryStatistics() => locale
        DayOfWeek.MONDAY.getDisplayName(null, Locale.US) => nothing
        Currency.getInstance(x).getSymbol() => locale
        new PrintWriter(new ByteArrayOutputStream()) => charset
        new String(new byte[0], 0, 0) => charset
        new Scanner(new ByteArrayInputStream(null)).useLocale(Locale.US) => charset, locale
        java.net.URLEncoder.encode(x) => charset
        new String(new char[0]) + new PrintWriter(new StringWriter()) + Files.readString(HERE) => nothing
        """,
        found ->
            found.parts().keySet().stream()
                .filter(name -> name.startsWith("the default "))
                .map(name -> name.substring("the default ".length()))
                .toList());
  }

  @Test
  void anotherZoneOrLocaleRerunsOnlyThePhasesThatUseIt() throws Exception {
    Path classes = compile(List.of("ZoneId.systemDefault()", "x.toLowerCase()", "x.trim()"));
    List<Fingerprint> before = fingerprints(classes);
    TimeZone zone = TimeZone.getDefault();
    Locale locale = Locale.getDefault(Locale.Category.FORMAT);
    List<Fingerprint> after;
    try {
      TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
      Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag("tr-CY"));
      after = fingerprints(classes);
    } finally {
      TimeZone.setDefault(zone);
      Locale.setDefault(Locale.Category.FORMAT, locale);
    }

    assertThat(UserCode.reasons(before.get(0), after.get(0)))
        .containsExactly("the default time zone changed");
    assertThat(UserCode.reasons(before.get(1), after.get(1)))
        .containsExactly("the default locale changed");
    assertThat(UserCode.reasons(before.get(2), after.get(2))).isEmpty();
  }

  @Test
  void aSystemPropertyThatTheCodeNamesCountsByItsValue() throws Exception {
    Path classes = compile(List.of("Integer.getInteger(\"tap.test.rate\")"));
    Fingerprint before = fingerprints(classes).get(0);
    System.setProperty("tap.test.rate", "30");
    try {
      assertThat(UserCode.reasons(before, fingerprints(classes).get(0)))
          .containsExactly("the system property tap.test.rate changed");
    } finally {
      System.clearProperty("tap.test.rate");
    }
  }

  @Test
  void theReasonNamesThePlaceTheCallAndTheCure() throws Exception {
    String body =
        """
        static Object stopWords(String x) throws Exception { return Files.readAllLines(Path.of(x)); }
        static Fn root() { return x -> stopWords(x); }""";

    assertThat(UserCode.ofBody(folder, body).undeclared())
        .map(Undeclared::message)
        .containsExactly(
            "Main.stopWords (line 2) uses a path that Tap cannot trace with Files.readAllLines;"
                + " build it from a constant, a parameter or a folder declared with"
                + " dependsOn(path), or give the phase a version(...)");
  }

  @Test
  void anotherJavaIsNamedBeforeWhatChangedWithIt() throws Exception {
    Fingerprint now = fingerprints(compile(List.of("ZoneId.of(x)"))).get(0);
    Map<String, String> earlier = new HashMap<>(now.parts());
    earlier.replace("Java's time zone database", "older");
    earlier.replace("the Java version", "older");

    assertThat(now.changesSince(earlier))
        .containsExactly("the Java version changed", "Java's time zone database changed");
  }

  @Test
  void aVersionExcusesAllButUnreadableCode() {
    for (Kind kind : Kind.values()) {
      Undeclared found = new Undeclared(kind, "call", "place");
      assertThat(found.forcesRun(false)).isTrue();
      assertThat(found.forcesRun(true)).isEqualTo(kind == Kind.UNREADABLE_CODE);
    }
  }

  private static List<String> calls(Fingerprint found) {
    return found.undeclared().stream().map(each -> each.kind() + " " + each.what()).toList();
  }

  private void check(String table, Function<Fingerprint, List<String>> findings) throws Exception {
    List<String> bodies = table.lines().map(row -> row.substring(0, row.indexOf(" => "))).toList();
    List<Fingerprint> stages = fingerprints(compile(bodies));
    List<String> actual = new ArrayList<>();
    for (int i = 0; i < bodies.size(); i++) {
      List<String> found = findings.apply(stages.get(i));
      actual.add(bodies.get(i) + " => " + (found.isEmpty() ? "nothing" : String.join(", ", found)));
    }
    assertThat(actual).containsExactlyElementsOf(table.lines().toList());
  }

  private Path compile(List<String> bodies) throws Exception {
    String root = "static Object root() { return List.<Fn>of(x -> %s); }";
    String body = MEMBERS + root.replace("%s", String.join(",\n x -> ", bodies));
    return UserCode.build(folder, Map.of("app/Main.java", UserCode.main(body)), List.of());
  }

  private static List<Fingerprint> fingerprints(Path classes) throws Exception {
    try (URLClassLoader loader = UserCode.loader(ClassLoader.getPlatformClassLoader(), classes)) {
      Class<?> main = loader.loadClass("app.Main");
      return UserCode.ofEach(main, (List<?>) UserCode.call(main, "root"));
    }
  }
}

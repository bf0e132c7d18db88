package tap.internal.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tap.Printed;
import tap.RunReport;

/** Idioms of everyday Java, and what a program's main method does before its phases run. */
class EverydayCodeTest extends WithLibraries {
  static Stream<Arguments> edits() {
    return Stream.of(
        arguments(
            "static field Main.SALTED changed",
            """
            static MessageDigest SALTED;
            static Fn root() throws Exception {
              SALTED = MessageDigest.getInstance("SHA-256");
              SALTED.update((byte) «1¦2»);
              return x -> SALTED.clone();
            }"""),
        arguments(
            "static field Main.NAMES changed",
            """
            static Map<String, String> NAMES;
            static Fn root() {
              NAMES = Collections.unmodifiableMap(new TreeMap<>(«¦String.CASE_INSENSITIVE_ORDER»));
              return x -> NAMES.get(x);
            }"""),
        arguments(
            "static field Main.MONTH changed",
            """
            static java.time.format.DateTimeFormatter MONTH;
            static Fn root() {
              MONTH = new java.time.format.DateTimeFormatterBuilder()
                  .appendText(java.time.temporal.ChronoField.MONTH_OF_YEAR, Map.of(7L, "«a¦b»")).toFormatter();
              return x -> MONTH.format(Month.JULY);
            }"""),
        arguments(
            "static field Main.YEAR changed",
            """
            static final java.text.SimpleDateFormat YEAR = new java.text.SimpleDateFormat("yy");
            static Fn root() {
              YEAR.set2DigitYearStart(new GregorianCalendar(«1900¦1950», 5, 1).getTime());
              return x -> YEAR.parse(x);
            }"""),
        arguments(
            "class Main.Steps.B is now used",
            """
            static class Steps { static class A {} «¦static class B {}» }
            static Fn root() { return x -> Steps.class.getDeclaredClasses(); }"""),
        arguments(
            "code of Main.rate changed",
            """
            public static int rate() { return «1¦2»; }
            static java.lang.reflect.Method RATE;
            static Fn root() throws Exception { RATE = Main.class.getMethod("rate"); return x -> RATE.invoke(null); }"""),
        arguments(
            "code of Main.Id.toString changed",
            """
            public static class Id { public Id(String x) {} public String toString() { return "«a¦b»"; } }
            public static class Row { Object id; public void setId(List<Id> ids) { id = ids; } }
            static Fn root() { return x -> new ObjectMapper().readValue(x, Row.class).id; }"""),
        arguments(
            "class Main.Colour changed",
            """
            enum Colour { @JsonProperty("«r¦red»") RED }
            static Fn root() { return x -> new ObjectMapper().writeValueAsString(Colour.RED); }"""),
        arguments(
            "class Main.Row changed",
            """
            @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.RECORD_COMPONENT)
            @interface Width { int value(); }
            record Row(@Width(«1¦2») String name) {}
            static Fn root() {
              return x -> Row.class.getRecordComponents()[0].getAnnotation(Width.class).value();
            }"""),
        arguments(
            "the field list of Main.Row changed",
            """
            static class Row { public int «a, b¦b, a»; }
            static Fn root() { return x -> new ObjectMapper().writeValueAsString(new Row()); }"""),
        arguments(
            "the field list of Main.Row changed",
            """
            static class Row { int «a, b¦b, a»; }
            static Fn root() { return x -> Row.class.getDeclaredFields()[0].getName(); }"""),
        arguments(
            "code of Main.Id.valueOf changed",
            """
            public static class Id {
              public int n;
              public static Id valueOf(String x) { Id id = new Id(); id.n = «1¦2»; return id; }
            }
            static Fn root() { return x -> new ObjectMapper().readValue(x, Id.class).n; }"""),
        arguments(
            "static field Main.Tax.FULL changed",
            """
            enum Tax { FULL; int rate; }
            static Fn root() { Tax.FULL.rate = «1¦2»; return x -> Tax.valueOf(x).rate; }"""),
        arguments(
            "static field Main.Holder.ONE changed",
            """
            static class Rates { int rate; static Rates get() { return Holder.ONE; } }
            static class Holder { static final Rates ONE = new Rates(); }
            static Fn root() { Rates.get().rate = «1¦2»; return x -> Rates.get().rate; }"""),
        arguments(
            "static field Main.Words.STOP changed",
            """
            interface Words { List<String> STOP = List.of("«a¦b»"); }
            static class Mapper implements Words, Function<String, Object>, Serializable {
              public Object apply(String x) { return STOP.contains(x); }
            }
            static Object root() { return new Mapper(); }"""),
        arguments(
            "code of Main.Rule.f changed",
            """
            @Retention(RetentionPolicy.RUNTIME) @interface Rate { int value(); }
            interface Rule { @Rate(«1¦2») int f(); }
            static Fn root() {
              return x -> ((Rule) java.lang.reflect.Proxy.newProxyInstance(
                  Main.class.getClassLoader(), new Class<?>[] {Rule.class},
                  (p, m, a) -> m.getAnnotation(Rate.class).value())).f();
            }"""),
        arguments(
            "code of Main.Rules.f changed",
            """
            static class Rules { static int f() { return «1¦2»; } }
            static final MethodHandle F = find();
            static MethodHandle find() {
              try {
                return MethodHandles.lookup().findStatic(Rules.class, "f", MethodType.methodType(int.class));
              } catch (ReflectiveOperationException e) { throw new IllegalStateException(e); }
            }
            static Fn root() { return x -> { try { return F.invoke(); } catch (Throwable e) { return e; } }; }"""),
        arguments(
            "the code that builds static field Main.RATE changed",
            """
            static final ThreadLocal<Integer> RATE = ThreadLocal.withInitial(() -> «1¦2»);
            static Fn root() { return x -> RATE.get(); }"""),
        arguments(
            "code of Main.Base.rate changed",
            """
            abstract static class Base implements Function<String, Object> {
              public Object apply(String x) { return rate(); }
              int rate() { return «1¦2»; }
            }
            static class Mapper extends Base { int rate() { return super.rate() + 1; } }
            static Object root() { return Mapper.class; }"""),
        arguments(
            "code of Main.Texts.getContents changed",
            """
            public static class Texts extends ListResourceBundle {
              protected Object[][] getContents() { return new Object[][] {{"k", "«a¦b»"}}; }
            }
            static Fn root() { return x -> ResourceBundle.getBundle("app.Main$Texts").getString(x); }"""));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource("edits")
  void anEditRerunsAndNothingElseDoes(String reason, String body) throws Exception {
    assertRerunsOnlyAfterItsEdit(body, reason);
  }

  @Test
  void anUnreadableObjectThatMainCompletesOrInitialisesRerunsAlways() throws Exception {
    String body =
        """
        static final java.util.concurrent.CompletableFuture<String> RATE =
            new java.util.concurrent.CompletableFuture<>();
        static final javax.crypto.Mac MAC = mac();
        static javax.crypto.Mac mac() {
          try { return javax.crypto.Mac.getInstance("HmacSHA256"); } catch (Exception e) { return null; }
        }
        static void define(Key key) throws Exception { RATE.complete("a"); MAC.init(key); }
        static Fn root() { return x -> MAC.doFinal(RATE.get().getBytes("UTF-8")); }""";

    assertThat(of(build(body)).undeclared())
        .map(Undeclared::where)
        .containsExactlyInAnyOrder("static field Main.RATE", "static field Main.MAC");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MAC.update(bytes);",
        "bytes = MAC.doFinal(bytes);",
        "mac().reset();",
        "Main.class.getMethod(\"salt\").invoke(MAC);",
        "PACKER.finish();",
        "ALIAS.finish();",
        "List.of(PACKER).forEach(each -> each.setLevel(1));",
        "pack(bytes);"
      })
  void anUnreadableObjectThatMainCallsInAnyWayRerunsAlways(String statement) throws Exception {
    String body =
        """
        static final java.util.zip.Deflater PACKER = new java.util.zip.Deflater();
        static final java.util.zip.Deflater ALIAS = PACKER;
        static int pack(byte[] bytes) { PACKER.setInput(bytes); return PACKER.getTotalIn(); }
        static final javax.crypto.Mac MAC;
        static {
          try { MAC = javax.crypto.Mac.getInstance("HmacSHA256"); }
          catch (Exception e) { throw new IllegalStateException(e); }
        }
        static javax.crypto.Mac mac() { return MAC; }
        static void define(byte[] bytes) throws Exception { «System.out.println(MAC.getAlgorithm());¦%s» }
        static Fn root() { return x -> MAC.doFinal().length + pack(null); }"""
            .formatted(statement);

    assertThat(of(build(UserCode.before(body))).undeclared()).isEmpty();
    assertThat(of(build(UserCode.after(body))).undeclared())
        .map(Undeclared::kind)
        .containsExactly(Undeclared.Kind.UNREADABLE_VALUE);
  }

  @Test
  void unreadableObjectsThatMainOnlyAsksRerunNothing() throws Exception {
    String body =
        """
        interface Rule { String of(String text); }
        record Named(String name, Rule rule) {}
        static final List<Named> RULES = List.of(new Named("trim", String::trim));
        static final Comparator<String> ORDER = Comparator.comparing(String::length);
        static final Supplier<StringBuilder> BUILDERS = StringBuilder::new;
        static Rule lazy;
        static Rule lazy() { if (lazy == null) { lazy = text -> text; } return lazy; }
        public static void main(String[] args) {
          Arrays.sort(args, ORDER.reversed());
          BUILDERS.get().append(args[0]);
          for (Named each : RULES) { System.out.println(each.rule().of(each.name())); }
          System.out.println(RULES.stream().map(Named::name).sorted().toList() + lazy().of(""));
        }
        static Fn root() { return x -> ORDER.compare(RULES.get(0).rule().of(x), lazy().of(x) + BUILDERS.get()); }""";

    assertThat(of(build(body)).undeclared()).isEmpty();
  }

  @Test
  void anUnreadableObjectThatWasBuiltFromAFieldWhichChangesRerunsAlways() throws Exception {
    String body =
        """
        static boolean strict;
        static class Rules { static final Predicate<String> KEEP = strict ? x -> false : x -> true; }
        static void define() { strict = true; Rules.KEEP.test(""); «¦strict = false;» }
        static Fn root() { return x -> Rules.KEEP.test(x); }""";

    assertThat(of(build(UserCode.before(body))).undeclared()).isEmpty();
    assertThat(of(build(UserCode.after(body))).undeclared())
        .map(Undeclared::where)
        .containsExactly("static field Main.Rules.KEEP");
  }

  @Test
  void aClassLoaderThatMainMakesRerunsAlways() throws Exception {
    String body =
        """
        static ClassLoader plugins;
        static Fn root() throws Exception {
          plugins = «Main.class.getClassLoader()¦new java.net.URLClassLoader(new java.net.URL[] {new File("plugins").toURI().toURL()})»;
          return x -> plugins.getResource("rates.txt");
        }""";

    assertThat(of(build(UserCode.before(body))).undeclared()).isEmpty();
    assertThat(of(build(UserCode.after(body))).undeclared())
        .map(Undeclared::what, Undeclared::where)
        .containsExactly(tuple("a class loader", "static field Main.plugins"));
  }

  @Test
  void aProviderThatTheJdkFindsCountsWhole() throws Exception {
    String provider =
        """
        package org.partner;
        public class Types extends java.nio.file.spi.FileTypeDetector {
          public String probeContentType(java.nio.file.Path path) { return "«a¦b»"; }
        }""";
    List<Fingerprint> builds = new ArrayList<>();
    for (String source : List.of(UserCode.before(provider), UserCode.after(provider))) {
      Map<String, String> library =
          Map.of(
              "org/partner/Types.java",
              source,
              "META-INF/services/java.nio.file.spi.FileTypeDetector",
              "org.partner.Types");
      builds.add(
          of(
              build(
                  "static Fn root() { return x -> Files.probeContentType(Path.of(\"a\")); }",
                  library)));
    }

    assertThat(UserCode.reasons(builds.get(0), builds.get(1)))
        .containsExactly("library org.partner changed");
  }

  @Test
  void aLargeLibrarysCacheIsTracedToItsFile() throws Exception {
    Path rates = Files.writeString(folder.resolve("rates.txt"), "19");
    String library =
        """
        package big;
        public class Lib {
          static String table;
          static final java.util.Map<String, String> NAMES = new java.util.HashMap<>();
          static void work() {}
          public static String f(String path, String name) throws Exception {
            %s
            if (table == null) { table = java.nio.file.Files.readString(java.nio.file.Path.of(path)); }
            return table + NAMES.computeIfAbsent(name, String::trim);
          }
        }"""
            .formatted("work();".repeat(3_000));
    String body = "static Fn root() { return x -> big.Lib.f(\"" + rates + "\", x); }";
    Path classes =
        UserCode.build(
            folder,
            Map.of("app/Main.java", UserCode.main(body), "big/Lib.java", library),
            List.of());

    assertThat(of(classes).statics())
        .extracting(StaticField::name, StaticField::keeps)
        .containsExactlyInAnyOrder(
            tuple("Lib.table", List.of("perhaps the file " + rates, "the file " + rates)),
            tuple("Lib.NAMES", List.of("perhaps the file " + rates)));
  }

  @Test
  void aSecondRunSaysThatALargeLibraryMayHaveCachedAFileAndANewJvmRunsAgain() throws Exception {
    Path rates = Files.writeString(folder.resolve("rates.txt"), "19");
    String library =
        """
        package big;
        public class Lib {
          static String table;
          String read;
          static void work() {}
          void load(String path) throws Exception { read = java.nio.file.Files.readString(java.nio.file.Path.of(path)); }
          public static String f(String path) throws Exception {
            %s
            Lib lib = new Lib();
            lib.load(path);
            if (table == null) { table = lib.read; }
            return table;
          }
        }"""
            .formatted("work();".repeat(3_000));
    String body =
        """
        static tap.RunReport run() {
          tap.Pipe<String> out = tap.Pipe.of(String.class).at("%s/out.txt");
          tap.MapFunction<String, String> mapper = (x, context) -> context.write(big.Lib.f("%s"));
          new tap.Phase().named("p").reads(tap.Pipe.from(String.class, List.of(""))).map(mapper).writes(out);
          return new tap.Tap(Main.class).quiet(true).produces(out).run();
        }"""
            .formatted(folder, rates);
    Path classes = build(body, Map.of("big/Lib.java", library));
    try (URLClassLoader loader = load(classes)) {
      run(loader);
      assertThat(run(loader).ran()).isEmpty();
      Files.writeString(rates, "21");
      assertThat(Printed.by(() -> run(loader)).err())
          .contains("Lib.table may still have held", "the file " + rates);
    }

    try (URLClassLoader loader = load(classes)) {
      assertThat(run(loader).reason("p")).contains("Lib.table may still have held");
      assertThat(folder.resolve("out.txt")).hasContent("21");
      assertThat(run(loader).ran()).isEmpty();
    }
  }

  private static RunReport run(ClassLoader program) {
    try {
      return (RunReport) UserCode.call(program.loadClass("app.Main"), "run");
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}

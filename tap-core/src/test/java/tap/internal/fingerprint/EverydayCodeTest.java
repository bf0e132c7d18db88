package tap.internal.fingerprint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tap.internal.fingerprint.analysis.Fingerprinter;

/** Idioms of everyday Java, and what a program's main method does before its phases run. */
class EverydayCodeTest {
  private static final String IMPORTS =
      "package app; import java.lang.annotation.*; import java.lang.invoke.*; import java.security.*;"
          + " import com.fasterxml.jackson.annotation.*; import com.fasterxml.jackson.databind.*;"
          + " import org.apache.commons.lang3.builder.*; import org.apache.avro.*;"
          + " import org.apache.avro.generic.*;";
  private static final String PRINTS =
      "static Fn root() { return x -> new ToStringBuilder(x).toString(); }";

  @TempDir Path folder;

  static Stream<Arguments> edits() {
    return Stream.of(
        arguments(
            "the call of ToStringBuilder.setDefaultStyle in Main.main changed",
            """
            public static void main(String[] args) {
              if (args.length > 5) { return; }
              ToStringBuilder.setDefaultStyle(ToStringStyle.«JSON_STYLE¦SIMPLE_STYLE»);
            }"""
                + PRINTS),
        arguments(
            "the call of ToStringBuilder.setDefaultStyle in Main.Setup.apply is no longer used",
            """
            static class Setup {
              static void apply() { ToStringBuilder.setDefaultStyle(ToStringStyle.JSON_STYLE); }
            }
            public static void main(String[] args) { «Setup.apply();¦» }"""
                + PRINTS),
        arguments(
            "code of Main.Money.getLogicalTypeName changed",
            """
            static class Money extends Conversion<String> {
              public Class<String> getConvertedType() { return String.class; }
              public String getLogicalTypeName() { return "«a¦b»"; }
            }
            static void define() { GenericData.get().addLogicalTypeConversion(new Money()); }
            static Fn root() { return x -> GenericData.get().toString(x); }"""),
        arguments(
            "the call of Security.setProperty in Main.define changed",
            """
            static void define() { Security.setProperty("app.mode", "«a¦b»"); }
            static Fn root() { return x -> Security.getProperty("app.mode"); }"""),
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
    Path classes = build(UserCode.before(body));
    Fingerprint before = of(classes);

    assertThat(UserCode.reasons(before, of(classes))).isEmpty();
    assertThat(UserCode.reasons(before, of(build(UserCode.after(body))))).contains(reason);
  }

  @Test
  void theRestOfMainAndTheSettingsOfUnusedLibrariesRerunNothing() throws Exception {
    String body =
        """
        public static void main(String[] args) {
          «¦System.out.println(args.length);»
          ToStringBuilder.setDefaultStyle(ToStringStyle.JSON_STYLE);
          Security.setProperty("app.mode", args[«0¦1»]);
        }"""
            + PRINTS;

    assertThat(UserCode.reasons(of(build(UserCode.before(body))), of(build(UserCode.after(body)))))
        .isEmpty();
  }

  @Test
  void aSettingThatDependsOnTheCommandLineRerunsAlways() throws Exception {
    String body =
        """
        static void style() { ToStringBuilder.setDefaultStyle(ToStringStyle.JSON_STYLE); }
        public static void main(String[] args) {
          Security.setProperty("app.mode", args[0]);
          if (args.length > 1) { Security.removeProvider("SUN"); } else { style(); }
        }
        static Fn root() { return x -> new ToStringBuilder(Security.getProperty(x)); }""";

    assertThat(of(build(body)).undeclared())
        .map(Undeclared::what)
        .containsExactlyInAnyOrder(
            "Security.setProperty", "Security.removeProvider", "ToStringBuilder.setDefaultStyle");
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

  @Test
  void theFilesThatADocumentNamesAreDependencies() throws Exception {
    Path document = Files.writeString(folder.resolve("rates.xml"), "<rates/>");
    Path entity = folder.resolve("eu.xml");
    Files.writeString(entity, "<xi:include parse='text'\n href='de.txt'/><a href='other.txt'/>");
    Path included = Files.writeString(folder.resolve("de.txt"), "19");
    Files.writeString(folder.resolve("other.txt"), "");
    Path classes =
        build(
            "static Fn root() { return x -> javax.xml.parsers.DocumentBuilderFactory.newInstance()"
                + ".newDocumentBuilder().parse(new File(\""
                + document
                + "\")); }");
    assertThat(of(classes).files()).containsOnlyKeys(document.toString());

    Files.writeString(document, "<!DOCTYPE r [<!ENTITY eu SYSTEM \"eu.xml\">]><r>&eu;</r>");
    assertThat(of(classes).files())
        .containsOnlyKeys(document.toString(), entity.toString(), included.toString());
  }

  @Test
  void aConnectorCountsItsStaticOptionsAndNotItsState() throws Exception {
    String body =
        """
        public static char separator = ',';
        public static int lines;
        static Fn root() { return x -> lines++ + x.replace(separator, ' '); }""";
    try (URLClassLoader loader = UserCode.loader(null, build(body))) {
      Class<?> main = loader.loadClass("app.Main");
      Object format = UserCode.call(main, "root");
      String before = new Fingerprinter(main).ofConnector(format);

      main.getField("lines").set(null, 5);
      assertThat(new Fingerprinter(main).ofConnector(format)).isEqualTo(before);
      main.getField("separator").set(null, ';');
      assertThat(new Fingerprinter(main).ofConnector(format)).isNotEqualTo(before);
    }
  }

  @Test
  void aFormatCountsTheTablesAndFilesThatItReads() throws Exception {
    Path header = Files.writeString(folder.resolve("header.txt"), "a");
    String body =
        """
        public static final List<String> ENDINGS = new ArrayList<>();
        static class Lines implements tap.format.Format {
          public List<String> extensions() { return ENDINGS; }
          public <T> tap.format.RecordReader<T> reader(tap.format.InputFile file, long start,
              long end, tap.type.RecordType<T> type, tap.format.ReadContext context) { return null; }
          public <T> tap.format.RecordWriter<T> writer(OutputStream out, tap.type.RecordType<T> type,
              tap.format.WriteContext context) throws IOException {
            out.write(Files.readAllBytes(Path.of("%s")));
            return null;
          }
        }
        static void addEnding() { ENDINGS.add("lines"); }
        static Object root() { return new Lines(); }"""
            .formatted(header);
    try (URLClassLoader loader = UserCode.loader(getClass().getClassLoader(), build(body))) {
      Class<?> main = loader.loadClass("app.Main");
      Object format = UserCode.call(main, "root");
      String first = new Fingerprinter(main).ofConnector(format);
      assertThat(new Fingerprinter(main).ofConnector(format)).isEqualTo(first);

      UserCode.call(main, "addEnding");
      String second = new Fingerprinter(main).ofConnector(format);
      Files.writeString(header, "b");
      assertThat(List.of(first, second, new Fingerprinter(main).ofConnector(format)))
          .doesNotHaveDuplicates();
    }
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
            tuple("Lib.table", List.of(StaticField.FILE + rates)), tuple("Lib.NAMES", List.of()));
  }

  /** An agent that does nothing, and a program that prints the parts of a fingerprint. */
  public static final class Probe {
    private Probe() {}

    public static void premain(String options) {}

    public static void main(String[] args) throws Exception {
      Roots roots = new Roots(List.of("root"), each -> each, List.of(), Map.of());
      Fingerprint found = new Fingerprinter(Probe.class).ofAll(List.of(roots)).get(0);
      System.out.print(found.parts().get("a Java agent"));
    }
  }

  @Test
  void anAgentCountsWithItsOptionsUnlessItOnlyWatches() throws Exception {
    assertThat(withAgent("weaver.jar", "a"))
        .matches("\\w{16}")
        .isNotEqualTo(withAgent("weaver.jar", "b"));
    assertThat(withAgent("idea_rt.jar", "50123")).isEqualTo("null");
  }

  private String withAgent(String name, String options) throws Exception {
    Path jar = folder.resolve(name);
    if (!Files.exists(jar)) {
      Manifest manifest = new Manifest();
      manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
      manifest.getMainAttributes().putValue("Premain-Class", Probe.class.getName());
      new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    }
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-javaagent:" + jar + "=" + options,
                "-cp",
                System.getProperty("java.class.path"),
                Probe.class.getName())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).isZero();
    return printed;
  }

  private Path build(String body) throws Exception {
    String source = UserCode.main(body).replace("package app;", IMPORTS);
    List<Path> libraries = new ArrayList<>();
    for (Class<?> type :
        List.of(
            Fingerprint.class,
            JsonProperty.class,
            JsonParser.class,
            ObjectMapper.class,
            Schema.class,
            StringUtils.class)) {
      libraries.add(UserCode.locationOf(type));
    }
    return UserCode.build(folder, Map.of("app/Main.java", source), libraries);
  }

  private Fingerprint of(Path classes) throws Exception {
    try (URLClassLoader loader = UserCode.loader(getClass().getClassLoader(), classes)) {
      return UserCode.of(loader.loadClass("app.Main"));
    }
  }
}

package tap.internal.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tap.internal.fingerprint.Undeclared.Kind;

/** What a program sets, outside its phases, in the JDK and in the libraries that count whole. */
class GlobalSettingsTest extends WithLibraries {
  private static final String PRINTS =
      "static Fn root() { return x -> new ToStringBuilder(x).toString(); }";

  /** A library to vouch for, none of whose settings is named like one. */
  private static final Map<String, String> VENDOR =
      Map.of(
          "geo/Geo.java",
          """
          package geo;
          public class Geo {
            public static class Options {
              public int zoom;
              String unit = "km";
              public void metric(String unit) { this.unit = unit; }
              public Options in(String unit) { this.unit = unit; return this; }
              public void describe(StringBuilder text) { text.append(unit); }
            }
            private static final Geo ONE = new Geo();
            private static final java.util.Map<String, String> NAMES = new java.util.HashMap<>();
            private static String datum = "";
            private final Options options = new Options();
            public static Geo shared() { return ONE; }
            public Options options() { return options; }
            public static Options fresh() { return new Options(); }
            public static void use(String name) { learn(name); }
            private static void learn(String name) { NAMES.put(name, name); }
            public static String swap(String next) { String old = datum; datum = next; return old; }
            public static void check(String name) { name.length(); }
            public static String find(String name) {
              return NAMES.computeIfAbsent(name, String::trim) + datum + ONE.options.unit;
            }
          }""");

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
            "the call of Introspector.setBeanInfoSearchPath in Main.define changed",
            """
            static void define() { java.beans.Introspector.setBeanInfoSearchPath(new String[] {"«a¦b»"}); }
            static Fn root() { return x -> java.beans.Introspector.getBeanInfo(String.class); }"""));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource("edits")
  void anEditedSettingReruns(String reason, String body) throws Exception {
    assertRerunsOnlyAfterItsEdit(body, reason);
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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          geo.Geo.use("«a¦b»");                                 | Geo.use
          System.out.println(geo.Geo.swap("«a¦b»"));            | Geo.swap
          geo.Geo.shared().options().metric("«a¦b»");           | Geo.Options.metric
          options().in("«a¦b»").describe(null);                 | Geo.Options.in
          options().zoom = «1¦2»;                               | Geo.Options.zoom
          geo.Geo.check("«a¦b»");                               |
          System.out.println(geo.Geo.find("«a¦b»"));            |
          geo.Geo.fresh().metric("«a¦b»");                      |
          options().describe(new StringBuilder("«a¦b»"));       |
          """)
  void aSettingIsToldByWhatItDoesAndNotByItsName(String statement, String call) throws Exception {
    String body =
        """
        static geo.Geo.Options options() { return geo.Geo.shared().options(); }
        static void define() { %s }
        static Fn root() { return x -> geo.Geo.find(x); }"""
            .formatted(statement);

    assertThat(UserCode.reasons(vouching(UserCode.before(body)), vouching(UserCode.after(body))))
        .isEqualTo(
            call == null ? List.of() : List.of("the call of " + call + " in Main.define changed"));
  }

  private Fingerprint vouching(String body) throws Exception {
    try (URLClassLoader loader = load(build(body, VENDOR))) {
      return UserCode.vouching(loader.loadClass("app.Main"), "geo");
    }
  }

  @Test
  void aSettingDeepInAnotherLibraryCounts() throws Exception {
    String library =
        """
        package org.partner;
        import org.apache.commons.lang3.builder.*;
        public class Boot {
          interface Step { void run(); }
          static class Style implements Step {
            public void run() { ToStringBuilder.setDefaultStyle(ToStringStyle.«JSON_STYLE¦SIMPLE_STYLE»); }
          }
          public static void start() { run(new Style()); }
          static void run(Step step) { step.run(); }
          public static void style(ToStringStyle style) { apply(style); }
          static void apply(ToStringStyle style) { ToStringBuilder.setDefaultStyle(style); }
        }""";
    Map<String, String> before = Map.of("org/partner/Boot.java", UserCode.before(library));
    Map<String, String> after = Map.of("org/partner/Boot.java", UserCode.after(library));
    String starts = "static void define() { org.partner.Boot.start(); }" + PRINTS;
    String styles = "static void define() { org.partner.Boot.style(null); }" + PRINTS;

    assertThat(UserCode.reasons(of(build(starts, before)), of(build(starts, after))))
        .containsExactly("the call of ToStringBuilder.setDefaultStyle in Boot.Style.run changed");
    assertThat(of(build(styles, before)).undeclared())
        .map(Undeclared::kind, Undeclared::library)
        .containsExactly(tuple(Kind.SETTING, "org.partner"));
  }

  @Test
  void aSettingCountsInALauncherThatTheMainClassDoesNotName() throws Exception {
    String launcher =
        """
        package app;
        import org.apache.commons.lang3.builder.*;
        public class Launcher {
          public static Object start(java.util.concurrent.Callable<?> run) throws Exception {
            Runnable later = () -> ToStringBuilder.setDefaultStyle(ToStringStyle.JSON_STYLE);
            return run.call();
          }
        }""";
    try (URLClassLoader loader = load(build(PRINTS, Map.of("app/Launcher.java", launcher)))) {
      Callable<Fingerprint> run = () -> UserCode.of(loader.loadClass("app.Main"));
      Object launched =
          loader.loadClass("app.Launcher").getMethod("start", Callable.class).invoke(null, run);

      assertThat(UserCode.reasons(run.call(), (Fingerprint) launched))
          .contains(
              "the call of ToStringBuilder.setDefaultStyle in a lambda in Launcher.start is now used");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "jdk.xml.entityReplacementLimit, true",
    "java.properties.date, true",
    "org.apache.avro.limits.bytes.maxLength, true",
    "avro.validate, true",
    "com.fasterxml.jackson.unused, false",
    "java.net.useSystemProxies, false",
    "run.id, false"
  })
  void aPropertyCountsIfTheJdkOrALibraryInUseMayReadIt(String name, boolean counts)
      throws Exception {
    try (URLClassLoader loader =
        load(build("static Fn root() { return x -> GenericData.get().toString(x); }"))) {
      Class<?> main = loader.loadClass("app.Main");
      Fingerprint unset = UserCode.of(main);
      System.setProperty(name, "2000000000");
      Fingerprint set = UserCode.of(main);
      System.setProperty(name, "2000000001");

      assertThat(UserCode.reasons(unset, set)).hasSize(counts ? 1 : 0);
      assertThat(UserCode.reasons(set, UserCode.of(main)))
          .isEqualTo(counts ? List.of("the JVM's property " + name + " changed") : List.of());
    } finally {
      System.clearProperty(name);
    }
  }

  @Test
  void aFileThatSuchAPropertyNamesCountsToo() throws Exception {
    Path classes = build("static Fn root() { return x -> x; }");
    Path file = Files.writeString(folder.resolve("overrides.properties"), "a=1");
    System.setProperty("java.security.properties", "=" + file);
    try {
      Fingerprint before = of(classes);
      Files.writeString(file, "a=2");

      assertThat(UserCode.reasons(before, of(classes)))
          .containsExactly("the JVM's property java.security.properties changed");
    } finally {
      System.clearProperty("java.security.properties");
    }
  }
}

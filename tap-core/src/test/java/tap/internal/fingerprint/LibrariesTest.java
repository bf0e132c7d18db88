package tap.internal.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;
import static tap.internal.fingerprint.UserCode.reasons;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectOutput;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificFixed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tap.internal.fingerprint.analysis.Fingerprinter;
import tap.internal.fingerprint.code.Program;

/** Jars, resources and services. */
class LibrariesTest {
  private static final String CALLS_A = "static Fn root() { return x -> a.Lib.f(); }";

  @TempDir Path folder;

  private Path library(String name, String result, Path... needs) throws Exception {
    String source =
        "package "
            + name
            + "; public class Lib { public static long f() { return "
            + result
            + "; }}";
    Path classes = UserCode.build(folder, Map.of(name + "/Lib.java", source), List.of(needs));
    return UserCode.jar(Files.createTempDirectory(folder, "lib").resolve(name + ".jar"), classes);
  }

  private Path program(String body, Map<String, String> more, Path... needs) throws Exception {
    Map<String, String> files = new HashMap<>(more);
    files.put("app/Main.java", UserCode.main(body));
    return UserCode.build(folder, files, List.of(needs));
  }

  @Test
  void followsTheMethodsThatAreCalledInAnyJar() throws Exception {
    Path b = library("b", "1");
    Path a = library("a", "b.Lib.f()", b);
    Path app = program(CALLS_A, Map.of(), a);
    Fingerprint before = UserCode.of(app, a, b, library("c", "1"));

    Path withUnusedMethod = library("a", "b.Lib.f(); } static long g() { return 2", b);
    assertThat(reasons(before, UserCode.of(app, withUnusedMethod, b, library("c", "2")))).isEmpty();
    assertThat(reasons(before, UserCode.of(app, a, library("b", "2"))))
        .containsExactly("code of Lib.f changed");
    assertThat(UserCode.of(app, a, library("b", "System.currentTimeMillis()")).undeclared())
        .map(Undeclared::message)
        .containsExactly(
            "a lambda in Main.root (line 2) uses Lib.f, where Lib.f (line 1) reads the clock with"
                + " System.currentTimeMillis; if that cannot change a row, say so with"
                + " tap.vouchFor(\"a\"), or give the phase a version(...)");
  }

  @Test
  void aLibraryThatIsVouchedForCountsWholeWithWhatItCalls() throws Exception {
    Path b = library("b", "System.currentTimeMillis()");
    Path a = library("a", "b.Lib.f()", b);
    Path app = program(CALLS_A, Map.of(), a);
    Fingerprint before = vouchingForA(app, a, b, library("c", "1"));

    Path rebuiltAndRenamed = Files.move(library("a", "b.Lib.f()", b), folder.resolve("a-2.jar"));
    assertThat(reasons(before, vouchingForA(app, rebuiltAndRenamed, b, library("c", "2"))))
        .isEmpty();
    assertThat(reasons(before, vouchingForA(app, library("a", "b.Lib.f() + 1", b), b)))
        .containsExactly("library a changed");
    assertThat(reasons(before, vouchingForA(app, a, library("b", "2"))))
        .containsExactly("library b changed");
  }

  private static Fingerprint vouchingForA(Path... classPath) throws Exception {
    try (URLClassLoader loader = UserCode.loader(null, classPath)) {
      return UserCode.vouching(loader.loadClass("app.Main"), "a");
    }
  }

  @Test
  void pastTheBoundThePhaseRerunsAndAllCodeCounts() throws Exception {
    Map<String, String> sources = new HashMap<>();
    for (int type = 0; type < 21; type++) {
      StringBuilder methods = new StringBuilder();
      for (int i = 0; i < 1000; i++) {
        methods.append("static long f%d() { return f%d(); }".formatted(i, i + 1));
      }
      sources.put(
          "big/C" + type + ".java",
          "package big; public class C%d { public static long f() { return f0(); } %s static long f1000() { return %s; }}"
              .formatted(type, methods, type < 20 ? "C" + (type + 1) + ".f()" : "1"));
    }
    Path big = UserCode.build(folder, sources, List.of());
    Path app = program("static Fn root() { return x -> big.C0.f(); }", Map.of(), big);
    Fingerprint found = UserCode.of(app, big);

    assertThat(found.undeclared())
        .map(Undeclared::message)
        .singleElement()
        .asString()
        .contains("uses C0.f", "over 20000 methods", "vouchFor(\"big\")");
    assertThat(found.parts()).containsKey("some code on the class path").hasSizeLessThan(300);
  }

  @Test
  void aJarRewrittenWithItsTimeKeptIsReadAgain() throws Exception {
    Path a = library("a", "10");
    Path other = library("a", "11");
    Path app = program(CALLS_A, Map.of(), a);
    Fingerprint before = UserCode.of(app, a);
    FileTime time = Files.getLastModifiedTime(a);

    Files.write(a, Files.readAllBytes(other));
    Files.setLastModifiedTime(a, time);

    assertThat(reasons(before, UserCode.of(app, a))).containsExactly("code of Lib.f changed");
  }

  @Test
  void theCacheIsWrittenOnlyOnRequestAndMayBeDamagedOrUnwritable() throws Exception {
    Path a = library("a", "1");
    Path app = program(CALLS_A, Map.of(), a);
    Path cache = folder.resolve("work/cache");
    Thread.sleep(60); // What has only just been written is not cached.
    String digest = withCache(cache, false, app, a);
    assertThat(cache.getParent()).doesNotExist();

    assertThat(withCache(cache, true, app, a)).isEqualTo(digest);
    Path file = cache.resolve("analysis");
    String saved = Files.readString(file);
    assertThat(withCache(cache, true, app, a)).isEqualTo(digest);

    Files.writeString(file, saved.replace(digest, "damage"));
    assertThat(withCache(cache, true, app, a)).isEqualTo(digest);
    assertThat(file).hasContent(saved);
    assertThat(withCache(file.resolve("under a file"), true, app, a)).isEqualTo(digest);

    // A class that now comes first on the class path hides the one that was analysed.
    String hiding = "package a; public class Lib { public static long f() { return 2; }}";
    UserCode.buildInto(app, Map.of("a/Lib.java", hiding), List.of());
    assertThat(withCache(cache, true, app, a)).isNotEqualTo(digest);
  }

  private static String withCache(Path cache, boolean save, Path... classPath) throws Exception {
    try (URLClassLoader loader = UserCode.loader(null, classPath)) {
      Class<?> main = loader.loadClass("app.Main");
      Fingerprinter fingerprinter =
          new Fingerprinter(new Program(main, List.of(), List.of()), cache);
      Roots roots = UserCode.roots(UserCode.call(main, "root"));
      String digest = fingerprinter.ofAll(List.of(roots)).get(0).digest();
      if (save) {
        fingerprinter.saveCache();
      }
      return digest;
    }
  }

  @Test
  void theMainClassesJarIsTheUsersWhetherPackedOrNot() throws Exception {
    Path classes =
        program(
            "static Fn root() { return x -> util.Now.get(); }",
            Map.of(
                "util/Now.java",
                "package util; public class Now { public static long get() {"
                    + " return System.currentTimeMillis(); }}"));
    Fingerprint packed = UserCode.of(UserCode.jar(folder.resolve("my app+1.jar"), classes));

    assertThat(packed.digest()).isEqualTo(UserCode.of(classes).digest());
    assertThat(packed.undeclared())
        .map(Undeclared::what)
        .containsExactly("System.currentTimeMillis");
  }

  @Test
  void aNamedResourceCountsAloneAndAComputedNameCountsAll() throws Exception {
    Map<String, String> resources = Map.of("app/stop.txt", "a", "other.txt", "a");
    String body = "static Fn root() { return x -> Main.class.getResourceAsStream(%s); }";
    Path named = program(body.replace("%s", "\"stop.txt\""), resources);
    Path computed = program(body.replace("%s", "x.isEmpty() ? x : \"stop.txt\""), resources);
    Fingerprint namedBefore = UserCode.of(named);
    Fingerprint computedBefore = UserCode.of(computed);
    assertThat(reasons(computedBefore, UserCode.of(computed))).isEmpty();

    Files.writeString(named.resolve("other.txt"), "b");
    Files.writeString(computed.resolve("other.txt"), "b");
    assertThat(reasons(namedBefore, UserCode.of(UserCode.jar(folder.resolve("n.jar"), named))))
        .isEmpty();
    assertThat(reasons(computedBefore, UserCode.of(computed)))
        .containsExactly("a resource on the class path changed");

    Files.writeString(named.resolve("app/stop.txt"), "b");
    assertThat(reasons(namedBefore, UserCode.of(named)))
        .containsExactly("resource app/stop.txt changed");
  }

  @Test
  void followsAServiceToItsProviders() throws Exception {
    String body =
        """
        public interface Rule { int f(); }
        public static class One implements Rule { public int f() { return «1¦3»; } }
        public static class Two implements Rule { public int f() { return 2; } }
        static Fn root() { return x -> ServiceLoader.load(Rule.class).findFirst().get().f(); }""";
    String list = "META-INF/services/app.Main$Rule";
    Map<String, String> providers = Map.of(list, "app.Main$One\napp.Main$Two");
    Path classes = program(UserCode.before(body), providers);
    Fingerprint before = UserCode.of(classes);

    assertThat(reasons(before, UserCode.of(program(UserCode.after(body), providers))))
        .containsExactly("code of Main.One.f changed");
    Files.writeString(classes.resolve(list), "# Rules\r\napp.Main$One\r\napp.Main$Two # last\r\n");
    assertThat(reasons(before, UserCode.of(classes))).isEmpty();
    Files.writeString(classes.resolve(list), "app.Main$Two\napp.Main$One");
    assertThat(reasons(before, UserCode.of(classes)))
        .containsExactly("the list of providers of Main.Rule changed");
  }

  /** A mapper that uses real libraries in the ordinary way. */
  static final class Parser implements UnaryOperator<String> {
    private static final Logger LOG = LoggerFactory.getLogger(Parser.class);
    private static final ObjectMapper JSON = new ObjectMapper();

    @Override
    public String apply(String line) {
      LOG.debug("Parsing {}", line);
      return JSON.valueToTree(new Bean()).toString();
    }
  }

  static final class Bean {
    public int getAnswer() {
      return 42;
    }
  }

  @Test
  void aMapperThatLogsAndBindsJsonIsSkippedEvenAfterItHasRun() throws Exception {
    Fingerprint before = UserCode.ofEach(getClass(), List.of(Parser.class)).get(0);

    assertThat(new Parser().apply("line")).isEqualTo("{\"answer\":42}");
    assertThat(reasons(before, UserCode.ofEach(getClass(), List.of(Parser.class)).get(0)))
        .isEmpty();
    assertThat(before.parts())
        .containsKeys("library com.fasterxml.jackson", "code of LibrariesTest.Bean.getAnswer");
    assertThat(before.parts().keySet())
        .noneMatch(name -> name.contains("slf4j") || name.equals("Tap"));
  }

  /** Has the static fields of a class that Avro generates. */
  public static final class Checksum extends SpecificFixed {
    private static final long serialVersionUID = 1;
    static final Schema SCHEMA = Schema.createFixed("Checksum", "", "app", 1);
    private static final SpecificDatumWriter<Checksum> WRITER = new SpecificDatumWriter<>(SCHEMA);

    @Override
    public Schema getSchema() {
      return SCHEMA;
    }

    @Override
    public void writeExternal(ObjectOutput out) throws IOException {
      WRITER.write(this, SpecificData.getEncoder(out));
    }

    @Override
    public void readExternal(ObjectInput in) throws IOException {
      in.readFully(bytes());
    }
  }

  @Test
  void aGeneratedClassesSchemaAndCodecsCountByTheirCode() throws Exception {
    Fingerprint found = UserCode.ofEach(getClass(), List.of(Checksum.class)).get(0);

    assertThat(found.undeclared()).isEmpty();
    assertThat(found.fieldsRead()).isEmpty();
    assertThat(found.parts())
        .containsKey("the code that builds static field LibrariesTest.Checksum.SCHEMA");
  }
}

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
  void countsTheLibrariesCalledDirectlyOrNotAndNeverSearchesThem() throws Exception {
    Path b = library("b", "System.nanoTime()");
    Path a = library("a", "b.Lib.f()", b);
    Path unused = library("c", "1");
    Path app = program(CALLS_A, Map.of(), a);
    Fingerprint before = UserCode.of(app, a, b, unused);
    Path rebuiltAndRenamed = Files.move(library("a", "b.Lib.f()", b), folder.resolve("a-2.jar"));

    assertThat(reasons(before, UserCode.of(app, rebuiltAndRenamed, b, library("c", "2"))))
        .isEmpty();
    assertThat(reasons(before, UserCode.of(app, library("a", "b.Lib.f() + 1", b), b)))
        .containsExactly("library a.jar changed");
    assertThat(reasons(before, UserCode.of(app, a, library("b", "2"))))
        .containsExactly("library b.jar changed");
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

    assertThat(reasons(before, UserCode.of(app, a))).containsExactly("library a.jar changed");
  }

  @Test
  void theCacheIsWrittenOnlyOnRequestAndMayBeDamagedOrUnwritable() throws Exception {
    Path a = library("a", "1");
    Path app = program(CALLS_A, Map.of(), a);
    Path cache = folder.resolve("work/cache");
    String digest = withCache(cache, false, app, a);
    assertThat(cache.getParent()).doesNotExist();

    assertThat(withCache(cache, true, app, a)).isEqualTo(digest);
    Path file = cache.resolve("libraries");
    String saved = Files.readString(file);
    assertThat(withCache(cache, true, app, a)).isEqualTo(digest);

    Files.writeString(file, saved.replace("*\0", "*\0damage"));
    assertThat(withCache(cache, true, app, a)).isEqualTo(digest);
    assertThat(file).hasContent(saved);
    assertThat(withCache(file.resolve("under a file"), true, app, a)).isEqualTo(digest);
  }

  private static String withCache(Path cache, boolean save, Path... classPath) throws Exception {
    try (URLClassLoader loader = UserCode.loader(null, classPath)) {
      Class<?> main = loader.loadClass("app.Main");
      Fingerprinter fingerprinter = new Fingerprinter(main, List.of(), cache);
      Roots roots = new Roots(List.of(UserCode.call(main, "root")), UnaryOperator.identity());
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
                    + " return System.nanoTime(); }}"));
    Fingerprint packed = UserCode.of(UserCode.jar(folder.resolve("my app+1.jar"), classes));

    assertThat(packed.digest()).isEqualTo(UserCode.of(classes).digest());
    assertThat(packed.undeclared()).map(Undeclared::what).containsExactly("System.nanoTime");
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
        .containsExactly("a resource in " + computed.getFileName() + " changed");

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
  void aMapperThatLogsAndBindsJsonIsSkippedEvenAfterItHasRun() {
    Fingerprint before = UserCode.ofEach(getClass(), List.of(Parser.class)).get(0);

    assertThat(new Parser().apply("line")).isEqualTo("{\"answer\":42}");
    assertThat(reasons(before, UserCode.ofEach(getClass(), List.of(Parser.class)).get(0)))
        .isEmpty();
    assertThat(before.parts()).containsKeys("Tap", "code of LibrariesTest.Bean.getAnswer");
    assertThat(before.parts().keySet()).anyMatch(name -> name.contains("jackson-annotations"));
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
  void aGeneratedClassesSchemaAndCodecsCountByTheirCode() {
    Fingerprint found = UserCode.ofEach(getClass(), List.of(Checksum.class)).get(0);

    assertThat(found.undeclared()).isEmpty();
    assertThat(found.statics()).isEmpty();
    assertThat(found.parts())
        .containsKey("the code that builds static field LibrariesTest.Checksum.SCHEMA");
  }
}

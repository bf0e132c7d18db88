package tap.internal.fingerprint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jdk.jshell.JShell;
import jdk.jshell.SnippetEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import tap.internal.fingerprint.Undeclared.Kind;
import tap.internal.fingerprint.analysis.Fingerprinter;

/** Fat jars, and the other ways in which a program gets loaded. */
class LaunchersTest {
  /** Prints the digest, the undeclared calls, and then a line for each part. */
  private static final String REPORT =
      """
      public static String report(String... vouched) throws Exception {
        var roots = new tap.internal.fingerprint.Roots(List.of(root()), object -> object, List.of(), Map.of());
        var program = new tap.internal.fingerprint.code.Program(Main.class, List.of(), List.of(vouched));
        var found = new tap.internal.fingerprint.analysis.Fingerprinter(program, null)
            .ofAll(List.of(roots)).get(0);
        String text = found.digest() + "\\n" + found.undeclared().stream().map(u -> u.what()).toList();
        for (var part : found.parts().entrySet()) { text += "\\n" + part; }
        return text;
      }
      public static void main(String[] args) throws Exception { System.out.print(report()); }
      """;

  @TempDir Path folder;

  private static List<Path> tap() throws Exception {
    return List.of(
        UserCode.locationOf(Fingerprinter.class),
        UserCode.locationOf(ClassReader.class),
        UserCode.locationOf(ClassNode.class),
        UserCode.locationOf(Analyzer.class));
  }

  /** The names of the parts in which two reports differ. */
  private static List<String> differences(String before, String after) {
    List<String> names = new ArrayList<>();
    after
        .lines()
        .skip(2)
        .filter(line -> !before.contains(line))
        .forEach(line -> names.add(line.substring(0, line.indexOf('='))));
    assertThat(before.substring(0, 32).equals(after.substring(0, 32))).isEqualTo(names.isEmpty());
    return names;
  }

  @Test
  void aFatJarIsFollowedAsItsPartsWouldBe() throws Exception {
    Path all = Files.createDirectory(folder.resolve("hadoop-unjar1"));
    copy(tap().get(0), "tap", all);
    for (Path asm : tap().subList(1, 4)) {
      copy(asm, "org", all);
    }
    String body = "static Fn root() { return x -> app.util.Code.f() + org.used.Code.f(); }";
    write(all, "org.unused", "1");
    write(all, "org.used", "System.currentTimeMillis()");
    write(all, "app.util", "1");
    UserCode.buildInto(all, Map.of("app/Main.java", UserCode.main(body + REPORT)), List.of());
    Path jar = UserCode.jar(folder.resolve("1.jar"), all);
    String before = report(List.of(), jar);

    assertThat(before.lines()).element(1).isEqualTo("[System.currentTimeMillis]");
    assertThat(report(List.of("org.used"), jar).lines()).element(1).isEqualTo("[]");
    assertThat(report(List.of(), all)).as("unpacked").isEqualTo(before);
    assertThat(
            java(
                "-cp",
                UserCode.locationOf(getClass()).toString(),
                RunJar.class.getName(),
                all.toString(),
                jar.toString()))
        .isEqualTo(before);

    write(all, "org.unused", "2");
    write(all, "app.util", "\n/* moved */ 1");
    write(all, "tap.examples", "1");
    assertThat(differences(before, repack(all))).isEmpty();
    write(all, "app.util", "2");
    assertThat(differences(before, repack(all))).containsExactly("code of Code.f");
    write(all, "app.util", "1");
    write(all, "tap.query", "1");
    assertThat(differences(before, repack(all))).isEmpty();
    write(all, "org.used", "2");
    assertThat(differences(before, repack(all))).containsExactly("code of Code.f");
  }

  /** Loads a program as Hadoop's RunJar does: from the unpacked folder, then from the jar. */
  static final class RunJar {
    public static void main(String[] args) throws Exception {
      URL[] urls = {Path.of(args[0]).toUri().toURL(), Path.of(args[1]).toUri().toURL()};
      try (URLClassLoader loader = new URLClassLoader(urls)) {
        loader.loadClass("app.Main").getMethod("main", String[].class).invoke(null, (Object) args);
      }
    }

    private RunJar() {}
  }

  private static void write(Path classes, String name, String result) throws IOException {
    String source =
        "package "
            + name
            + "; public class Code { public static long f() { return "
            + result
            + "; }}";
    UserCode.buildInto(classes, Map.of("Code.java", source), List.of());
  }

  private static void copy(Path origin, String tree, Path to) throws IOException {
    try (FileSystem zip = Files.isDirectory(origin) ? null : FileSystems.newFileSystem(origin)) {
      Path root = zip == null ? origin : zip.getPath("/");
      try (Stream<Path> files = Files.walk(root.resolve(tree))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          Path target = to.resolve(root.relativize(file).toString());
          Files.createDirectories(target.getParent());
          Files.copy(file, target);
        }
      }
    }
  }

  private String repack(Path all) throws Exception {
    return report(List.of(), UserCode.jar(Files.createTempFile(folder, "app", ".jar"), all));
  }

  private static String report(List<String> vouched, Path... classPath) throws Exception {
    try (URLClassLoader loader = UserCode.loader(ClassLoader.getPlatformClassLoader(), classPath)) {
      Object packages = vouched.toArray(new String[0]);
      return (String)
          loader.loadClass("app.Main").getMethod("report", String[].class).invoke(null, packages);
    }
  }

  @Test
  void theSourceLauncherGivesTheSameDigestInEveryJvmUntilTheCodeChanges() throws Exception {
    String body =
        """
        enum Colour { RED, GREEN, BLUE }
        static final Set<String> STOP = Set.of("a", "b", "c", "d", "e", "f", "g");
        static final Map<Object, Colour> BY_IDENTITY = new HashMap<>();
        static { for (Colour colour : Colour.values()) { BY_IDENTITY.put(colour, colour); } }
        static int f() { return «1¦2»; }
        static Fn root() {
          Map<String, Fn> rules = Map.of("a", x -> 1, "b", x -> 2, "c", x -> 3);
          return x -> List.of(STOP, BY_IDENTITY, rules, f());
        }
        """
            + REPORT;
    String before = launch(UserCode.before(body));

    assertThat(before.lines()).element(1).isEqualTo("[]");
    assertThat(launch(UserCode.before(body))).isEqualTo(before);
    assertThat(differences(before, launch(UserCode.after(body)))).containsExactly("code of Main.f");
  }

  private String launch(String body) throws Exception {
    // Since Java 22 the launcher wants the file in its package's folder.
    Path app = Files.createDirectories(folder.resolve("app"));
    Path source = Files.writeString(app.resolve("Main.java"), UserCode.main(body));
    return java("-cp", UserCode.join(tap()), source.toString());
  }

  private static String java(String... arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-XX:TieredStopAtLevel=1");
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  @Test
  void codeTypedIntoJshellAlwaysRuns() throws Exception {
    try (JShell shell = JShell.builder().executionEngine("local").build()) {
      shell.addToClasspath(tap().get(0).toString());
      shell.eval("import tap.internal.fingerprint.*;");
      shell.eval("import java.util.*;");
      shell.eval("import tap.internal.fingerprint.analysis.*;");
      shell.eval("class Mapper {}");
      List<SnippetEvent> result =
          shell.eval(
              "new Fingerprinter(Mapper.class).ofAll(List.of(new Roots("
                  + "List.of(Mapper.class), x -> x, List.of(), Map.of()))).get(0).undeclared().get(0).kind()");

      assertThat(result).map(SnippetEvent::value).containsExactly("UNREADABLE_CODE");
    }
  }

  /** Defines classes from one folder while naming another as their source. */
  static final class MisleadingLoader extends ClassLoader {
    private final Path classes;
    private final ProtectionDomain domain;

    MisleadingLoader(Path classes, Path claimed) throws IOException {
      this.classes = classes;
      domain =
          new ProtectionDomain(new CodeSource(claimed.toUri().toURL(), new Certificate[0]), null);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      try {
        byte[] bytes = Files.readAllBytes(classes.resolve(name.replace('.', '/') + ".class"));
        return defineClass(name, bytes, 0, bytes.length, domain);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }

  private static Map<String, String> returning(int result) {
    return Map.of(
        "app/Main.java", UserCode.main("static Fn root() { return x -> " + result + "; }"));
  }

  @Test
  void codeThatACustomLoaderDefinesAlwaysRuns() throws Exception {
    Path old = UserCode.build(folder, returning(1), List.of());
    Path current = UserCode.build(folder, returning(2), List.of());

    assertThat(UserCode.of(new MisleadingLoader(current, old).loadClass("app.Main")).undeclared())
        .map(Undeclared::kind)
        .containsOnly(Kind.UNREADABLE_CODE);
  }

  @Test
  void oldCodeStillRunningIsNotRecordedAsTheNewCodeOnDisk() throws Exception {
    Path classes = UserCode.build(folder, returning(1), List.of());
    Path unrelated = UserCode.build(folder, returning(2), List.of());
    try (URLClassLoader loader = UserCode.loader(null, classes)) {
      Class<?> running = loader.loadClass("app.Main");
      UserCode.of(running);
      Thread.sleep(20); // File times lag the clock by a tick.
      UserCode.buildInto(classes, returning(2), List.of());

      assertThat(UserCode.of(classes).digest())
          .isEqualTo(UserCode.of(unrelated).digest())
          .isNotEqualTo(UserCode.of(running).digest());
    }
  }
}

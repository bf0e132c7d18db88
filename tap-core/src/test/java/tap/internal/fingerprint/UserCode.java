package tap.internal.fingerprint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import tap.internal.fingerprint.analysis.Fingerprinter;
import tap.internal.fingerprint.code.Program;

/**
 * Compiles and fingerprints small programs. A program is the body of {@code app.Main}, whose method
 * {@code root()} gives a stage's root. {@code «old¦new»} in a source marks an edit.
 */
final class UserCode {
  private static final Pattern EDIT = Pattern.compile("«([^¦]*)¦([^»]*)»");
  private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
  private static final StandardJavaFileManager FILES =
      COMPILER.getStandardFileManager(null, null, UTF_8);

  private UserCode() {}

  static String before(String source) {
    return EDIT.matcher(source).replaceAll(edit -> Matcher.quoteReplacement(edit.group(1)));
  }

  static String after(String source) {
    return EDIT.matcher(source).replaceAll(edit -> Matcher.quoteReplacement(edit.group(2)));
  }

  /** The source of {@code app.Main}; the body starts on line 2. */
  static String main(String body) {
    return "package app; import java.io.*; import java.util.*; import java.util.function.*;"
        + " import java.time.*; import java.nio.file.*; import java.util.concurrent.atomic.*;"
        + " public class Main { public interface Fn extends Serializable {"
        + " Object apply(String x) throws Exception; }\n"
        + body
        + "\n}";
  }

  /** Writes files into a new folder under {@code parent}, and compiles the sources among them. */
  static Path build(Path parent, Map<String, String> files, List<Path> classPath, String... options)
      throws IOException {
    Path classes = Files.createTempDirectory(parent, "classes");
    buildInto(classes, files, classPath, options);
    return classes;
  }

  static void buildInto(
      Path classes, Map<String, String> files, List<Path> classPath, String... options)
      throws IOException {
    Path sourceFolder = Files.createTempDirectory(classes.getParent(), "src");
    List<Path> sources = new ArrayList<>();
    for (Map.Entry<String, String> file : files.entrySet()) {
      boolean isSource = file.getKey().endsWith(".java");
      Path path = (isSource ? sourceFolder : classes).resolve(file.getKey());
      Files.createDirectories(path.getParent());
      Files.writeString(path, file.getValue());
      if (isSource) {
        sources.add(path);
      }
    }
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(List.of("-proc:none", "-d", classes.toString()));
    arguments.addAll(List.of("-cp", classes + File.pathSeparator + join(classPath)));
    StringWriter errors = new StringWriter();
    boolean compiled =
        COMPILER
            .getTask(
                errors, FILES, null, arguments, null, FILES.getJavaFileObjectsFromPaths(sources))
            .call();
    assertThat(compiled).as(errors.toString()).isTrue();
  }

  static String join(List<Path> classPath) {
    return String.join(File.pathSeparator, classPath.stream().map(Path::toString).toList());
  }

  /** Packs a folder, with a manifest and entry times that differ in every build. */
  static Path jar(Path jar, Path folder) throws IOException {
    Files.createDirectories(jar.getParent());
    Files.deleteIfExists(jar);
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar));
        Stream<Path> files = Files.walk(folder)) {
      out.setLevel(1);
      out.putNextEntry(new ZipEntry("META-INF/MANIFEST.MF"));
      out.write(("Manifest-Version: 1.0\nBuilt: " + System.nanoTime() + "\n").getBytes(UTF_8));
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        ZipEntry entry = new ZipEntry(folder.relativize(file).toString().replace('\\', '/'));
        entry.setTime(System.nanoTime() % 1_000_000_000_000L);
        if (!entry.getName().equals("META-INF/MANIFEST.MF")) {
          out.putNextEntry(entry);
          Files.copy(file, out);
        }
      }
    }
    return jar;
  }

  static Path locationOf(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  static URLClassLoader loader(ClassLoader parent, Path... classPath) throws IOException {
    URL[] urls = new URL[classPath.length];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = classPath[i].toUri().toURL();
    }
    return new URLClassLoader(urls, parent);
  }

  static Fingerprint ofBody(Path folder, String body) throws Exception {
    return of(build(folder, Map.of("app/Main.java", main(body)), List.of()));
  }

  /** Loads the program afresh, as a new run would, and fingerprints its root. */
  static Fingerprint of(Path... classPath) throws Exception {
    try (URLClassLoader loader = loader(ClassLoader.getPlatformClassLoader(), classPath)) {
      return of(loader.loadClass("app.Main"));
    }
  }

  static Fingerprint of(Class<?> main) throws Exception {
    return ofEach(main, List.of(call(main, "root"))).get(0);
  }

  /** The fingerprint of the root of a program that vouches for some libraries or agents. */
  static Fingerprint vouching(Class<?> main, String... vouched) throws Exception {
    return new Fingerprinter(new Program(main, List.of(), List.of(vouched)), null)
        .ofAll(List.of(roots(call(main, "root"))))
        .get(0);
  }

  static List<Fingerprint> ofEach(Class<?> main, List<?> roots) throws IOException {
    List<Roots> stages = new ArrayList<>();
    for (Object root : roots) {
      stages.add(roots(root));
    }
    return new Fingerprinter(main).ofAll(stages);
  }

  static Roots roots(Object root) {
    return new Roots(List.of(root), UnaryOperator.identity(), List.of(), Map.of());
  }

  static Object call(Class<?> main, String name) throws Exception {
    var method = main.getDeclaredMethod(name);
    method.setAccessible(true);
    return method.invoke(null);
  }

  /** Why the second fingerprint reruns a phase that the first describes; empty if it does not. */
  static List<String> reasons(Fingerprint before, Fingerprint after) {
    List<String> reasons = new ArrayList<>();
    if (!after.digest().equals(before.digest())) {
      reasons.addAll(after.changesSince(before.parts()));
    }
    after.undeclared().forEach(found -> reasons.add(found.message()));
    return reasons;
  }

  /** The reasons to rerun after a body's edit. */
  static List<String> reasonsAfterEdit(Path folder, String body) throws Exception {
    return reasons(ofBody(folder, before(body)), ofBody(folder, after(body)));
  }
}

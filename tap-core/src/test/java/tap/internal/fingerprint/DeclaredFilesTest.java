package tap.internal.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.internal.fingerprint.analysis.Fingerprinter;

/**
 * Each row is a stage that declares a.txt, dir and g/*.txt, and what is found in it. Of several
 * paths that a call may open, only one that exists is named.
 */
class DeclaredFilesTest {
  private static final List<String> DECLARED = List.of("a.txt", "dir", "g/*.txt");
  private static final Map<String, List<String>> PARAMETERS =
      Map.of("a", List.of("a.txt"), "b", List.of("b.txt"), "both", List.of("a.txt,dir/x"));
  private static final String MEMBERS =
      """
      static final Path A = Path.of("a.txt");
      static final List<String> BOTH = List.of("a.txt", "pom.xml");
      static final Map<String, String> SETTINGS = Map.of("file", "b.txt", "password", "s3cret");
      static tap.TapContext<?> context() { return null; }
      static String read(String path) throws IOException { return Files.readString(Path.of(path)); }
      static long size(Path path) { return path.toFile().length(); }
      static String name() { return "a.txt"; }
      static int count(File file) {
        int n = 1;
        for (File child : file.listFiles()) { n += count(child); }
        return n;
      }
      static Fn captured(String path) { return x -> read(path); }
      static Fn each(List<String> paths) { return x -> { for (String p : paths) read(p); return x; }; }
      record Config(String path) implements Serializable {}
      static Fn configured(Config config) { return x -> read(config.path()); }
      static class Row { String path = "a.txt"; }
      static class Mapper implements Fn {
        final String path;
        transient Path later;
        Mapper(String path) { this.path = path; }
        public Object apply(String x) throws Exception {
          later = Paths.get(path);
          return Files.readAllLines(later);
        }
      }
      """;

  private static final String TABLE =
      """
      x -> read("a.txt") => nothing
      x -> read("./dir/../a.txt") + read(name()) => nothing
      x -> Files.size(A) + new FileReader(A.toFile().getAbsolutePath()).read() => nothing
      x -> read(context().get("a")) => nothing
      x -> read(context().inputPath()) => nothing
      x -> { for (String p : context().get("both").split(",")) read(p.trim()); return x; } => nothing
      captured("a.txt") => nothing
      each(List.of("a.txt", "dir/b.txt")) => nothing
      configured(new Config("a.txt")) => nothing
      new Mapper("a.txt")::apply => nothing
      x -> read("dir/" + x + ".txt") + read(String.format("%s/%s", "dir", x)) => nothing
      x -> size(Path.of("dir", x)) + size(Path.of("dir").resolve(x)) => nothing
      x -> new Scanner(new File("dir", x), "UTF-8") => nothing
      x -> Files.list(Path.of("dir")).filter(Files::isRegularFile).mapToLong(p -> size(p)) => nothing
      x -> { for (Path p : Files.newDirectoryStream(Path.of("dir"))) size(p); return x; } => nothing
      x -> count(new File("dir")) => nothing
      x -> read("g/one.txt") => nothing
      x -> new HashMap<Path, Long>().computeIfAbsent(A, Main::size) => nothing
      x -> read("a.txt") + read("pom.xml") => Files.readString (pom.xml)
      x -> read(x.isEmpty() ? "a.txt" : "pom.xml") => Files.readString (pom.xml)
      x -> read(context().get("b")) => Files.readString (b.txt)
      x -> read(BOTH.get(x.length())) => Files.readString (pom.xml)
      x -> { String p = name(); p = p + ".idx"; return read(p); } => Files.readString (a.txt.idx)
      x -> { String p = name(); try { p = "pom.xml"; read(name()); p = name(); } catch (Exception e) { read(p); } return x; } => Files.readString (pom.xml)
      x -> Files.copy(A, Path.of("b.txt")) => Files.copy (b.txt)
      x -> size(A.resolveSibling("b.txt")) => File.length (b.txt)
      x -> size(Path.of("dir").resolve("/b.txt")) => File.length (/b.txt)
      x -> read("g/one.csv") => Files.readString (g/one.csv)
      x -> read("dirty.txt") => Files.readString (dirty.txt)
      captured("b.txt") => Files.readString (b.txt)
      each(List.of("a.txt", "pom.xml")) => Files.readString (pom.xml)
      new Mapper("b.txt")::apply => Files.readAllLines (b.txt)
      x -> new com.fasterxml.jackson.core.JsonFactory().createParser(new File("b.txt")) => JsonFactory.createParser (b.txt)
      x -> read(SETTINGS.get("file")) => Files.readString (b.txt)
      x -> read(SETTINGS.get(x)) => nothing
      x -> read("img/" + x) => Files.readString (img)
      x -> read(System.getProperty("tap.unset", "b.txt")) => Files.readString (b.txt)
      x -> new java.net.URL("file:b.txt").openStream() => URL.openStream (b.txt)
      x -> new org.xml.sax.InputSource("b.txt") => new InputSource (b.txt)
      x -> java.sql.DriverManager.getConnection("jdbc:h2:./dir/db;IFEXISTS=TRUE") => nothing
      x -> java.sql.DriverManager.getConnection("jdbc:sqlite:b.db") => DriverManager.getConnection
      x -> read("a.txt") + read(x) => untraced
      x -> read("dir" + x) => untraced
      x -> read(name().replace('a', 'b')) => untraced
      x -> read(context().inputPath() + ".meta") => untraced
      x -> read(Row.class.cast(x).path) => untraced
      x -> { StringBuilder p = new StringBuilder(name()); p.append(x); return read(p.toString()); } => untraced
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"-XDstringConcat=indyWithConstants", "-XDstringConcat=inline"})
  void aDeclarationExcusesOnlyThePathsThatItCovers(String concatenation) throws Exception {
    List<String> stages = TABLE.lines().map(row -> row.substring(0, row.indexOf(" => "))).toList();
    String root =
        "static Object root() { return List.<Fn>of(" + String.join(",\n", stages) + "); }";
    List<Path> classPath =
        List.of(
            UserCode.locationOf(Fingerprinter.class),
            UserCode.locationOf(com.fasterxml.jackson.core.JsonFactory.class));
    Map<String, String> files = Map.of("app/Main.java", UserCode.main(MEMBERS + root));
    Path classes = UserCode.build(folder, files, classPath, concatenation);

    List<String> actual = new ArrayList<>();
    try (URLClassLoader loader = UserCode.loader(getClass().getClassLoader(), classes)) {
      Class<?> main = loader.loadClass("app.Main");
      List<Roots> roots = new ArrayList<>();
      for (Object stage : (List<?>) UserCode.call(main, "root")) {
        roots.add(new Roots(List.of(stage), UnaryOperator.identity(), DECLARED, PARAMETERS));
      }
      for (Fingerprint found : new Fingerprinter(main).ofAll(roots)) {
        String first =
            Stream.concat(found.undeclared().stream(), found.files().values().stream())
                .map(
                    each -> each.kind() == Undeclared.Kind.UNTRACED_FILE ? "untraced" : each.what())
                .findFirst()
                .orElse("nothing");
        actual.add(stages.get(actual.size()) + " => " + first);
      }
    }
    assertThat(actual).containsExactlyElementsOf(TABLE.lines().toList());
  }
}

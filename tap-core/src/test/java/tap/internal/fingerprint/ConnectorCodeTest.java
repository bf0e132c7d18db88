package tap.internal.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tap.Phase;
import tap.Pipe;
import tap.RunReport;
import tap.Tap;
import tap.format.Format;
import tap.internal.fingerprint.analysis.Fingerprinter;

/** What the code of a user's format, source or sink reads besides its records. */
class ConnectorCodeTest extends WithLibraries {
  private static String digest(Class<?> main, Object connector) {
    return new Fingerprinter(main).ofConnector(connector).digest();
  }

  @Test
  void aConnectorCountsItsStaticOptionsAndNotItsState() throws Exception {
    String body =
        """
        public static char separator = ',';
        public static int lines;
        static Fn root() { return x -> lines++ + x.replace(separator, ' '); }""";
    try (URLClassLoader loader = load(build(body))) {
      Class<?> main = loader.loadClass("app.Main");
      Object format = UserCode.call(main, "root");
      String before = digest(main, format);

      main.getField("lines").set(null, 5);
      assertThat(digest(main, format)).isEqualTo(before);
      main.getField("separator").set(null, ';');
      assertThat(digest(main, format)).isNotEqualTo(before);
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
    try (URLClassLoader loader = load(build(body))) {
      Class<?> main = loader.loadClass("app.Main");
      Object format = UserCode.call(main, "root");
      String first = digest(main, format);
      assertThat(digest(main, format)).isEqualTo(first);

      UserCode.call(main, "addEnding");
      String second = digest(main, format);
      Files.writeString(header, "b");
      assertThat(List.of(first, second, digest(main, format))).doesNotHaveDuplicates();
    }
  }

  @Test
  void aFormatThatReadsTheClockRerunsItsPhasesUntilTheyHaveAVersion() throws Exception {
    String body =
        """
        static class Dated implements tap.format.Format {
          final tap.format.Format lines = new tap.format.text.TextFormat();
          public List<String> extensions() { return List.of("dated"); }
          public <T> tap.format.RecordReader<T> reader(tap.format.InputFile file, long start,
              long end, tap.type.RecordType<T> type, tap.format.ReadContext context) throws IOException {
            return lines.reader(file, Year.now().getValue() > 0 ? start : end, end, type, context);
          }
          public <T> tap.format.RecordWriter<T> writer(OutputStream out, tap.type.RecordType<T> type,
              tap.format.WriteContext context) throws IOException {
            return lines.writer(out, type, context);
          }
        }
        static Object root() { return new Dated(); }""";
    String in = Files.writeString(folder.resolve("in.txt"), "a\n").toString();
    try (URLClassLoader loader = load(build(body))) {
      Class<?> main = loader.loadClass("app.Main");
      Format dated = (Format) UserCode.call(main, "root");
      Pipe<String> read = Pipe.of(String.class).at(folder + "/read.txt");
      Pipe<String> written = Pipe.of(String.class).at(folder + "/written.txt").format(dated);
      Pipe<String> versioned = Pipe.of(String.class).at(folder + "/versioned.txt");
      Pipe<String> plain = Pipe.of(String.class).at(in);
      Pipe<String> formatted = Pipe.of(String.class).at(in).format(dated);
      new Phase().named("reads").reads(formatted).writes(read);
      new Phase().named("writes").reads(plain).writes(written);
      new Phase().named("versioned").reads(formatted).version("1").writes(versioned);
      Tap tap = new Tap(main).quiet(true).produces(read).produces(written).produces(versioned);
      tap.run();

      RunReport second = tap.run();
      assertThat(second.ran()).containsExactlyInAnyOrder("reads", "writes");
      assertThat(second.reason("reads")).contains("Main.Dated.reader", "clock with Year.now");
    }
  }

  @Test
  void aSinkCountsTheTablesFilesAndPropertiesThatItReadsButNotItsTarget() throws Exception {
    Path rate = Files.writeString(folder.resolve("rate.txt"), "1");
    String body =
        """
        static final List<String> SENT = new ArrayList<>();
        static final Map<String, String> CODES = new HashMap<>();
        static class Feed implements tap.format.Sink<String> {
          public String describe() { return System.getProperty("feed.name", "feed"); }
          public Optional<String> state() { return Optional.of(SENT.toString()); }
          public void write(tap.format.StagedRows<String> rows) throws IOException {
            SENT.add(CODES.get("a") + Files.readString(Path.of("%s")));
          }
        }
        static void send() throws IOException { new Feed().write(null); }
        static void addCode() { CODES.put("a", "b"); }
        static Object root() { return new Feed(); }"""
            .formatted(rate);
    try (URLClassLoader loader = load(build(body))) {
      Class<?> main = loader.loadClass("app.Main");
      Object sink = UserCode.call(main, "root");
      List<String> digests = new ArrayList<>(List.of(digest(main, sink)));
      UserCode.call(main, "send");
      assertThat(digests).containsExactly(digest(main, sink));

      UserCode.call(main, "addCode");
      digests.add(digest(main, sink));
      Files.writeString(rate, "2");
      digests.add(digest(main, sink));
      System.setProperty("feed.name", "other");
      digests.add(digest(main, sink));
      assertThat(digests).doesNotHaveDuplicates();
    } finally {
      System.clearProperty("feed.name");
    }
  }
}

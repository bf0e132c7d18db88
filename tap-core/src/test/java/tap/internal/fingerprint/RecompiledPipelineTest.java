package tap.internal.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.RunReport;
import tap.Tap;

/** A real pipeline, edited and compiled again between its runs. */
class RecompiledPipelineTest {
  private static final String PIPELINE =
      """
      public record Word(String text, int length) {}
      static class Helper { static int f(int x) { return x + 1; } }
      static String separator;
      public static class Measure extends tap.BaseMapper<String, Word> {
        @Override public void map(String line, tap.TapContext<Word> out) {
          out.write(new Word(line, Helper.f(line.length())));
        }
      }
      public static tap.RunReport run(String folder) {
        separator = "=";
        tap.Pipe<Word> words = tap.Pipe.of(Word.class);
        tap.Pipe<String> report = tap.Pipe.of(String.class).at(folder + "/out.txt");
        new tap.Phase().named("measure").map(Measure.class)
            .reads(tap.Pipe.of(String.class).at(folder + "/in.txt")).writes(words);
        new tap.Phase().named("print").groupBy(Word::text).reads(words).writes(report)
            .reduce((Iterable<Word> group, tap.TapContext<String> out) ->
                group.forEach(word -> out.write(report, word.text() + separator + word.length())));
        tap.Tap pipeline = new tap.Tap(Main.class);
        pipeline.produces(report);
        return pipeline.run();
      }""";

  @TempDir Path folder;

  @Test
  void eachEditRerunsThePhasesThatItReaches() throws Exception {
    Files.writeString(folder.resolve("in.txt"), "ab\n");
    Path output = folder.resolve("out.txt");
    assertThat(run(PIPELINE).ran()).containsExactly("measure", "print");
    assertThat(output).hasContent("ab=3");

    String edited = PIPELINE.replace("x + 1", "x + 2");
    assertThat(run(edited).reason("measure")).contains("code of Main.Helper.f changed");
    assertThat(output).hasContent("ab=4");

    assertThat(run("// A comment.\n\n" + edited).ran()).isEmpty();

    RunReport last = run(edited.replace("\"=\"", "\":\""));
    assertThat(last.ran()).containsExactly("print");
    assertThat(last.reason("print")).contains("static field Main.separator changed");
    assertThat(output).hasContent("ab:4");
  }

  private RunReport run(String body) throws Exception {
    Map<String, String> files = Map.of("app/Main.java", UserCode.main(body));
    Path classes = UserCode.build(folder, files, List.of(UserCode.locationOf(Tap.class)));
    try (URLClassLoader loader = UserCode.loader(getClass().getClassLoader(), classes)) {
      return (RunReport)
          loader
              .loadClass("app.Main")
              .getMethod("run", String.class)
              .invoke(null, folder.toString());
    }
  }
}

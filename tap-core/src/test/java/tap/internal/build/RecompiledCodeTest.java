package tap.internal.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.RunReport;

/** User code is compiled anew between runs, and each run has a class loader of its own. */
class RecompiledCodeTest {
  private static final String PROGRAM =
      """
      package shop;

      import java.util.function.Function;
      import tap.*;

      public class Program implements Function<String, RunReport> {
        static class Helper {
          static int f(int x) { return x + 1; }
        }

        public static class Label extends BaseMapper<Integer, String> {
          @Override public void map(Integer x, TapContext<String> out) { out.write("n" + x); }
        }

        @Override public RunReport apply(String root) {
          Pipe<Integer> middle = Pipe.of(Integer.class);
          Pipe<String> result = Pipe.of(String.class).at(root + "/out.txt");
          new Phase().named("first").reads(Pipe.of(String.class).at(root + "/in.txt"))
              .map((String s, TapContext<Integer> out) -> out.write(Helper.f(Integer.parseInt(s))))
              .writes(middle);
          new Phase().named("last").reads(middle).map(Label.class).writes(result);
          return new Tap(getClass()).quiet(true).produces(result).run();
        }
      }
      """;

  private ProjectFolder project;

  @Test
  void onlyThePhasesWhoseCodeChangedRerun(@TempDir Path folder) throws Exception {
    project = new ProjectFolder(folder);
    project.write("in.txt", "1\n");
    assertThat(compileAndRun(PROGRAM).ran()).containsExactly("first", "last");
    assertThat(project.lines("out.txt")).containsExactly("n2");

    String helper = PROGRAM.replace("x + 1", "x + 2");
    RunReport changed = compileAndRun(helper);
    assertThat(changed.ran()).containsExactly("first", "last");
    assertThat(changed.reason("first")).contains("Helper.f");
    assertThat(project.lines("out.txt")).containsExactly("n3");
    assertThat(compileAndRun(helper).ran()).isEmpty();

    String commented =
        helper.replace("static class Helper", "// Moves every line.\n\nstatic class Helper");
    assertThat(compileAndRun(commented).ran()).isEmpty();

    String label = commented.replace("\"n\"", "\"m\"");
    assertThat(compileAndRun(label).ran()).containsExactly("last");
    assertThat(project.lines("out.txt")).containsExactly("m3");

    assertThat(compileAndRun(label.replace("x + 2", "2 + x")).ran()).containsExactly("first");
  }

  @SuppressWarnings("unchecked")
  private RunReport compileAndRun(String program) throws Exception {
    Path source = project.write("src/shop/Program.java", program);
    project.delete("classes");
    Path classes = Files.createDirectory(project.at("classes"));
    String classPath = System.getProperty("java.class.path");
    int exit =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                null,
                null,
                "-proc:none",
                "-g",
                "-cp",
                classPath,
                "-d",
                classes.toString(),
                source.toString());
    assertThat(exit).isZero();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
      Object main = loader.loadClass("shop.Program").getConstructor().newInstance();
      return ((Function<String, RunReport>) main).apply(project.root().toString());
    }
  }
}

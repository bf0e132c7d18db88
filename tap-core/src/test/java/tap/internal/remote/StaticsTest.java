package tap.internal.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Field;
import java.net.URLClassLoader;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tap.Pipe;

/** Static fields on their way to a task, for which a new class loader stands. */
class StaticsTest {
  static final class Options {
    int least = 1;
  }

  /** Static state, as a user's program has it. */
  static final class Program {
    static final Set<String> STOP = new HashSet<>();
    static final int[] WEIGHTS = {1, 1};
    static final AtomicInteger LIMIT = new AtomicInteger();
    static final Pattern WORD = Pattern.compile("\\w+");
    static final Options OPTIONS = new Options();
    static final Function<String, String> TRIM = String::trim;
    static final Pipe<String> PIPE = Pipe.of(String.class);
    static final long STARTED = System.nanoTime();
    static String language = "en";
    static Options replaced = new Options();
    static Function<String, String> clean = String::trim;

    private Program() {}
  }

  private static Statics statics(String... names) throws Exception {
    Map<Field, Object> values = new LinkedHashMap<>();
    for (String name : names) {
      Field field = Program.class.getDeclaredField(name);
      values.put(field, field.get(null));
    }
    return (Statics) Serial.read(Serial.bytes(Statics.of(values, StaticsTest.class)));
  }

  @Test
  void whatMainSetIsSeenByATask() throws Exception {
    Program.language = "fi";
    Program.STOP.add("the");
    Program.WEIGHTS[1] = 5;
    Program.LIMIT.set(9);
    Statics statics = statics("language", "STOP", "WEIGHTS", "LIMIT", "WORD", "TRIM", "PIPE");

    ClassLoader own = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader task = UserClassPath.of(StaticsTest.class).freshLoader()) {
      Thread.currentThread().setContextClassLoader(task);
      statics.install();
      assertThat(valueIn(task, "language")).isEqualTo("fi");
      assertThat(valueIn(task, "STOP")).isEqualTo(Set.of("the"));
      assertThat(valueIn(task, "WEIGHTS")).isEqualTo(new int[] {1, 5});
      assertThat(valueIn(task, "LIMIT")).hasToString("9");
    } finally {
      Thread.currentThread().setContextClassLoader(own);
    }
  }

  private static Object valueIn(ClassLoader loader, String name) throws Exception {
    Field field = loader.loadClass(Program.class.getName()).getDeclaredField(name);
    field.setAccessible(true);
    return field.get(null);
  }

  @Test
  void whatCannotBeSentIsRefusedOnceItDiffersFromItsInitializer() throws Exception {
    UserClassPath classPath = UserClassPath.of(StaticsTest.class);
    statics("OPTIONS", "replaced").rehearse(classPath);
    Program.OPTIONS.least = 2;
    Program.replaced.least = 2;

    for (String name : List.of("OPTIONS", "replaced", "STARTED", "clean")) {
      assertThatThrownBy(() -> statics(name).rehearse(classPath))
          .hasMessageContainingAll("Program." + name, "Serializable");
    }
  }
}

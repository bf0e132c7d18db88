package tap.internal.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.lang.reflect.Field;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tap.internal.fingerprint.Undeclared.Kind;
import tap.internal.fingerprint.analysis.Fingerprinter;

class StaticFieldsTest {
  @TempDir Path folder;

  static Stream<Arguments> changes() {
    return Stream.of(
        arguments(
            "static field Main.Config.limit changed",
            """
            static class Config { static long limit; }
            static Fn root() { Config.limit = «1¦2»; return x -> x.length() > Config.limit; }"""),
        arguments(
            "static field Main.Level.HIGH changed",
            """
            enum Level { LOW, HIGH; int limit; }
            static Fn root() { Level.HIGH.limit = «1¦2»; return x -> Level.valueOf(x).limit; }"""),
        arguments(
            "static field Main.TENANT changed",
            """
            static final ThreadLocal<String> TENANT = new InheritableThreadLocal<>();
            static Fn root() { TENANT.set("«a¦b»"); return x -> TENANT.get(); }"""),
        arguments(
            "static field Main.STOP changed",
            """
            static final Set<String> STOP = new HashSet<>();
            static Fn root() { STOP.add("«a¦b»"); return x -> STOP.contains(x); }"""),
        arguments(
            "static field Main.Holder.TABLE changed",
            """
            static class Holder { static final int[] TABLE = {1, «2¦3»}; }
            static Fn root() { return x -> Holder.TABLE[1]; }"""),
        arguments(
            "static field Main.SETTINGS changed",
            """
            static class Settings { transient String mode; }
            static final Settings SETTINGS = new Settings();
            static Fn root() { SETTINGS.mode = "«a¦b»"; return x -> SETTINGS.mode; }"""),
        arguments(
            "code of Main.Strict.test changed",
            """
            static class Strict implements Predicate<String> {
              public boolean test(String x) { return «true¦false»; }
            }
            static Predicate<String> rule;
            static Fn root() { rule = new Strict(); return x -> rule.test(x); }"""),
        arguments(
            "static field Main.format changed",
            """
            static java.text.DateFormat format;
            static Fn root() {
              format = new java.text.SimpleDateFormat("«yyyy¦MM»");
              return x -> format.parse(x);
            }"""),
        arguments(
            "the code that builds static field Main.BUFFER changed",
            """
            static ThreadLocal<String> BUFFER = ThreadLocal.withInitial(() -> "«a¦b»");
            static Fn root() { return x -> BUFFER.get(); }"""),
        arguments(
            "the code that builds static field Main.OPS changed",
            """
            static final Map<String, IntUnaryOperator> OPS = Map.of("a", n -> «1¦2», "b", n -> n);
            static Fn root() { return x -> OPS.get(x).applyAsInt(1); }"""),
        arguments(
            "code of Main.load changed",
            """
            static Map<String, Integer> cache;
            static Map<String, Integer> load() { return Map.of("a", «1¦2»); }
            static Fn root() {
              return x -> { if (cache == null) { cache = load(); } return cache.get(x); };
            }"""));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("changes")
  void rerunsWhenItChangesAndOnlyThen(String reason, String body) throws Exception {
    Map<String, String> files = Map.of("app/Main.java", UserCode.main(UserCode.before(body)));
    Path classes = UserCode.build(folder, files, List.of());
    Fingerprint before = UserCode.of(classes);

    assertThat(UserCode.reasons(before, UserCode.of(classes))).isEmpty();
    assertThat(UserCode.reasons(before, UserCode.ofBody(folder, UserCode.after(body))))
        .containsExactly(reason);
  }

  @Test
  void aLambdaThatMainChoseCannotBeToldFromAnother() throws Exception {
    String body =
        """
        static class Rules { Predicate<String> rule; void use(Predicate<String> r) { rule = r; } }
        static final Rules RULES = new Rules();
        static Predicate<String> direct;
        static Fn root() {
          RULES.use(x -> true);
          direct = java.util.regex.Pattern.compile("a").asPredicate();
          return x -> RULES.rule.test(x) && direct.test(x);
        }""";

    assertThat(UserCode.ofBody(folder, body).undeclared())
        .containsExactly(
            new Undeclared(Kind.UNREADABLE_VALUE, "a lambda in Main", "static field Main.RULES"),
            new Undeclared(
                Kind.UNREADABLE_VALUE, "a lambda in Pattern", "static field Main.direct"));
  }

  @Test
  void anInitialiserThatThrowsRerunsThePhase() throws Exception {
    String body =
        """
        static class Broken { static int limit = Integer.parseInt("x"); }
        static Fn root() { return x -> Broken.limit; }""";

    assertThat(UserCode.ofBody(folder, body).undeclared())
        .extracting(Undeclared::where)
        .containsExactly("static field Main.Broken.limit");
  }

  @Test
  void dataLeftForAnotherStageRerunsBothButASharedCacheRerunsNeither() throws Exception {
    String body =
        """
        static final List<String> SEEN = new ArrayList<>();
        static final Map<String, Integer> CACHE = new HashMap<>();
        static int nextId;
        static Object root() {
          return List.<Fn>of(
              x -> { SEEN.add(x); return x; }, x -> SEEN.size(),
              x -> nextId++, x -> x + nextId++,
              x -> CACHE.computeIfAbsent(x, String::length), x -> CACHE.computeIfAbsent(x, y -> 1));
        }""";
    Path classes = UserCode.build(folder, Map.of("app/Main.java", UserCode.main(body)), List.of());
    try (URLClassLoader loader = UserCode.loader(null, classes)) {
      Class<?> main = loader.loadClass("app.Main");

      assertThat(UserCode.ofEach(main, (List<?>) UserCode.call(main, "root")))
          .map(stage -> stage.undeclared().stream().map(Undeclared::what).toList().toString())
          .containsExactly(
              "[Main.SEEN]", "[Main.SEEN]", "[Main.nextId]", "[Main.nextId]", "[]", "[]");
    }
  }

  /** User code that shares a package with Tap. */
  static final class Mapper implements Runnable {
    static final Logger LOG = Logger.getLogger("mapper");
    static final AtomicInteger CALLS = new AtomicInteger();
    static final List<String> TRACE = new ArrayList<>();
    static final Map<String, Integer> CACHE = new HashMap<>();
    static long runs;

    @Override
    public void run() {
      CALLS.incrementAndGet();
      TRACE.add("ran");
      runs++;
      LOG.fine("runs " + runs);
      if (CACHE.size() > 100) {
        throw new IllegalStateException("full");
      }
    }
  }

  @Test
  void listsWhatIsReadWithItsValueAndIgnoresWhatIsOnlyWritten() throws Exception {
    Fingerprint before = ofMapper();
    new Mapper().run();
    Fingerprinter task = new Fingerprinter(getClass());

    assertThat(UserCode.reasons(before, ofMapper())).isEmpty();
    Field cache = Mapper.class.getDeclaredField("CACHE");
    assertThat(before.fieldsRead()).containsExactly(cache);
    String digest = task.digestOf(cache);
    String asConnector = task.ofConnector(new Mapper()).digest();

    Mapper.CACHE.put("filled by a task", 1);

    assertThat(UserCode.reasons(before, ofMapper()))
        .containsExactly("static field StaticFieldsTest.Mapper.CACHE changed");
    assertThat(task.digestOf(cache)).isNotEqualTo(digest);
    assertThat(new Fingerprinter(getClass()).ofConnector(new Mapper()).digest())
        .isEqualTo(asConnector);
  }

  private Fingerprint ofMapper() throws Exception {
    return UserCode.ofEach(getClass(), List.of(Mapper.class)).get(0);
  }
}

package tap.internal.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Which edits to a source file rerun a phase, and which do not. */
class CodeChangesTest {
  @TempDir Path folder;

  static Stream<Arguments> editsInReach() {
    return Stream.of(
        arguments(
            "code of Main.Helper.f changed",
            """
            static class Helper { static int f(int x) { return x + «1¦2»; } }
            static Fn root() { return x -> Helper.f(x.length()); }"""),
        arguments(
            "code of a lambda in Main.root changed",
            """
            static class Limits { static final int MAX = «10¦11»; }
            static Fn root() { return x -> x.length() > Limits.MAX; }"""),
        arguments(
            "code of Main.f changed",
            """
            static Object f(String x) { return List.of(x).stream().map(y -> y + "«a¦b»"); }
            static Fn root() { return Main::f; }"""),
        arguments("a captured value changed", "static Fn root() { return String::«trim¦strip»; }"),
        arguments(
            "a captured value changed",
            """
            static Fn over(int limit) { return x -> x.length() > limit; }
            static Fn root() { return over(«1¦2»); }"""),
        arguments(
            "a captured value changed",
            """
            record Mapper(Map<String, int[]> table) implements Fn {
              public Object apply(String x) { return table.get(x); }
            }
            static Fn root() { return new Mapper(Map.of("a", new int[] {«1¦2»})); }"""),
        arguments(
            "a captured value changed",
            """
            static Object root() {
              Fn a = x -> 1, b = x -> 2;
              return List.of(«a, b¦b, a»);
            }"""),
        arguments(
            "code of the constructor of Main.Mapper changed",
            """
            static class Mapper implements Fn {
              int limit = «1¦2»;
              public Object apply(String x) { return limit; }
            }
            static Object root() { return Mapper.class; }"""),
        arguments(
            "code of Main.Square.area changed",
            """
            interface Shape extends Serializable { int area(); }
            static class Square implements Shape { public int area() { return «1¦2»; } }
            static Fn root() { Shape shape = new Square(); return x -> shape.area(); }"""),
        arguments(
            "code of Main.Child.f is now used",
            """
            static class Parent { int f() { return 1; } }
            static class Child extends Parent { «¦int f() { return 2; }» }
            static Fn root() { return x -> ((Parent) new Child()).f(); }"""),
        arguments(
            "code of Main.Rule.twice changed",
            """
            interface Rule extends Serializable { int f(); default int twice() { return «2¦3» * f(); } }
            static Fn root() { Rule rule = () -> 1; return x -> rule.twice(); }"""),
        arguments(
            "code of Main.Word.toString changed",
            """
            static class Word { public String toString() { return "«a¦b»"; } }
            static Fn root() { return x -> List.of(new Word()).toString(); }"""),
        arguments(
            "code of Main.Word.compareTo changed",
            """
            static class Word implements Comparable<Word> {
              public int compareTo(Word other) { return «0¦1»; }
            }
            static Fn root() { return x -> new TreeSet<>(List.of(new Word())); }"""),
        arguments(
            "code of Main.Mapper.readObject changed",
            """
            static class Mapper implements Serializable {
              transient int limit;
              private void readObject(ObjectInputStream in) { limit = «1¦2»; }
            }
            static Object root() { return new Mapper(); }"""),
        arguments(
            "code of an inner class of Main changed",
            """
            static Fn root() {
              return new Fn() { public Object apply(String x) { return «1¦2»; } };
            }"""),
        arguments(
            "code of Main.f changed",
            """
            static int f(DayOfWeek day) {
              switch (day) { case «MONDAY¦FRIDAY»: return 1; default: return 0; }
            }
            static Fn root() { return x -> f(DayOfWeek.valueOf(x)); }"""),
        arguments(
            "code of the static initialiser of Main.Op changed",
            """
            enum Op {
              ADD(n -> n + «1¦2»), NEGATE(n -> -n);
              final IntUnaryOperator f;
              Op(IntUnaryOperator f) { this.f = f; }
            }
            static Fn root() { Op op = Op.ADD; return x -> op.f.applyAsInt(1); }"""),
        arguments(
            "code of the constructor of Main.Address changed",
            """
            record Address(String city) { Address { city = city.«trim¦strip»(); } }
            record Person(List<Address> homes) {}
            static Object root() { return Person.class; }"""),
        arguments(
            "code of the constructor of Main.Rule changed",
            """
            static class Rule { int n; Rule() {} Rule(String x) { n = «1¦2»; } }
            static Fn root() {
              return x -> Rule.class.getDeclaredConstructor(String.class).newInstance(x);
            }"""),
        arguments(
            "code of Main.Person.name changed",
            """
            record Person(String name) { public String name() { return name + "«a¦b»"; } }
            static Object root() { return Person.class; }"""),
        arguments(
            "code of Main.Person.setAge changed",
            """
            static class Person { int age; public void setAge(int a) { age = a + «1¦2»; } }
            static Object root() { return Person.class; }"""),
        arguments(
            "the static initialiser of Main.Helper changed",
            """
            static class Helper {
              static { System.setProperty("app.mode", "«a¦b»"); }
              static int f() { return 1; }
            }
            static Fn root() { return x -> Helper.f(); }"""),
        arguments(
            "code of Main.Registry.register changed",
            """
            static class Registry {
              static int size;
              static boolean register() { size = «1¦2»; return true; }
            }
            static class Plugin { static boolean done = Registry.register(); static void load() {} }
            static Fn root() { return x -> { Plugin.load(); return Registry.size; }; }"""),
        arguments(
            "code of Main.Helper.f changed",
            """
            public static class Helper { public static int f() { return «1¦2»; } }
            static Fn root() {
              return x -> Class.forName("app.Main$Helper").getMethod(x).invoke(null);
            }"""),
        arguments(
            "code of Main.Helper.f changed",
            """
            public static class Helper implements Serializable { public int f() { return «1¦2»; } }
            static Fn root() {
              Object target = new Helper();
              return x -> target.getClass().getMethod(x).invoke(target);
            }"""));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource("editsInReach")
  void anEditInReachRerunsAndIsNamed(String reason, String body) throws Exception {
    assertThat(UserCode.reasonsAfterEdit(folder, body)).first().isEqualTo(reason);
  }

  static Stream<Arguments> editsOutOfReach() {
    return Stream.of(
        arguments(
            "comments, moved lines and members, and a renamed local",
            """
            «¦// A comment.

            static int g() { return 2; }»
            static int f() { int «a¦b» = 1; return «a¦b»; }
            «static int g() { return 2; }¦»
            static Fn root() { return x -> f()
              + g(); }"""),
        arguments(
            "another phase, main, and a helper that only they call",
            """
            static class Helper { static int f() { return 1; } static int g() { return «1¦2»; } }
            static Fn other() { return x -> Helper.g() + «1¦System.nanoTime()»; }
            static Fn root() { return x -> Helper.f(); }
            public static void main(String[] args) { «¦assert args.length > 0; other();» }"""),
        arguments(
            "renumbered lambdas and anonymous and local classes",
            """
            «¦static Object first() { class Local {} Runnable r = () -> new Local() {}; return r; }»
            static Object root() {
              «¦Fn unused = x -> 0; Object also = new Object() {};»
              class Local implements Serializable { Supplier<Object> s() { return () -> this; } }
              Fn lambda = x -> List.of(new Local().s(), new Object() { int n; }, (Runnable) () -> {});
              return List.of(lambda, new Local(), Local.class, new Local[0], new Fn() {
                public Object apply(String x) { return (Supplier<String>) () -> x + this; }
              });
            }"""),
        arguments(
            "another phase's switch on the same enum",
            """
            static int other(DayOfWeek day) {
              switch (day) { «case MONDAY:¦case SUNDAY: case FRIDAY: case TUESDAY:» return 1; }
              return 0;
            }
            static int f(DayOfWeek day, Month month) {
              return switch (day) {
                case MONDAY -> switch (month) { case MAY -> 1; default -> 2; };
                case FRIDAY -> 3;
                default -> 4;
              };
            }
            static Fn root() { return x -> f(DayOfWeek.valueOf(x), Month.MAY); }"""),
        arguments(
            "an implementation that the phase never has",
            """
            interface Shape extends Serializable { int area(); }
            static class Square implements Shape { public int area() { return 1; } }
            static class Circle implements Shape { public int area() { return «1¦2»; } }
            static Fn root() { Shape shape = new Square(); return x -> shape.area(); }"""),
        arguments(
            "a record's method that the phase never calls",
            """
            record Person(int age) { boolean adult() { return age > «17¦20»; } }
            static Object root() { return Person.class; }"""),
        arguments(
            "constructors and getters of record classes that Tap never calls",
            """
            static class Visit {
              long at;
              Visit() {}
              Visit(int ago) { at = System.nanoTime() - «1¦2»; }
              public long getAge() { return System.nanoTime() - at; }
            }
            record Event(Visit visit) { Event() { this(new Visit(«1¦2»)); } }
            static Object root() { return Event.class; }"""),
        arguments(
            "another phase's static fields",
            """
            static final java.util.logging.Logger LOG =
                java.util.logging.Logger.getLogger(Main.class.getName());
            static final long STARTED = System.nanoTime();
            static final Set<String> OTHER = new HashSet<>();
            static { for (int i = 0; i < «2¦3»; i++) { OTHER.add("w" + i); } }
            static final List<String> MINE = List.of("a");
            static final String MODE = STARTED > 0 ? "«a¦b»" : "c";
            static Fn root() { return x -> { LOG.fine(x); return MINE.contains(x); }; }"""),
        arguments(
            "a transient field's value",
            """
            static class Mapper implements Serializable { transient Object cache; }
            static Object root() { Mapper m = new Mapper(); m.cache = «1¦2»; return m; }"""));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("editsOutOfReach")
  void anEditOutOfReachRerunsNothing(String edit, String body) throws Exception {
    assertThat(UserCode.reasonsAfterEdit(folder, body)).as(edit).isEmpty();
  }

  @Test
  void accessorsCountByWhatTheyDoAndNotByTheirNumbers() throws Exception {
    String body =
        """
        private static int other() { return 0; }
        private static int f() { return 1; }
        private static class Helper { private Helper() {} }
        «¦static class First { Object g() { return new Object() { int n = other(); }; } }»
        static class Mapper implements Function<String, Object> {
          public Object apply(String x) { return f() + "" + new Helper(); }
        }
        static Object root() { return Mapper.class; }""";
    Fingerprint before = forJava8(UserCode.before(body));

    assertThat(UserCode.reasons(before, forJava8(UserCode.after(body)))).isEmpty();
    assertThat(UserCode.reasons(before, forJava8(UserCode.after(body).replace("1;", "2;"))))
        .containsExactly("code of Main.f changed");
  }

  private Fingerprint forJava8(String body) throws Exception {
    Map<String, String> files = Map.of("app/Main.java", UserCode.main(body));
    return UserCode.of(UserCode.build(folder, files, List.of(), "-source", "8", "-target", "8"));
  }

  @Test
  void debugInformationDoesNotCount() throws Exception {
    Map<String, String> files =
        Map.of("app/Main.java", UserCode.main("static Fn root() { return x -> x + 1; }"));
    Fingerprint bare = UserCode.of(UserCode.build(folder, files, List.of(), "-g:none"));
    Fingerprint full = UserCode.of(UserCode.build(folder, files, List.of(), "-g", "-parameters"));

    assertThat(UserCode.reasons(bare, full)).isEmpty();
  }

  @Test
  void aClassPickedAtRunTimeRerunsAlwaysAndCountsAllCodeUnderAVersion() throws Exception {
    String body =
        """
        static class Plugin { int f() { return «1¦2»; } }
        static Fn root() { return x -> Class.forName(x); }""";

    assertThat(UserCode.reasonsAfterEdit(folder, body))
        .containsExactly(
            "code of Main.Plugin.f changed",
            "a lambda in Main.root (line 3) picks a class at run time with Class.forName; name the"
                + " class with a constant, or give the phase a version(...)");
  }
}

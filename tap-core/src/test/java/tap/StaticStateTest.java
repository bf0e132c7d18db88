package tap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;

/** Static fields that tasks change, over several runs in one JVM. */
class StaticStateTest extends PipelineFixture {
  private static final Map<String, String> DOUBLED = new ConcurrentHashMap<>();
  private static final AtomicInteger NEXT_ID = new AtomicInteger();
  private static final List<String> SEEN = new ArrayList<>();
  private static final Names NAMES = new Names();
  private static final Names LEFT = new Names();
  private static final List<String> PASSED = new ArrayList<>();
  private static final List<String> MIXED = new ArrayList<>();
  private static final Iterator<Integer> NUMBERS = List.of(1, 2).iterator();
  private static String lazyFile;
  private static String table;
  private static String holderFile;

  static final class Names {
    private final Map<String, String> known = new ConcurrentHashMap<>();

    String of(String key) {
      return known.computeIfAbsent(key, unused -> key + "!");
    }

    void add(String key) {
      known.put(key, key);
    }

    int size() {
      return known.size();
    }
  }

  private static List<String> seen() {
    return SEEN;
  }

  private final Pipe<String> out = Pipe.of(String.class);

  private Phase phase(MapFunction<String, String> mapper) {
    file("in/a.txt", "a\n");
    return new Phase()
        .named("p")
        .reads(Pipe.of(String.class).at(path("in")))
        .map(mapper)
        .writes(out.at(path("out.txt")));
  }

  private List<String> written() {
    return rows(Pipe.of(String.class).at(path("out.txt")));
  }

  @Test
  void aCacheThatTasksFillRerunsNothingUntilTheProgramChangesIt() {
    phase(
        (line, context) ->
            context.write(NAMES.of(DOUBLED.computeIfAbsent(line, key -> key + key))));
    Tap tap = tap().produces(out);
    tap.run();
    assertThat(tap.run().ran()).isEmpty();

    file("in/b.txt", "b\n");
    assertThat(tap.run().filesReused("p")).isEqualTo(1);
    assertThat(tap.run().ran()).isEmpty();
    assertThat(written()).containsExactly("aa!", "bb!");

    DOUBLED.put("a", "other");
    assertThat(tap.run().reason("p")).isEqualTo("static field StaticStateTest.DOUBLED changed");
    assertThat(written()).containsExactly("other!", "bb!");
  }

  @Test
  void noWorkIsKeptForAMapperThatNumbersItsRecordsInAStaticField() {
    phase((line, context) -> context.write(NEXT_ID.incrementAndGet() + line));
    Tap tap = tap().threads(1).produces(out);
    tap.run();
    file("in/b.txt", "b\n");
    tap.run();
    assertThat(written()).containsExactly("1a", "2b");
  }

  @Test
  void aFieldFilledFromASideInputIsFilledAgainWhenThatChanges() {
    Pipe<String> side = Pipe.of(String.class).at(file("side.txt", "old\n"));
    phase(
            (line, context) -> {
              if (table == null) {
                table = context.read(side).iterator().next();
              }
              context.write(table);
            })
        .dependsOn(side);
    Tap tap = tap().produces(out);
    tap.run();
    assertThat(table).isEqualTo("old");

    file("side.txt", "newer\n");
    tap.run();
    assertThat(written()).containsExactly("newer");
    assertThat(tap.run().ran()).isEmpty();
    table = null;
    assertThat(tap.run().ran()).isEmpty();
  }

  /** Keeps the first value that it is given, in every way that it can, and counts its calls. */
  static final class Hoard {
    static final Hoard ONE = new Hoard();
    static final List<String> ESCAPES = new ArrayList<>();
    static final Map<String, String> BEHIND = new HashMap<>();
    static final Map<String, String> VIEW = Collections.unmodifiableMap(BEHIND);
    static final String[] CELL = new String[1];
    static final int[] COUNTS = new int[1];
    static final AtomicReference<String> BOX = new AtomicReference<>();
    static final StringBuilder TEXT = new StringBuilder();
    static final Random DICE = new Random(7);
    static final BitSet BITS = new BitSet();
    static final LongAdder SUM = new LongAdder();
    static final AtomicLongArray SLOTS = new AtomicLongArray(1);
    static final Optional<List<String>> INNER = Optional.of(new ArrayList<>());
    static boolean loaded;
    String own;

    static String all(String value) {
      if (!loaded) {
        loaded = true;
        Collections.addAll(ESCAPES, value);
        BEHIND.computeIfAbsent("k", key -> value);
        BOX.compareAndSet(null, value);
        TEXT.append(value);
      }
      CELL[0] = CELL[0] == null ? value : CELL[0];
      ONE.own = ONE.own == null ? value : ONE.own;
      BITS.set(BITS.length());
      SUM.add(SLOTS.accumulateAndGet(0, 1, Long::sum));
      INNER.get().add(value);
      return String.join("", ESCAPES)
          + (VIEW.get("k") + BOX.get() + TEXT + CELL[0] + ONE.own + String.join("", INNER.get()))
          + (" " + ++COUNTS[0] + BITS.length() + SUM.sum() + " " + DICE.nextInt());
    }
  }

  @Test
  void eachPhaseAndEachRerunFindsTheFieldsAsTheProgramSetThemUp() {
    String rest = " 111 " + new Random(7).nextInt();
    MapFunction<String, String> mapper = (line, to) -> to.write(Hoard.all(to.get("value")));
    for (List<String> values : List.of(List.of("x", "y"), List.of("z", "y"), List.of("z", "x"))) {
      Tap tap = tap();
      for (int i = 0; i < values.size(); i++) {
        Phase phase = new Phase().named("p" + i).reads(Pipe.from(String.class, List.of("a")));
        phase.map(mapper).set("value", values.get(i));
        tap.produces(output(String.class, phase).at(path(i + ".txt")));
      }
      tap.run();
      for (int i = 0; i < values.size(); i++) {
        assertThat(rows(Pipe.of(String.class).at(path(i + ".txt"))))
            .containsExactly(values.get(i).repeat(7) + rest);
      }
    }
  }

  @Test
  void dataLeftForAnotherPhaseIsNotAddedToThatOfTheLastRun() {
    Pipe<String> in = Pipe.from(String.class, List.of("a", "b"));
    Phase writer = new Phase().reads(in).<String, String>map((line, to) -> PASSED.add(line));
    Phase reader =
        new Phase()
            .reads(Pipe.from(String.class, List.of("c")), output(String.class, writer))
            .<String, String>map((line, to) -> to.write(PASSED.toString()));
    Tap tap = tap().threads(1).produces(output(String.class, reader).at(path("out.txt")));
    for (int run = 0; run < 2; run++) {
      tap.run();
      assertThat(written()).containsExactly("[a, b]");
    }
  }

  @Test
  void aListThatBothTasksAndTheProgramAddedToFailsThePhaseAndKeepsItsOutput() {
    phase(
        (line, context) -> {
          MIXED.add(line);
          context.write(MIXED.toString());
        });
    Tap tap = tap().produces(out);
    tap.run();
    MIXED.add("by the program");

    assertThatThrownBy(tap::run).hasMessageContainingAll("StaticStateTest.MIXED", "setup()");
    assertThat(written()).containsExactly("[a]");
    MIXED.clear();
    MIXED.add("z");
    tap.run();
    assertThat(written()).containsExactly("[z, a]");
  }

  @Test
  void anIteratorThatTasksHaveUsedFailsTheRerun() {
    phase((line, context) -> context.write(line + NUMBERS.next()));
    Tap tap = tap().produces(out);
    tap.run();
    assertThat(tap.run().ran()).isEmpty();

    file("in/a.txt", "bb\n");
    assertThatThrownBy(tap::run).hasMessageContaining("StaticStateTest.NUMBERS");
    assertThat(written()).containsExactly("a1");
  }

  private static String read(String path) {
    try {
      return Files.readString(Path.of(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static final class Lazy {
    static final ThreadLocal<String> OF_THREAD = ThreadLocal.withInitial(() -> read(lazyFile));
    static String text;

    static String text() {
      if (text == null) {
        text = read(lazyFile);
      }
      return text;
    }
  }

  @Test
  void aDeclaredFileIsReadAgainUnlessTheProgramFilledTheFieldFirst() {
    lazyFile = file("lazy.txt", "1");
    phase((line, context) -> context.write(Lazy.text() + Lazy.OF_THREAD.get())).dependsOn(lazyFile);
    Tap tap = tap().produces(out);
    tap.run();
    file("lazy.txt", "22");
    tap.run();
    assertThat(written()).containsExactly("2222");

    Lazy.text = "as the program read it";
    tap.run();
    file("lazy.txt", "333");
    assertThatThrownBy(tap::run).hasMessageContainingAll("Lazy.text", "lazy.txt");
  }

  static final class Holder {
    static final String TEXT = read(holderFile);
  }

  @Test
  void aDeclaredFileThatAStaticInitialiserReadFailsThePhaseOnceItChanges() {
    holderFile = file("table.txt", "old");
    phase((line, context) -> context.write(Holder.TEXT)).dependsOn(holderFile);
    Tap tap = tap().produces(out);
    tap.run();
    file("in/b.txt", "b\n");
    tap.run();

    file("table.txt", "newer");
    assertThatThrownBy(tap::run).hasMessageContainingAll("StaticStateTest.Holder", "table.txt");
    assertThat(written()).containsExactly("old", "old");
  }

  @Test
  void dataLeftForAnotherPhaseIsSeenBehindAGetterAndInASingleton() {
    assertBothRerun(
        (line, context) -> seen().add(line),
        (line, context) -> context.write("" + seen().size()),
        "SEEN");
    assertBothRerun(
        (line, context) -> LEFT.add(line),
        (line, context) -> context.write("" + LEFT.size()),
        "LEFT");
  }

  private void assertBothRerun(
      MapFunction<String, String> writer, MapFunction<String, String> reader, String field) {
    Pipe<String> in = Pipe.from(String.class, List.of("a"));
    Pipe<String> middle = output(String.class, new Phase().named("writer").reads(in).map(writer));
    Pipe<String> last = output(String.class, new Phase().reads(in, middle).map(reader));
    Tap tap = tap().produces(last.at(path(field)));
    tap.run();
    RunReport second = tap.run();
    assertThat(second.ran()).hasSize(2);
    assertThat(second.reason("writer")).contains("shares with another phase", field);
  }
}

package tap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import tap.internal.fingerprint.analysis.ProcessState;

/** Static fields that tasks change, over several runs in one JVM. */
class StaticStateTest extends PipelineFixture {
  private static final Map<String, String> DOUBLED = new ConcurrentHashMap<>();
  private static final AtomicInteger NEXT_ID = new AtomicInteger();
  private static final List<String> SEEN = new ArrayList<>();
  private static final Names NAMES = new Names();
  private static final Names LEFT = new Names();
  private static final AtomicLong ROWS = new AtomicLong();
  private static final Map<String, String> BY_VALUE = new ConcurrentHashMap<>();
  private static String current;
  private static String outputFile;
  private static final List<String> MIXED = new ArrayList<>();
  private static final Iterator<Integer> NUMBERS = List.of(1, 2).iterator();
  private static String lazyFile;
  private static String table;
  private static String holderFile;
  private static final Random DICE = new Random();
  private static volatile String refreshed;

  static final class Refresh {
    static final Semaphore STARTED = new Semaphore(0);
    static final Semaphore DONE = new Semaphore(0);

    private Refresh() {}
  }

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
  void theReasonForAValueThatAlwaysDiffersNamesTheCure() {
    phase((line, context) -> context.write("" + DICE.nextInt()));
    tap().produces(out).run();
    DICE.nextInt();

    assertThat(tap().produces(out).run().reason("p")).contains("new Random", "use a fixed seed");
  }

  @Test
  void aFieldThatAnotherThreadFillsDuringTheRunIsNotReliedOn() throws Exception {
    Thread refresher =
        new Thread(
            () -> {
              Refresh.STARTED.acquireUninterruptibly();
              refreshed = "new";
              Refresh.DONE.release();
            });
    refresher.start();
    refreshed = "old";
    phase(
        (line, context) -> {
          Refresh.STARTED.release();
          Refresh.DONE.acquireUninterruptibly();
          Refresh.DONE.release();
          context.write(refreshed);
        });

    assertThat(Printed.by(() -> tap().produces(out).run()).err())
        .contains("p will run again", "StaticStateTest.refreshed");
    refresher.join();
    refreshed = "old";
    assertThat(tap().produces(out).run().reason("p")).contains("other code changed");
    assertThat(written()).containsExactly("old");
    assertThat(tap().produces(out).run().ran()).isEmpty();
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
    assertThat(written()).containsExactly("2a", "3b");
  }

  @Test
  void twoPipelinesInOneJvmGoOnCounting() {
    for (String name : List.of("first.txt", "second.txt")) {
      Phase numbering =
          new Phase()
              .reads(Pipe.from(String.class, List.of("a", "b")))
              .set("name", name)
              .<String, String>map((line, to) -> to.write("" + ROWS.incrementAndGet()));
      tap().threads(1).produces(output(String.class, numbering).at(path(name))).run();
    }
    assertThat(rows(Pipe.of(String.class).at(path("first.txt")))).containsExactly("1", "2");
    assertThat(rows(Pipe.of(String.class).at(path("second.txt")))).containsExactly("3", "4");
    assertThat(ROWS).hasValue(4);
    assertThat(ProcessState.whyOutdated()).get().asString().contains("StaticStateTest.ROWS");
  }

  @Test
  void aFieldFilledFromASideInputRefusesTheRerunOnlyOnceThatChanges() {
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
    assertThat(tap.run().ran()).isEmpty();
    file("in/b.txt", "b\n");
    tap.run();

    file("side.txt", "newer\n");
    assertThatThrownBy(tap::run).hasMessageContainingAll("StaticStateTest.table", "side.txt");
    assertThat(written()).containsExactly("old", "old");
    assertThat(table).isEqualTo("old");

    table = null;
    tap.run();
    assertThat(written()).containsExactly("newer", "newer");
  }

  /** Keeps the first value that it is given, in one of several ways. */
  static final class Hoard {
    static final Hoard ONE = new Hoard();
    static final List<String> LIST = new ArrayList<>();
    static final Map<String, String> MAP = new HashMap<>();
    static final String[] CELL = new String[1];
    static final AtomicReference<String> BOX = new AtomicReference<>();
    String own;

    static String inList(String value) {
      if (LIST.isEmpty()) {
        LIST.add(value);
      }
      return LIST.get(0);
    }

    String inField(String value) {
      own = own == null ? value : own;
      return own;
    }
  }

  private Tap twoPhases(String name, MapFunction<String, String> mapper) {
    Tap tap = tap();
    for (String value : List.of("x", "y")) {
      Phase phase = new Phase().named(value).reads(Pipe.from(String.class, List.of("a")));
      phase.map(mapper).set("value", value);
      tap.produces(output(String.class, phase).at(path(name + value + ".txt")));
    }
    return tap;
  }

  @Test
  void aPhaseIsRefusedAFieldThatHoldsAnotherPhasesParameter() {
    Map<String, MapFunction<String, String>> mappers =
        Map.of(
            "LIST",
            (line, to) -> to.write(Hoard.inList(to.get("value"))),
            "ONE",
            (line, to) -> to.write(Hoard.ONE.inField(to.get("value"))),
            "MAP",
            (line, to) -> to.write(Hoard.MAP.computeIfAbsent("k", key -> to.get("value"))),
            "CELL",
            (line, to) -> {
              Hoard.CELL[0] = Hoard.CELL[0] == null ? to.get("value") : Hoard.CELL[0];
              to.write(Hoard.CELL[0]);
            },
            "BOX",
            (line, to) -> {
              Hoard.BOX.compareAndSet(null, to.get("value"));
              to.write(Hoard.BOX.get());
            });
    mappers.forEach(
        (field, mapper) ->
            assertThatThrownBy(twoPhases(field, mapper)::run, field)
                .hasMessageContainingAll("Hoard." + field, "the parameter value", "setup()"));
  }

  @Test
  void phasesShareACacheByParameterAndAFieldThatEachSetsAnew() {
    twoPhases(
            "out",
            (line, to) -> {
              current = to.get("value");
              to.write(BY_VALUE.computeIfAbsent(to.get("value"), key -> key + "!") + current);
            })
        .run();
    assertThat(rows(Pipe.of(String.class).at(path("outx.txt")))).containsExactly("x!x");
    assertThat(rows(Pipe.of(String.class).at(path("outy.txt")))).containsExactly("y!y");
  }

  @Test
  void aSecondRunFindsAFieldAsTasksAndTheProgramLeftIt() {
    phase(
        (line, context) -> {
          MIXED.add(line);
          context.write(MIXED + " " + NUMBERS.next());
        });
    Tap tap = tap().produces(out);
    tap.run();
    assertThat(tap.run().ran()).isEmpty();
    MIXED.add("z");

    tap.run();
    assertThat(written()).containsExactly("[a, z, a] 2");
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
  void aLazyFieldRefusesTheRerunOnceItsFileChangesWhoeverFilledIt() {
    lazyFile = file("lazy.txt", "1");
    phase((line, context) -> context.write(Lazy.text() + Lazy.OF_THREAD.get()));
    Tap tap = tap().produces(out);
    tap.run();
    file("lazy.txt", "22");
    assertThatThrownBy(tap::run).hasMessageContainingAll("Lazy.text", "lazy.txt");

    Lazy.text = null;
    tap.run();
    assertThat(written()).containsExactly("2222");

    Lazy.text = "as the program read it";
    tap.run();
    file("lazy.txt", "333");
    assertThatThrownBy(tap::run).hasMessageContainingAll("Lazy.text", "lazy.txt");
  }

  static final class OfOutput {
    static final String TEXT = read(outputFile);
  }

  private Pipe<String> firstOutput() {
    Pipe<String> first = Pipe.of(String.class).at(path("first.txt"));
    new Phase().named("first").reads(Pipe.from(String.class, List.of("a"))).writes(first);
    return first;
  }

  @Test
  void aStaticInitialiserMayNotReadAnotherPhasesOutput() {
    outputFile = path("first.txt");
    phase((line, context) -> context.write(OfOutput.TEXT)).dependsOn(outputFile);

    assertThatThrownBy(tap().produces(firstOutput(), out)::run)
        .hasMessageContainingAll("OfOutput.TEXT", "first.txt", "setup()");
  }

  @Test
  void aPhaseThatReadsAnothersOutputByItsPathMustComeAfterIt() {
    String first = path("first.txt");
    Phase reader = phase((line, context) -> context.write(read(first).strip()));
    Tap tap = tap().produces(firstOutput(), out);
    assertThatThrownBy(tap::run).hasMessageContainingAll("p reads", "first writes", "dependsOn");

    reader.dependsOn(first);
    tap.run();
    assertThat(written()).containsExactly("a");
  }

  @Test
  void aTracedFileIsADependencyThatAVersionDoesNotHide() {
    String rate = file("rate.cfg", "20");
    phase((line, context) -> context.write(read(rate))).version("1");
    Tap tap = tap().produces(out);
    tap.run();
    assertThat(tap.run().ran()).isEmpty();

    file("rate.cfg", "25");
    file("in/b.txt", "b\n");
    tap.run();
    assertThat(written()).containsExactly("25", "25");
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

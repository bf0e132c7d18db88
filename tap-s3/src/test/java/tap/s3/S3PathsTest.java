package tap.s3;

import static java.time.temporal.ChronoUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import picocli.CommandLine.Parameters;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.TapContext;
import tap.servers.HttpProxy.Fault;
import tap.servers.HttpProxy.Request;
import tap.type.Key;

/** An s3:// path works wherever a path does. */
class S3PathsTest extends S3Fixture {
  record Click(String day, String page) {}

  @Test
  void globsSkipHiddenObjectsAndMarksOfFolders() {
    for (String name : List.of("a/1.txt", "a/_tmp/2.txt", "a/3.log", "b/c/4.txt", "b/5.txt")) {
      s3.put(folder + "/in/" + name, name);
    }
    s3.put(folder + "/in/empty/", "");
    s3.put(folder + "/in/a_$folder$", "");
    assertRows(lines("in/")).are("a/1.txt", "a/3.log", "b/c/4.txt", "b/5.txt");
    assertRows(lines("in/{a,b}/**/[14].txt")).are("a/1.txt", "b/c/4.txt");
    assertRows(lines("in/a/3.log")).are("a/3.log");
    assertThatThrownBy(() -> lines("i")).hasMessageContaining(folder + "/i does not exist");
  }

  private Tap day(String date) {
    Pipe<Click> clicks = Pipe.of(Click.class).at(folder + "/logs/{yyyy-MM-dd}").waitFor("_DONE");
    Pipe<Click> all = Pipe.of(Click.class).at(folder + "/all").partitionBy("day");
    new Phase().named("load").reads(clicks).writes(all);
    return inNewContainer().every(DAYS).date(date).produces(all);
  }

  @Test
  void daysWaitForTheirMarkersAndShareAPartitionedOutput() {
    for (String date : List.of("2025-03-01", "2025-03-02")) {
      s3.put(folder + "/logs/" + date + "/a.csv", "day,page\n" + date + ",home\n");
      assertThatThrownBy(() -> day(date).run()).hasMessageContaining("_DONE");
      s3.put(folder + "/logs/" + date + "/_DONE", "");
      assertRun(day(date).run()).ran("load");
    }
    s3.put(folder + "/logs/2025-03-01/a.csv", "day,page\n2025-03-01,shop\n");
    assertRun(day("2025-03-02").run()).ranNothing();
    assertRun(day("2025-03-01").run()).ran("load");
    assertRows(workspace.rows(Pipe.of(Click.class).at(folder + "/all")))
        .are(new Click("2025-03-01", "shop"), new Click("2025-03-02", "home"));
  }

  @Test
  void anOutputMayBeOneObject() {
    s3.put(folder + "/in/b.txt", "2\n");
    for (String first : List.of("0\n", "1\n")) {
      s3.put(folder + "/in/a.txt", first);
      proxied().produces(copy("in", "out.txt")).run();
      assertThat(s3.text(folder + "/out.txt")).isEqualTo(first + "2\n");
    }
  }

  @Test
  void aNewContainerFindsAllUpToDateFromOneListing() {
    IntStream.range(0, 1010)
        .parallel()
        .forEach(i -> s3.put(folder + "/in/" + i % 50 + "/" + i + ".txt", ""));
    Pipe<String> sorted = Pipe.of(String.class).at(folder + "/out");
    new Phase().reads(Pipe.of(String.class).at(folder + "/in")).sortBy(Key.whole()).writes(sorted);
    workspace.run(sorted);
    assertRun(inNewContainer().produces(sorted).run()).ranNothing();
    // Ten thousand objects take eight more pages than these.
    assertThat(proxy.requests()).hasSizeLessThan(30 - 8);
  }

  @Test
  void onlyChangedObjectsAreDownloaded() {
    for (int i = 0; i < 4; i++) {
      s3.put(folder + "/in/" + i + ".txt", ("line " + i + "\n").repeat(20_000));
    }
    Pipe<Integer> lengths = Pipe.of(Integer.class).at(folder + "/out");
    new Phase()
        .named("first")
        .reads(Pipe.of(String.class).at(folder + "/in"))
        .map((String line, TapContext<Integer> out) -> out.write(line.length()))
        .writes(lengths);
    proxied().produces(lengths).run();
    s3.put(folder + "/in/1.txt", "line 1\n".repeat(20_000));
    assertRun(proxied().produces(lengths).run()).ranNothing();
    s3.put(folder + "/in/2.txt", "x\n");
    int before = proxy.requests().size();
    proxied().produces(lengths).run();
    assertThat(proxy.requests().stream().skip(before).map(Request::target))
        .filteredOn(target -> target.contains("/in/"))
        .isNotEmpty()
        .allMatch(target -> target.endsWith("/2.txt"));
    assertThat(workspace.rows(lengths)).hasSize(60_001);
  }

  @Test
  void parquetFetchesOnlyItsColumnsAndThoseSideBySide() {
    record Wide(long a, byte[] padding, long b) {}
    record Narrow(long a, long b) {}
    Random random = new Random(1);
    List<Wide> rows = new ArrayList<>();
    for (int i = 0; i < 150_000; i++) {
      byte[] padding = new byte[40];
      random.nextBytes(padding);
      rows.add(new Wide(random.nextLong(), padding, random.nextInt(100)));
    }
    Pipe<Wide> wide = Pipe.of(Wide.class).at(folder + "/wide.parquet");
    new Phase().reads(Pipe.from(Wide.class, rows)).writes(wide);
    workspace.run(wide);

    AtomicLong fetched = new AtomicLong();
    Set<Long> starts = ConcurrentHashMap.newKeySet();
    CountDownLatch both = new CountDownLatch(2);
    long size = s3.bytes(folder + "/wide.parquet").length;
    plan =
        request -> {
          String[] range = request.headers().getOrDefault("range", "").split("[=-]");
          if (range.length == 3) {
            long from = Long.parseLong(range[1]);
            long bytes = Long.parseLong(range[2]) + 1 - from;
            fetched.addAndGet(bytes);
            // Neither column is answered until the other has been asked for.
            if (from > 0 && bytes > 2000 && from + bytes < size && starts.add(from)) {
              both.countDown();
              both.await();
            }
          }
          return Fault.NONE;
        };
    try (Stream<Narrow> read = proxied().read(Pipe.of(Narrow.class).at(folder + "/wide.parquet"))) {
      assertThat(read.toList())
          .isEqualTo(rows.stream().map(row -> new Narrow(row.a(), row.b())).toList());
    }
    assertThat(fetched.get()).isLessThan(size / 4);
  }

  @Test
  void objectsThatTapDidNotWriteAreNeverDeleted() {
    s3.put(folder + "/in/a.txt", "a");
    s3.put(folder + "/theirs/notes.txt", "precious");
    assertThatThrownBy(() -> workspace.run(copy("in", "theirs"))).hasMessageContaining("theirs");
    workspace.run(copy("in", "out"));
    s3.put(folder + "/out/notes.txt", "precious");
    s3.put(folder + "/out-2/notes.txt", "precious");
    Tap forced = workspace.tap().force().produces(copy("in", "out"));
    assertThatThrownBy(forced::run).hasMessageContaining("files that Tap did not write: notes.txt");
    s3.delete(folder + "/out/notes.txt");
    plan =
        request -> {
          if (request.toString().matches("PUT .*/journal.json")) {
            s3.put(folder + "/out/notes.txt", "precious");
          }
          return Fault.NONE;
        };
    s3.put(folder + "/in/a.txt", "b");
    proxied().produces(copy("in", "out")).run();
    assertThat(s3.names(folder)).filteredOn(name -> name.endsWith("notes.txt")).hasSize(3);
  }

  static final class Copying extends TapApp {
    @Parameters String folder = "";

    @Override
    protected void define(Tap tap) {
      Pipe<String> copy = Pipe.of(String.class).at(folder + "/out.txt");
      new Phase().reads(Pipe.of(String.class).at(folder + "/in")).writes(copy);
      tap.produces(copy);
    }
  }

  @Test
  @Timeout(120)
  void watchingFollowsAnObjectThatIsReplaced() throws InterruptedException {
    s3.put(folder + "/in/a.txt", "old");
    Thread watcher = new Thread(() -> workspace.run(new Copying(), folder, "--watch"));
    watcher.start();
    try {
      for (String line : List.of("old", "new and longer")) {
        s3.put(folder + "/in/a.txt", line);
        while (!s3.names(folder).contains("out.txt")
            || !s3.text(folder + "/out.txt").equals(line + "\n")) {
          Thread.sleep(100);
        }
      }
    } finally {
      watcher.interrupt();
      watcher.join();
    }
    assertThat(s3.names(folder)).doesNotContain(".out.txt.tap/lock");
  }

  @Test
  void anInputNeedsNoRightsBesideIt() {
    s3.put(folder + "/in/a.txt", "a");
    plan = request -> request.target().matches(".*(/|%2F)in(/|%2F).*") ? Fault.NONE : Fault.DENY;
    try (Stream<String> lines = proxied().read(Pipe.of(String.class).at(folder + "/in"))) {
      assertThat(lines).containsExactly("a");
    }
  }

  @Test
  void mistakesAreNamed() {
    assertThatThrownBy(() -> workspace.rows(Pipe.of(String.class).at("s3://no-such-bucket/in")))
        .hasMessageContainingAll("s3://no-such-bucket", "bucket does not exist");
    assertThatThrownBy(() -> workspace.run(copy("in", "out").at("s3://tap/")))
        .hasMessageContaining("Name a folder inside s3://tap");
    Tap wrong = proxied().set("aws.accessKeyId", "nobody").set("aws.secretAccessKey", "hunter2");
    assertThatThrownBy(() -> wrong.read(Pipe.of(String.class).at(folder + "/in")).close())
        .hasMessageContaining("Check the credentials")
        .hasMessageNotContaining("hunter2");
  }
}

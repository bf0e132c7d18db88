package tap.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import tap.Pipe;
import tap.RunReport;
import tap.format.text.TextFormat;
import tap.servers.HttpProxy.Fault;
import tap.servers.SeaweedFs;
import tap.spi.Lock;
import tap.spi.LostLockException;
import tap.spi.Storage;

/** Faults between Tap and the server, halts and overlapping runs. */
class S3FaultsTest extends S3Fixture {
  private Pipe<String> pipeline() {
    return copy("in", "out").format(new TextFormat());
  }

  private List<String> setInput(String version) {
    s3.put(folder + "/in/a.txt", version + " a\n");
    s3.put(folder + "/in/b.txt", version + " b\n");
    return List.of(version + " a", version + " b");
  }

  /** Gives every other request a fault, so that each retry succeeds, and each kind meets each. */
  private void failFirstAttempts(Fault... faults) {
    Set<String> failed = ConcurrentHashMap.newKeySet();
    Map<String, AtomicInteger> turns = new ConcurrentHashMap<>();
    plan =
        request -> {
          if (failed.remove(request.toString())) {
            return Fault.NONE;
          }
          failed.add(request.toString());
          int turn =
              turns
                  .computeIfAbsent(request.method(), kind -> new AtomicInteger())
                  .getAndIncrement();
          return faults[turn % faults.length];
        };
  }

  @Test
  void passingFaultsChangeNothing() {
    List<String> rows = setInput("new");
    failFirstAttempts(
        Fault.DROP_ANSWER, Fault.CUT_BODY, Fault.THROTTLE, Fault.NONE, Fault.DROP_REQUEST);
    proxied().produces(pipeline()).run();
    assertThat(seenByOthers()).contains(rows);
    assertThat(s3.names(folder + "/.out.tap")).containsExactly("manifest.json");
  }

  @Test
  void aBodyThatBreaksOffIsResumedAndALastingFaultIsAnError() throws IOException {
    String text = "0123456789".repeat(1000);
    s3.put(folder + "/a", text);
    List<Fault> faults = new ArrayList<>(List.of(Fault.CUT_BODY, Fault.STALL_BODY, Fault.CUT_BODY));
    plan =
        request ->
            request.headers().containsKey("range") && !faults.isEmpty()
                ? faults.remove(0)
                : Fault.NONE;
    Storage storage = storage("tap.s3.timeout.seconds", "1");
    assertThat(Channels.newInputStream(storage.read(folder + "/a"))).hasContent(text);
    assertThat(faults).isEmpty();

    Storage impatient = storage("tap.s3.retries", "1");
    for (Fault fault : List.of(Fault.CUT_BODY, Fault.THROTTLE, Fault.DROP_ANSWER)) {
      plan = request -> fault;
      assertThatThrownBy(() -> impatient.readAll(folder + "/a"))
          .hasMessageContaining("/a in 2 attempts");
      assertThatThrownBy(() -> impatient.listTree(folder)).hasMessageContaining("in 2 attempts");
    }
  }

  @Test
  void aLargeObjectIsSentWhileItIsWrittenAndAppearsWhole() throws IOException {
    byte[] bytes = new byte[11 << 20];
    new Random(1).nextBytes(bytes);
    failFirstAttempts(Fault.THROTTLE, Fault.DROP_ANSWER);
    Storage storage = storage("tap.s3.part.megabytes", "5");
    try (OutputStream out = storage.create(folder + "/staged/a")) {
      out.write(bytes);
      assertThat(proxy.requests()).anyMatch(request -> request.target().contains("partNumber=1"));
      assertThat(s3.names(folder)).isEmpty();
    }
    plan = NO_FAULTS;
    storage.rename(folder + "/staged/a", folder + "/a");
    assertThat(s3.names(folder)).containsExactly("a");
    assertThat(s3.bytes(folder + "/a")).isEqualTo(bytes);
  }

  @Test
  void theNextRunAbortsAbandonedUploadsButNotThoseOfOthers() {
    setInput("new");
    String theirs = SeaweedFs.key(folder + "/out/theirs");
    for (String key : List.of(SeaweedFs.key(folder + "/.out.tap/staging-dead/new/part"), theirs)) {
      s3.client().createMultipartUpload(request -> request.bucket(SeaweedFs.BUCKET).key(key));
    }
    workspace.run(pipeline());
    assertThat(openUploads()).containsExactly(theirs);
  }

  @Test
  void anObjectThatIsReplacedAfterTheListingIsNotMixedIn() {
    setInput("old");
    AtomicBoolean replaced = new AtomicBoolean();
    plan =
        request -> {
          if (request.target().endsWith("/in/b.txt") && !replaced.getAndSet(true)) {
            setInput("new");
          }
          return Fault.NONE;
        };
    proxied().threads(1).produces(pipeline()).run();
    assertRows(lines("out")).are("new a", "new b");
  }

  /** The output's lines as a reader that heeds only _SUCCESS finds them. */
  private Optional<List<String>> seenByOthers() {
    List<String> names = s3.names(folder + "/out");
    return names.contains("_SUCCESS")
        ? Optional.of(
            names.stream().flatMap(name -> s3.text(folder + "/out/" + name).lines()).toList())
        : Optional.empty();
  }

  /** From some change on, no request arrives, which is all that the server knows of a kill. */
  @Test
  void aHaltAtAnyStepLeavesTheOldOutputOrTheNew() {
    List<String> old = setInput("first");
    workspace.run(pipeline());
    int unmarked = 0;
    for (int step = 0; ; step++) {
      List<String> rows = setInput("version " + step);
      AtomicInteger left = new AtomicInteger(step);
      plan =
          request ->
              (request.changesSomething() ? left.decrementAndGet() : left.get()) < 0
                  ? Fault.DENY
                  : Fault.NONE;
      Throwable halt = catchThrowable(() -> inNewContainer().produces(pipeline()).run());
      if (left.get() >= 0) {
        assertThat(halt).isNull();
        break;
      }
      s3.delete(folder + "/.out.tap/lock"); // This spares waiting for the lease to run out.
      Optional<List<String>> seen = seenByOthers();
      unmarked += seen.isEmpty() ? 1 : 0;
      assertThat(seen)
          .as("step %d", step)
          .isIn(Optional.empty(), Optional.of(old), Optional.of(rows));
      if (step % 2 == 0) {
        assertThat(lines("out")).as("step %d", step).isIn(old, rows);
      }
      workspace.run(pipeline());
      assertThat(seenByOthers()).as("step %d", step).contains(rows);
      assertThat(s3.names(folder + "/.out.tap"))
          .as("step %d", step)
          .containsExactly("manifest.json");
      old = rows;
    }
    assertThat(unmarked).as("halts while the parts changed").isGreaterThan(3);
  }

  @Test
  void ofTwoOverlappingRunsOneWaitsAndFindsNothingToDo() throws InterruptedException {
    List<String> rows = setInput("new");
    CountDownLatch reading = new CountDownLatch(1);
    CountDownLatch waiting = new CountDownLatch(1);
    plan =
        request -> {
          if (request.target().endsWith("/in/a.txt")) {
            reading.countDown();
            waiting.await();
          } else if (reading.getCount() == 0 && request.toString().matches("GET .*/lock")) {
            waiting.countDown();
          }
          return Fault.NONE;
        };
    CompletableFuture<RunReport> first =
        CompletableFuture.supplyAsync(() -> inNewContainer().produces(pipeline()).run());
    first.whenComplete((report, failure) -> reading.countDown()).getNow(null);
    reading.await();
    assertRun(inNewContainer().produces(pipeline()).run()).ranNothing();
    assertRun(first.join()).ran("copy");
    assertThat(seenByOthers()).contains(rows);
  }

  @Test
  void aLeaseThatIsNotRenewedPassesOnAndItsHolderChangesNothingMore() throws Exception {
    String path = folder + "/lock";
    s3.put(folder + "/kept", "kept");
    Storage paused = storage("tap.lease.seconds", "1");
    Lock lapsing = paused.tryLock(path, "paused").orElseThrow();
    plan = request -> Fault.DENY;
    Storage other = new S3StorageProvider().open("s3://" + SeaweedFs.BUCKET, Map.of());
    Optional<Lock> taken = other.tryLock(path, "other");
    while (taken.isEmpty()) {
      Thread.sleep(100);
      taken = other.tryLock(path, "other");
    }
    plan = NO_FAULTS;
    assertThatThrownBy(() -> paused.deleteAll(List.of(folder + "/kept")))
        .isInstanceOf(LostLockException.class);
    lapsing.close();
    assertThat(s3.names(folder)).containsExactly("kept", "lock");
    taken.get().check();
    taken.get().close();
  }
}

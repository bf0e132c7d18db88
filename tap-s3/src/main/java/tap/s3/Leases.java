package tap.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import tap.spi.Lock;
import tap.spi.LostLockException;

/**
 * The locks that a run holds in a bucket. Each is an object of three lines: its term in
 * milliseconds, a token that differs with each write, and its holder. It is taken, renewed and
 * released by conditional writes, and may be taken over once the store's own clock says that it has
 * not been renewed for its term.
 */
final class Leases {
  private static final int RENEWALS_IN_A_TERM = 6;

  /** The store gives its times in whole seconds. */
  private static final long CLOCK_STEP_MILLIS = 1000;

  private final Bucket bucket;
  private final long termMillis;
  private final Set<HeldLease> held = ConcurrentHashMap.newKeySet();
  private final Set<String> contended = ConcurrentHashMap.newKeySet();
  private volatile boolean conditionsHold;

  Leases(Bucket bucket, Duration term) {
    this.bucket = bucket;
    this.termMillis = term.toMillis();
    this.conditionsHold = !S3Clients.hasCustomEndpoint(bucket.client());
  }

  Optional<Lock> tryTake(String path, String holder) throws IOException {
    String expected = null;
    if (contended.contains(path)) {
      Optional<Bucket.Fetched> other = bucket.fetchIfPresent(path);
      if (other.isPresent() && !hasExpired(other.get())) {
        return Optional.empty();
      }
      expected = other.map(Bucket.Fetched::version).orElse(null);
    }
    HeldLease lease = new HeldLease(path, holder);
    byte[] content = lease.nextContent();
    Optional<String> version = bucket.putIf(path, content, expected);
    if (version.isEmpty()) {
      return contended.add(path) ? tryTake(path, holder) : Optional.empty();
    }
    contended.remove(path);
    lease.version = version.get();
    held.add(lease);
    var unused = Transfers.start(lease::keep);
    return Optional.of(lease);
  }

  Optional<String> holder(String path) throws IOException {
    return bucket
        .fetchIfPresent(path)
        .map(Leases::lines)
        .filter(lines -> lines.length == 3)
        .map(lines -> lines[2]);
  }

  private boolean hasExpired(Bucket.Fetched lease) {
    String term = lines(lease)[0];
    return lease.ageMillis()
        >= (term.matches("\\d{1,15}") ? Long.parseLong(term) : termMillis) + CLOCK_STEP_MILLIS;
  }

  private static String[] lines(Bucket.Fetched lease) {
    return new String(lease.content(), UTF_8).split("\n", 3);
  }

  /**
   * Throws if one of the run's locks has been lost. It comes before each request that changes the
   * bucket, so that a run which was paused past its term does not go on with its commit. It costs a
   * request only if renewals have been missed.
   */
  void confirm() throws IOException {
    for (HeldLease lease : held) {
      lease.confirm();
    }
  }

  private final class HeldLease implements Lock {
    private final String path;
    private final String holder;
    private final String token = UUID.randomUUID().toString();
    private final CountDownLatch released = new CountDownLatch(1);
    private long writes;
    private volatile String version = "";
    private volatile long renewed = System.currentTimeMillis();
    private volatile boolean lost;

    HeldLease(String path, String holder) {
      this.path = path;
      this.holder = holder;
    }

    synchronized byte[] nextContent() {
      writes++;
      return (termMillis + "\n" + token + " " + writes + "\n" + holder).getBytes(UTF_8);
    }

    void confirm() throws IOException {
      if (lost || Math.abs(System.currentTimeMillis() - renewed) > termMillis / 2) {
        check();
      }
    }

    boolean keep() throws InterruptedException {
      while (!lost && !released.await(termMillis / RENEWALS_IN_A_TERM, TimeUnit.MILLISECONDS)) {
        try {
          check();
        } catch (IOException unreachable) {
          // The next renewal may succeed, and each change of the bucket checks for itself.
        }
      }
      return true;
    }

    @Override
    public synchronized void check() throws IOException {
      long asked = System.currentTimeMillis();
      while (!lost && released.getCount() > 0) {
        Optional<String> next = bucket.putIf(path, nextContent(), version);
        if (next.isPresent()) {
          version = next.get();
          renewed = asked;
          requireConditions();
          return;
        }
        // A renewal that was given up may have arrived after all.
        Optional<Bucket.Fetched> own =
            bucket
                .fetchIfPresent(path)
                .filter(found -> new String(found.content(), UTF_8).contains(token));
        lost = own.isEmpty() || own.get().version().equals(version);
        own.ifPresent(found -> version = found.version());
      }
      if (lost) {
        throw new LostLockException(
            "The lock "
                + path
                + " expired and was lost to another run, so this one publishes nothing more. Run it again.");
      }
    }

    /** Some stores take the header and ignore it. On those, two runs could both publish. */
    private void requireConditions() throws IOException {
      try {
        if (!conditionsHold) {
          version = bucket.putOrFail(path, nextContent(), null);
          throw new FileSystemException(
              bucket.root(),
              null,
              "this store ignores If-None-Match, so Tap cannot keep two runs apart. It can hold"
                  + " inputs, but outputs need a store with conditional writes");
        }
      } catch (Requests.ConditionFailed asItShould) {
        conditionsHold = true;
      }
    }

    /**
     * Some stores ignore the condition of a deletion, so a lease that may have lapsed is renewed.
     */
    @Override
    public synchronized void close() throws IOException {
      // A run that is interrupted still releases its locks, and the SDK would not send that.
      boolean interrupted = Thread.interrupted();
      try {
        if (released.getCount() > 0) {
          confirm();
          bucket.deleteIf(path, version);
        }
      } catch (LostLockException anothers) {
        // There is nothing left to release.
      } finally {
        released.countDown();
        held.remove(this);
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }
}

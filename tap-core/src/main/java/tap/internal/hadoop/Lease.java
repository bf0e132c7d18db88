package tap.internal.hadoop;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import tap.spi.Lock;
import tap.spi.LostLockException;

/**
 * A lock that expires unless it is renewed. It is a folder of claims, each named {@code
 * TOKEN_MILLIS}. A run adds its claim, deletes those that have not been touched for their MILLIS,
 * and holds the lock if no other is left; otherwise it withdraws. As each claims before it looks,
 * two can never both win. Times are by the file system's clock, not the client's.
 */
final class Lease implements Lock {
  static final String SECONDS = "tap.lease.seconds";

  private static final int DEFAULT_SECONDS = 30;
  private static final int RENEWALS_IN_A_TERM = 6;
  private static final Pattern CLAIM = Pattern.compile(".*_(\\d{1,18})");

  private final HadoopStorage storage;
  private final FileSystem fs;
  private final Path claim;
  private final String holder;
  private final long term;
  private final long clockOffset;
  private final CountDownLatch released = new CountDownLatch(1);
  private long renewed;
  private boolean lost;

  private Lease(HadoopStorage storage, Path claim, String holder, long term, long claimed) {
    this.storage = storage;
    this.fs = storage.fileSystem();
    this.claim = claim;
    this.holder = holder;
    this.term = term;
    renewed = System.currentTimeMillis();
    clockOffset = claimed - renewed;
  }

  /** Takes the lock for {@code term} milliseconds at a time, unless another run holds it. */
  static Optional<Lock> tryTake(HadoopStorage storage, Path folder, String holder, long term)
      throws IOException {
    FileSystem fs = storage.fileSystem();
    Path claim = new Path(folder, UUID.randomUUID() + "_" + term);
    Lease lease = null;
    try {
      // Some stores show a file only once it is closed.
      write(fs, claim, holder, false);
      long now = fs.getFileStatus(claim).getModificationTime();
      if (isAlone(fs, claim, now)) {
        lease = new Lease(storage, claim, holder, term, now);
      }
    } finally {
      if (lease == null) {
        fs.delete(claim, false);
      }
    }
    if (lease != null) {
      Thread renewer = new Thread(lease::keep, "tap-lease");
      renewer.setDaemon(true);
      renewer.start();
    }
    return Optional.ofNullable(lease);
  }

  private static void write(FileSystem fs, Path claim, String holder, boolean again)
      throws IOException {
    try (OutputStream out = fs.create(claim, again)) {
      out.write(holder.getBytes(StandardCharsets.UTF_8));
    }
  }

  /** The term that the settings give the lock on an output, in milliseconds. */
  static long term(Configuration conf) throws IOException {
    String seconds = conf.getTrimmed(SECONDS, Integer.toString(DEFAULT_SECONDS));
    if (!seconds.matches("[1-9]\\d{0,8}")) {
      throw new IOException(SECONDS + " is \"" + seconds + "\". Give a whole number above 0.");
    }
    return TimeUnit.SECONDS.toMillis(Long.parseLong(seconds));
  }

  private static boolean isAlone(FileSystem fs, Path claim, long now) throws IOException {
    boolean alone = true;
    for (FileStatus other : fs.listStatus(claim.getParent())) {
      Matcher name = CLAIM.matcher(other.getPath().getName());
      if (name.matches() && !name.group().equals(claim.getName())) {
        if (now - other.getModificationTime() > Long.parseLong(name.group(1))) {
          fs.delete(other.getPath(), false);
        } else {
          alone = false;
        }
      }
    }
    return alone;
  }

  private void keep() {
    try {
      while (!released.await(term / RENEWALS_IN_A_TERM, TimeUnit.MILLISECONDS)) {
        try {
          renew();
        } catch (IOException unreachable) {
          // The next renewal may succeed, and publishing checks for itself.
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void renew() throws IOException {
    if (lost) {
      return;
    }
    long now = System.currentTimeMillis();
    try {
      touch(now + clockOffset);
      // After a lapse, another run may have seen the old time and be about to delete this claim.
      if (System.currentTimeMillis() - renewed >= term) {
        FileStatus[] claims = fs.listStatus(claim.getParent());
        lost = claims.length != 1 || !claims[0].getPath().getName().equals(claim.getName());
      }
      renewed = now;
    } catch (FileNotFoundException takenOver) {
      lost = true;
    }
  }

  /** Where setting the claim's time does nothing, as on Azure, the claim is written again. */
  private void touch(long time) throws IOException {
    long before = fs.getFileStatus(claim).getModificationTime();
    fs.setTimes(claim, time, -1);
    if (time - before >= term / (2 * RENEWALS_IN_A_TERM)
        && fs.getFileStatus(claim).getModificationTime() == before) {
      write(fs, claim, holder, true);
    }
  }

  @Override
  public synchronized void check() throws IOException {
    renew();
    if (lost) {
      throw new LostLockException(
          "The lock "
              + claim.getParent()
              + " expired and was lost to another run, so this one publishes nothing. Run it again.");
    }
  }

  @Override
  public synchronized void close() throws IOException {
    lost = true;
    released.countDown();
    fs.delete(claim, false);
    storage.deleteIfEmpty(claim.getParent().toString());
  }
}

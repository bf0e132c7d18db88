package tap.cassandra;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import tap.format.WriteContext;

/** Repeats requests that fail for a passing reason, with waits that grow. Thread-safe. */
final class Retries {
  static final String COUNTER = "Cassandra retries";

  private static final long FIRST_WAIT_MILLIS = 100;
  private static final long LONGEST_WAIT_MILLIS = 5000;

  private final int limit;
  private final AtomicLong made = new AtomicLong();
  private volatile boolean stopped;

  Retries(Cassandra cluster) {
    limit = cluster.retries;
  }

  /** Sends a request, which is told how many attempts came before, until it succeeds. */
  <T> CompletableFuture<T> send(IntFunction<CompletionStage<T>> request) {
    CompletableFuture<T> result = new CompletableFuture<>();
    attempt(request, 0, result);
    return result;
  }

  /** Waits for an answer. {@code doing} fits into "cannot ...". */
  <T> T await(CompletableFuture<T> answer, String doing) throws IOException {
    try {
      return answer.get();
    } catch (InterruptedException e) {
      throw interrupted();
    } catch (ExecutionException e) {
      throw failed(doing, requireNonNull(e.getCause()));
    }
  }

  IOException failed(String doing, Throwable cause) {
    String effort = Failures.isPassing(cause) && limit > 0 ? " after " + limit + " retries" : "";
    return new IOException("cannot " + doing + effort + ": " + cause.getMessage(), cause);
  }

  /** Stops retrying, and passes an interrupt on. */
  InterruptedIOException interrupted() {
    stop();
    Thread.currentThread().interrupt();
    return new InterruptedIOException("interrupted while waiting for Cassandra");
  }

  void stop() {
    stopped = true;
  }

  /** Adds the retries since the last call to the run's summary. */
  void report(WriteContext counters) {
    long count = made.getAndSet(0);
    if (count > 0) {
      counters.count(COUNTER, count);
    }
  }

  private <T> void attempt(
      IntFunction<CompletionStage<T>> request, int before, CompletableFuture<T> result) {
    try {
      request
          .apply(before)
          .whenComplete(
              (answer, failure) -> {
                if (failure == null) {
                  result.complete(answer);
                } else {
                  retry(request, before, result, unwrap(failure));
                }
              });
    } catch (RuntimeException e) {
      result.completeExceptionally(e);
    }
  }

  private <T> void retry(
      IntFunction<CompletionStage<T>> request,
      int before,
      CompletableFuture<T> result,
      Throwable failure) {
    if (stopped || before >= limit || !Failures.isPassing(failure)) {
      result.completeExceptionally(failure);
      return;
    }
    long wait = Math.min(LONGEST_WAIT_MILLIS, FIRST_WAIT_MILLIS << Math.min(before, 16));
    long spread = ThreadLocalRandom.current().nextLong(wait / 4);
    CompletableFuture.delayedExecutor(wait - spread, TimeUnit.MILLISECONDS, Runnable::run)
        .execute(
            () -> {
              if (stopped) {
                result.completeExceptionally(failure);
              } else {
                made.incrementAndGet();
                attempt(request, before + 1, result);
              }
            });
  }

  private static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }
}

package tap.s3;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.ThreadLocalRandom;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.SdkException;
import tap.spi.LostLockException;

/**
 * Repeats requests that fail for a passing reason, and turns other failures into the JDK's
 * exceptions. The SDK's own retries are off, since they do not cover the reading of a body.
 */
record Requests(int retries) {
  private static final long FIRST_WAIT_MILLIS = 100;
  private static final long LONGEST_WAIT_MILLIS = 5000;

  /** One attempt. It throws {@link IOException} for an answer that is incomplete. */
  interface Attempt<R> {
    R run() throws IOException;
  }

  /** The condition of a request did not hold. */
  static final class ConditionFailed extends FileSystemException {
    private static final long serialVersionUID = 1;

    ConditionFailed(String path) {
      super(path, null, "it was changed by someone else");
    }
  }

  /** Returns a part of an answer that is missing only if the answer was cut short. */
  static <V> V whole(@Nullable V part) throws IOException {
    if (part == null) {
      throw new IOException("the answer was cut short");
    }
    return part;
  }

  /** {@code verb} and {@code path} follow "Cannot" in an error. */
  <R> R send(String verb, String path, Attempt<R> attempt) throws IOException {
    for (int failures = 0; ; failures++) {
      try {
        return attempt.run();
      } catch (FileSystemException | LostLockException decided) {
        throw decided;
      } catch (IOException | UncheckedIOException | SdkException e) {
        if (e instanceof AbortedException || Thread.currentThread().isInterrupted()) {
          throw interruption();
        } else if (!isPassing(e)) {
          throw refusal(verb, path, e);
        } else if (failures == retries) {
          throw new IOException(
              "Cannot %s %s in %d attempts: %s".formatted(verb, path, failures + 1, reason(e)), e);
        }
        pause(failures);
      }
    }
  }

  private static boolean isPassing(Exception failure) {
    if (failure instanceof AwsServiceException answer) {
      int status = answer.statusCode();
      // 409 is a race between conditional writes. A copy can fail after its status of 200 is sent.
      return (status >= 500 && status != 501)
          || status == 200
          || status == 408
          || status == 409
          || answer.isThrottlingException()
          || answer.isClockSkewException()
          || code(answer).equals("RequestTimeout");
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof IOException
          || cause instanceof XMLStreamException
          || cause instanceof ApiCallAttemptTimeoutException
          || (cause instanceof SdkException sdk && sdk.retryable())) {
        return true;
      }
    }
    return false;
  }

  private static IOException refusal(String verb, String path, Exception failure) {
    IOException refusal = new IOException("Cannot " + verb + " " + path + ": " + reason(failure));
    if (failure instanceof AwsServiceException answer && !code(answer).equals("NoSuchBucket")) {
      refusal =
          switch (answer.statusCode()) {
            case 404 -> new NoSuchFileException(path);
            case 412 -> new ConditionFailed(path);
            case 401, 403 ->
                new AccessDeniedException(
                    path,
                    null,
                    reason(answer)
                        + ". Check the credentials, and that they may "
                        + verb
                        + " this");
            default -> refusal;
          };
    }
    refusal.initCause(failure);
    return refusal;
  }

  private static String code(AwsServiceException answer) {
    return answer.awsErrorDetails() == null || answer.awsErrorDetails().errorCode() == null
        ? ""
        : answer.awsErrorDetails().errorCode();
  }

  private static String reason(Exception failure) {
    if (failure instanceof AwsServiceException answer && answer.awsErrorDetails() != null) {
      String message = answer.awsErrorDetails().errorMessage();
      return ("S3 answered " + answer.statusCode() + " " + code(answer)).strip()
          + (message == null ? "" : " (" + message + ")");
    }
    return String.valueOf(failure.getMessage()).replaceFirst(" \\(SDK Attempt Count.*", "");
  }

  /** The waits double, and differ by chance so that throttled tasks do not return together. */
  private static void pause(int failures) throws InterruptedIOException {
    long longest = Math.min(LONGEST_WAIT_MILLIS, FIRST_WAIT_MILLIS << Math.min(failures, 16));
    try {
      Thread.sleep(ThreadLocalRandom.current().nextLong(longest / 2, longest));
    } catch (InterruptedException e) {
      throw interruption();
    }
  }

  static InterruptedIOException interruption() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("A request to S3 was interrupted");
  }
}

package tap.s3;

import static tap.s3.Requests.whole;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.ListMultipartUploadsRequest;
import software.amazon.awssdk.services.s3.model.ListMultipartUploadsResponse;
import tap.spi.FileEntry;

/** An object that is sent in parts, and is invisible until it is completed. Parts count from 1. */
record MultipartUpload(Bucket bucket, String path, String id) {

  static MultipartUpload start(Bucket bucket, String path) throws IOException {
    Requests.Attempt<String> creation =
        () ->
            whole(
                bucket
                    .client()
                    .createMultipartUpload(r -> r.bucket(bucket.name()).key(bucket.key(path)))
                    .uploadId());
    return new MultipartUpload(bucket, path, bucket.requests().send("write", path, creation));
  }

  /** Aborts the open uploads whose paths start with a prefix and pass a test. */
  static void abortAll(Bucket bucket, String prefix, Predicate<String> test) throws IOException {
    ListMultipartUploadsRequest.Builder request =
        ListMultipartUploadsRequest.builder().bucket(bucket.name()).prefix(bucket.key(prefix));
    try {
      ListMultipartUploadsResponse page;
      do {
        page =
            bucket
                .requests()
                .send("list", prefix, () -> bucket.client().listMultipartUploads(request.build()));
        for (var upload : page.uploads()) {
          String path = bucket.root() + "/" + upload.key();
          if (path.startsWith(prefix) && test.test(path)) {
            new MultipartUpload(bucket, path, upload.uploadId()).abort();
          }
        }
        request.keyMarker(page.nextKeyMarker()).uploadIdMarker(page.nextUploadIdMarker());
      } while (Boolean.TRUE.equals(page.isTruncated()));
    } catch (AccessDeniedException notPermitted) {
      // Many roles may write objects but not list uploads. Those are left to a lifecycle rule.
    }
  }

  CompletedPart send(int number, RequestBody body) throws IOException {
    return part(
        number,
        () ->
            bucket
                .client()
                .uploadPart(
                    r -> r.bucket(bucket.name()).key(key()).uploadId(id).partNumber(number), body)
                .eTag());
  }

  /** Makes a part of some of another object's bytes, inside the store. */
  CompletedPart copy(int number, FileEntry source, long from, long to) throws IOException {
    return part(
        number,
        () ->
            whole(
                    bucket
                        .client()
                        .uploadPartCopy(
                            r ->
                                r.sourceBucket(bucket.name())
                                    .sourceKey(bucket.key(source.path()))
                                    .copySourceRange("bytes=" + from + "-" + (to - 1))
                                    .destinationBucket(bucket.name())
                                    .destinationKey(key())
                                    .uploadId(id)
                                    .partNumber(number))
                        .copyPartResult())
                .eTag());
  }

  private CompletedPart part(int number, Requests.Attempt<String> attempt) throws IOException {
    String etag = bucket.requests().send("write", path, () -> whole(attempt.run()));
    return CompletedPart.builder().partNumber(number).eTag(etag).build();
  }

  void complete(List<CompletedPart> parts, long size) throws IOException {
    AtomicInteger attempts = new AtomicInteger();
    try {
      bucket
          .requests()
          .send(
              "write",
              path,
              () -> {
                attempts.incrementAndGet();
                return whole(
                    bucket
                        .client()
                        .completeMultipartUpload(
                            r ->
                                r.bucket(bucket.name())
                                    .key(key())
                                    .uploadId(id)
                                    .multipartUpload(all -> all.parts(parts)))
                        .eTag());
              });
    } catch (NoSuchFileException noSuchUpload) {
      // An earlier attempt may have completed it, and lost its answer.
      if (attempts.get() == 1
          || bucket.head(path).filter(found -> found.size() == size).isEmpty()) {
        throw new IOException(
            "The upload of " + path + " was aborted by someone else", noSuchUpload);
      }
    }
  }

  void abort() throws IOException {
    try {
      bucket
          .requests()
          .send(
              "abort the upload of",
              path,
              () ->
                  bucket
                      .client()
                      .abortMultipartUpload(r -> r.bucket(bucket.name()).key(key()).uploadId(id)));
    } catch (NoSuchFileException alreadyGone) {
      // An earlier attempt, or another run, has aborted it.
    }
  }

  private String key() {
    return bucket.key(path);
  }
}

package tap.s3;

import static tap.s3.Requests.whole;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;
import tap.spi.FileEntry;

/**
 * The requests on a bucket's objects, each repeated until it is answered. Objects are named by
 * their paths.
 *
 * @param root the start of those paths, such as {@code s3://logs}
 */
record Bucket(String root, String name, S3Client client, Requests requests) {
  static final int PAGE_KEYS = 1000;

  /** A small object, with its age by the store's own clock. */
  record Fetched(byte[] content, String version, long ageMillis) {}

  /** Some of the objects and folders whose paths start alike, and where the others follow. */
  record Page(List<FileEntry> entries, @Nullable String next) {}

  String key(String path) {
    return path.length() <= root.length() ? "" : path.substring(root.length() + 1);
  }

  static FileEntry folder(String path) {
    return new FileEntry(path, FileEntry.Kind.FOLDER, false, 0, 0, 0, 0);
  }

  /** A listing has finer times than a header, and only some stores quote the ETag in it. */
  private static FileEntry file(String path, long size, Instant modified, String etag) {
    long nanos = TimeUnit.SECONDS.toNanos(modified.getEpochSecond());
    return new FileEntry(path, FileEntry.Kind.FILE, false, size, nanos, 0, 0, unquoted(etag));
  }

  static String unquoted(String etag) {
    return etag.replace("\"", "");
  }

  static String quoted(String version) {
    return '"' + version + '"';
  }

  Optional<FileEntry> head(String path) throws IOException {
    try {
      HeadObjectResponse found =
          requests.send("read", path, () -> client.headObject(r -> r.bucket(name).key(key(path))));
      return Optional.of(file(path, found.contentLength(), found.lastModified(), found.eTag()));
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    }
  }

  /**
   * Lists what starts with a prefix: at any depth, or with {@code shallow} as files and folders.
   */
  Page page(String prefix, boolean shallow, int most, @Nullable String from) throws IOException {
    ListObjectsV2Response page =
        requests.send(
            "list",
            prefix,
            () -> {
              ListObjectsV2Response answer =
                  client.listObjectsV2(
                      r ->
                          r.bucket(name)
                              .prefix(key(prefix))
                              .delimiter(shallow ? "/" : null)
                              .maxKeys(most)
                              .continuationToken(from));
              if (whole(answer.isTruncated())) {
                whole(answer.nextContinuationToken());
              }
              return answer;
            });
    List<FileEntry> entries = new ArrayList<>();
    for (S3Object object : page.contents()) {
      String path = root + "/" + object.key();
      // Consoles and Hadoop mark a folder with an empty object.
      boolean marker = path.endsWith("/") || path.endsWith("_$folder$");
      entries.add(
          marker && object.size() == 0
              ? folder(path.replaceFirst("_\\$folder\\$$", "/"))
              : file(path, object.size(), object.lastModified(), object.eTag()));
    }
    page.commonPrefixes().forEach(folder -> entries.add(folder(root + "/" + folder.prefix())));
    return new Page(entries, page.isTruncated() ? page.nextContinuationToken() : null);
  }

  /** All the pages. A folder's path ends in a slash. */
  List<FileEntry> list(String prefix, boolean shallow) throws IOException {
    List<FileEntry> entries = new ArrayList<>();
    String next = null;
    do {
      Page page = page(prefix, shallow, PAGE_KEYS, next);
      entries.addAll(page.entries());
      next = page.next();
    } while (next != null);
    return entries;
  }

  Fetched fetch(String path) throws IOException {
    return requests.send(
        "read",
        path,
        () -> {
          try (ResponseInputStream<GetObjectResponse> body =
              client.getObject(r -> r.bucket(name).key(key(path)))) {
            GetObjectResponse answer = body.response();
            byte[] content = body.readAllBytes();
            if (answer.contentLength() != null && content.length != answer.contentLength()) {
              throw new IOException("the answer was cut short");
            }
            Instant now =
                answer
                    .sdkHttpResponse()
                    .firstMatchingHeader("Date")
                    .map(date -> DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from))
                    .orElseGet(Instant::now);
            long age = now.toEpochMilli() - whole(answer.lastModified()).toEpochMilli();
            return new Fetched(content, unquoted(whole(answer.eTag())), age);
          }
        });
  }

  Optional<Fetched> fetchIfPresent(String path) throws IOException {
    try {
      return Optional.of(fetch(path));
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    }
  }

  /**
   * Writes a small object if it still has a version, and returns its new one.
   *
   * @param expected null for an object that must not exist
   * @return empty if someone else wrote first
   */
  Optional<String> putIf(String path, byte[] content, @Nullable String expected)
      throws IOException {
    try {
      return Optional.of(putOrFail(path, content, expected));
    } catch (Requests.ConditionFailed | NoSuchFileException refused) {
      // The object may be from an earlier attempt of this very call, whose answer was lost.
      return fetchIfPresent(path)
          .filter(found -> Arrays.equals(found.content(), content))
          .map(Fetched::version);
    }
  }

  String putOrFail(String path, byte[] content, @Nullable String expected) throws IOException {
    return requests.send(
        "write",
        path,
        () ->
            unquoted(
                whole(
                    client
                        .putObject(
                            r ->
                                r.bucket(name)
                                    .key(key(path))
                                    .ifNoneMatch(expected == null ? "*" : null)
                                    .ifMatch(expected == null ? null : quoted(expected)),
                            RequestBody.fromBytes(content))
                        .eTag())));
  }

  /** Deletes an object if it still has a version. */
  void deleteIf(String path, String version) throws IOException {
    try {
      requests.send(
          "delete",
          path,
          () -> client.deleteObject(r -> r.bucket(name).key(key(path)).ifMatch(quoted(version))));
    } catch (NoSuchFileException | Requests.ConditionFailed alreadyGone) {
      // An earlier attempt may have deleted it.
    }
  }
}

package tap.s3;

import static tap.s3.Requests.whole;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import tap.spi.FileEntry;
import tap.spi.Lock;
import tap.spi.Storage;

/** A bucket as a storage. A folder is a prefix, and exists while some object has it. */
final class S3Storage implements Storage {
  /** So many keys usually tell what is at a path, in one request. */
  private static final int KEYS_TO_STAT = 20;

  /** A copy's parts are larger than an upload's, since they need no buffer. */
  private static final int UPLOAD_PARTS_IN_A_COPY_PART = 2;

  private static final int MAX_PARTS = 10_000;

  private final Bucket bucket;
  private final Leases leases;
  private final ObjectHeads heads;
  private final long partBytes;

  private S3Storage(Bucket bucket, S3Settings settings) {
    this.bucket = bucket;
    this.leases = new Leases(bucket, settings.lease());
    this.heads = new ObjectHeads(bucket);
    this.partBytes = settings.partBytes();
  }

  static Storage open(String root, S3Settings settings) throws IOException {
    String name = root.replaceFirst("^\\w+:/*", "");
    if (!name.matches("[\\w.-]+")) {
      // The path is not shown, since it may hold keys.
      throw new IOException(
          "Write a path on S3 as s3://bucket/key. Credentials and the endpoint come from the AWS settings");
    }
    Requests requests = new Requests(settings.retries());
    return new S3Storage(new Bucket(root, name, S3Clients.of(settings), requests), settings);
  }

  /** An empty segment stays, since a key may have one. */
  @Override
  public String absolute(String path) {
    Deque<String> segments = new ArrayDeque<>();
    for (String segment : bucket.key(trimmed(path)).split("/")) {
      if (segment.equals("..")) {
        segments.pollLast();
      } else if (!segment.equals(".")) {
        segments.add(segment);
      }
    }
    return bucket.root() + "/" + String.join("/", segments);
  }

  private static String trimmed(String path) {
    return path.replaceFirst("/+$", "");
  }

  private static String prefix(String folder) {
    return trimmed(folder) + "/";
  }

  @Override
  public Optional<FileEntry> stat(String path) throws IOException {
    if (bucket.key(trimmed(path)).isEmpty()) {
      return Optional.of(Bucket.folder(path));
    }
    try {
      Bucket.Page page = bucket.page(trimmed(path), false, KEYS_TO_STAT, null);
      Optional<FileEntry> found = among(page.entries(), path);
      if (found.isPresent() || page.next() == null) {
        return found;
      }
    } catch (AccessDeniedException mayNotListThere) {
      // A role may be let read one object, or list only inside a folder.
    }
    try {
      Optional<FileEntry> file = bucket.head(trimmed(path));
      return file.isPresent() ? Optional.of(file.get().at(path)) : statFolder(path);
    } catch (AccessDeniedException denied) {
      return Optional.of(statFolder(path).orElseThrow(() -> denied));
    }
  }

  private Optional<FileEntry> statFolder(String path) throws IOException {
    return among(bucket.page(prefix(path), false, KEYS_TO_STAT, null).entries(), path);
  }

  /** An empty object with others below its name is some tool's mark of a folder. */
  private static Optional<FileEntry> among(List<FileEntry> listed, String path) {
    String prefix = prefix(path);
    String exact = trimmed(path);
    boolean isFolder = listed.stream().anyMatch(entry -> entry.path().startsWith(prefix));
    return listed.stream()
        .filter(entry -> entry.path().equals(exact) && !(isFolder && entry.size() == 0))
        .findFirst()
        .map(file -> file.at(path))
        .or(() -> isFolder ? Optional.of(Bucket.folder(path)) : Optional.empty());
  }

  /** Some stores go on naming a folder that was emptied, so a small one is listed at any depth. */
  @Override
  public List<FileEntry> list(String folder) throws IOException {
    String prefix = prefix(folder);
    Bucket.Page page = bucket.page(prefix, false, Bucket.PAGE_KEYS, null);
    Map<String, FileEntry> children = new LinkedHashMap<>();
    for (FileEntry entry : page.next() == null ? page.entries() : bucket.list(prefix, true)) {
      int slash = entry.path().indexOf('/', prefix.length() + 1);
      FileEntry child = slash < 0 ? entry : Bucket.folder(entry.path().substring(0, slash));
      if (child.path().length() > prefix.length()) {
        children.putIfAbsent(child.kind() + child.path(), child);
      }
    }
    return List.copyOf(children.values());
  }

  @Override
  public Optional<List<FileEntry>> listTree(String folder) throws IOException {
    return Optional.of(
        bucket.list(prefix(folder), false).stream().filter(FileEntry::isFile).toList());
  }

  @Override
  public SeekableByteChannel read(String path) throws IOException {
    FileEntry file = existing(path);
    return read(file, file.size());
  }

  @Override
  public SeekableByteChannel read(FileEntry file, long end) throws IOException {
    FileEntry pinned = file.version().isEmpty() ? existing(file.path()) : file;
    boolean wantsHead = end >= Math.min(pinned.size(), ObjectHeads.HEAD_BYTES);
    return new ObjectChannel(bucket, pinned, end, wantsHead ? heads : null);
  }

  @Override
  public byte[] readAll(String path) throws IOException {
    return bucket.fetch(path).content();
  }

  @Override
  public Optional<String> checksum(String path) throws IOException {
    FileEntry file = existing(path);
    return Optional.of(file.version() + " " + file.size());
  }

  private FileEntry existing(String path) throws IOException {
    return bucket.head(path).orElseThrow(() -> new NoSuchFileException(path));
  }

  @Override
  public OutputStream create(String path) {
    return new ObjectUpload(bucket, path, partBytes, leases);
  }

  @Override
  public boolean writeIfAbsent(String path, byte[] content) throws IOException {
    leases.confirm();
    return bucket.putIf(path, content, null).isPresent();
  }

  @Override
  public void createFolder(String path) {}

  @Override
  public void sync(String path) {}

  @Override
  public void rename(String from, String to) throws IOException {
    FileEntry source = existing(from);
    long copyBytes =
        Math.max(partBytes * UPLOAD_PARTS_IN_A_COPY_PART, source.size() / MAX_PARTS + 1);
    if (source.size() > copyBytes) {
      copyInParts(source, to, copyBytes);
    } else {
      bucket
          .requests()
          .send(
              "write",
              to,
              () -> {
                leases.confirm();
                return whole(
                    bucket
                        .client()
                        .copyObject(
                            r ->
                                r.sourceBucket(bucket.name())
                                    .sourceKey(bucket.key(from))
                                    .destinationBucket(bucket.name())
                                    .destinationKey(bucket.key(to)))
                        .copyObjectResult());
              });
    }
    deleteObject(from);
  }

  /** An upload that a killed run left at this path is aborted when its rename is repeated. */
  private void copyInParts(FileEntry source, String to, long bytes) throws IOException {
    MultipartUpload.abortAll(bucket, to, to::equals);
    MultipartUpload upload = MultipartUpload.start(bucket, to);
    CompletedPart[] parts = new CompletedPart[(int) ((source.size() + bytes - 1) / bytes)];
    Transfers.forEach(
        parts.length,
        i ->
            parts[i] =
                upload.copy(i + 1, source, i * bytes, Math.min(source.size(), (i + 1) * bytes)));
    leases.confirm();
    upload.complete(List.of(parts), source.size());
  }

  @Override
  public void renameAll(Map<String, String> files) throws IOException {
    List<Map.Entry<String, String>> moves = List.copyOf(files.entrySet());
    Transfers.forEach(moves.size(), i -> rename(moves.get(i).getKey(), moves.get(i).getValue()));
  }

  @Override
  public boolean renamesAtomically() {
    return false;
  }

  @Override
  public boolean isObjectStore() {
    return true;
  }

  @Override
  public void delete(String path) throws IOException {
    Optional<FileEntry> found = stat(path);
    if (found.isPresent() && found.get().isFile()) {
      deleteObject(trimmed(path));
    } else if (found.isPresent()) {
      abortUploads(path);
      deleteAll(bucket.list(prefix(path), false).stream().map(FileEntry::path).toList());
    }
  }

  @Override
  public void deleteAll(List<String> files) throws IOException {
    Transfers.forEach(files.size(), i -> deleteObject(files.get(i)));
  }

  private void deleteObject(String path) throws IOException {
    bucket
        .requests()
        .send(
            "delete",
            path,
            () -> {
              leases.confirm();
              return bucket
                  .client()
                  .deleteObject(r -> r.bucket(bucket.name()).key(bucket.key(path)));
            });
  }

  @Override
  public void deleteIfEmpty(String folder) {}

  @Override
  public void abortUploads(String folder) throws IOException {
    leases.confirm();
    MultipartUpload.abortAll(bucket, prefix(folder), path -> true);
  }

  @Override
  public Optional<Lock> tryLock(String path, String holder) throws IOException {
    return leases.tryTake(path, holder);
  }

  @Override
  public Optional<String> lockHolder(String path) throws IOException {
    return leases.holder(path);
  }
}

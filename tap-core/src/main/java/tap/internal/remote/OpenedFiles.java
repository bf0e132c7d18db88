package tap.internal.remote;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.files.InputListing;
import tap.internal.storage.BlockDigest;
import tap.internal.storage.LocalStorage;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * The local files that a phase declares with {@code dependsOn(path)} and opens itself. A relative
 * one is copied to the same place under each task's working folder. Any other must already be on
 * the task's machine, with the same bytes.
 */
public record OpenedFiles(List<Opened> files) implements Serializable {
  /** For tasks that run on the client's machine, in its working folder. */
  public static final OpenedFiles NONE = new OpenedFiles(List.of());

  /** The copies that this process has made, which a later job may replace. */
  private static final Set<String> INSTALLED = new HashSet<>();

  /**
   * One file.
   *
   * @param copy where tasks fetch it; null if they must have it
   */
  record Opened(String path, String digest, @Nullable String copy) implements Serializable {}

  /** Puts a local file where tasks can read it. */
  public interface Uploader {
    /** Gives the path of the copy. */
    String upload(String file) throws IOException;
  }

  public static OpenedFiles of(List<String> declared, Uploader uploader) throws IOException {
    Storage local = new LocalStorage();
    List<Opened> files = new ArrayList<>();
    for (String path : declared) {
      if (Storages.standard().isLocal(path)) {
        for (FileEntry file : InputListing.list(local, path, true).files()) {
          Path place = LocalStorage.toPath(file.path()).normalize();
          String copy =
              place.isAbsolute() || place.startsWith("..")
                  ? null
                  : uploader.upload("file:" + place.toAbsolutePath());
          files.add(new Opened(place.toString(), BlockDigest.of(local, file.path()), copy));
        }
      }
    }
    return new OpenedFiles(files);
  }

  /** Puts the files in place, and refuses a machine whose own differ. */
  void install(Storages storages) throws IOException {
    Storage local = new LocalStorage();
    synchronized (INSTALLED) {
      for (Opened file : files) {
        if (isInPlace(file, local)) {
          continue;
        }
        if (file.copy != null
            && (local.stat(file.path).isEmpty() || INSTALLED.contains(file.path))) {
          INSTALLED.add(file.path);
          JobFolder.copy(storages.of(file.copy), file.copy, local.create(file.path));
        }
        if (!isInPlace(file, local)) {
          throw new IOException(
              "it depends on the file "
                  + file.path
                  + ", which is missing or different on the task's machine. Name it by a path below"
                  + " the current folder, so that Tap sends it along, or read it as a side input");
        }
      }
    }
  }

  private static boolean isInPlace(Opened file, Storage local) throws IOException {
    return local.stat(file.path).isPresent()
        && BlockDigest.of(local, file.path).equals(file.digest);
  }
}

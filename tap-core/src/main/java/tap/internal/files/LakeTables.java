package tap.internal.files;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.Optional;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * Refuses the tables of Delta Lake, Iceberg and Hudi. Their folders also hold rows that were
 * removed or replaced, which only their metadata tells from the rest.
 */
final class LakeTables {
  private static final List<String> METADATA = List.of("_delta_log", ".hoodie", "metadata");

  private LakeTables() {}

  /** Refuses a folder that is a partition, or the data folder, of such a table. */
  static void refuseIfInside(Storage storage, String folder) throws IOException {
    String inner = folder;
    while (PathNames.name(inner).contains("=") || PathNames.name(inner).equals("data")) {
      inner = PathNames.parent(inner);
      refuseIfTable(storage, inner);
    }
  }

  private static void refuseIfTable(Storage storage, String folder) throws IOException {
    for (String name : METADATA) {
      String path = PathNames.child(folder, name);
      if (isFolder(storage, path)) {
        refuseIfMetadata(storage, path);
      }
    }
  }

  private static boolean isFolder(Storage storage, String path) throws IOException {
    try {
      Optional<FileEntry> entry = storage.stat(path);
      return entry.isPresent() && entry.get().isFolder();
    } catch (AccessDeniedException aboveTheInput) {
      return false;
    }
  }

  /** Refuses the table whose metadata a folder holds. */
  static void refuseIfMetadata(Storage storage, String folder) throws IOException {
    String kind =
        switch (PathNames.name(folder)) {
          case "_delta_log" -> "a Delta Lake";
          case ".hoodie" -> "a Hudi";
          case "metadata" ->
              storage.list(folder).stream().anyMatch(file -> file.name().contains(".metadata.json"))
                  ? "an Iceberg"
                  : null;
          default -> null;
        };
    if (kind != null) {
      throw new IOException(
          PathNames.parent(folder)
              + " is "
              + kind
              + " table, as its folder "
              + PathNames.name(folder)
              + " shows. Its files also hold rows that were deleted or replaced, so Tap does not read them. Export the table to plain Parquet first");
    }
  }
}

package tap.internal.files;

import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Split;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;
import tap.type.RecordType;

/**
 * The bytes from {@code start} to before {@code end} of a file, called {@code name} in its input.
 */
record FileSplit<T>(
    Storages storages,
    FileEntry file,
    String name,
    @Nullable String fileVersion,
    long start,
    long end,
    FormatChoice choice,
    RecordType<T> type)
    implements Split<T> {

  @Override
  public String id() {
    return name + "@" + start;
  }

  @Override
  public String path() {
    return file.path();
  }

  @Override
  public Optional<String> contentVersion() {
    return fileVersion == null
        ? Optional.empty()
        : Optional.of(fileVersion + " " + start + "-" + end + " " + FolderValues.foldersOf(path()));
  }

  @Override
  public long bytes() {
    return end - start;
  }

  @Override
  public RecordReader<T> open(ReadContext context) throws IOException {
    StoredFile.ReadProgress progress = new StoredFile.ReadProgress(context, start, end);
    InputFile content =
        new StoredFile(storages.of(path()), file, progress).content(choice.compression());
    long stop = end == file.size() ? Long.MAX_VALUE : end;
    return FolderValues.read(choice.format(), content, start, stop, type, context);
  }
}

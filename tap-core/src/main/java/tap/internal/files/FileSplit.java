package tap.internal.files;

import java.io.IOException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Split;
import tap.internal.storage.Storages;
import tap.type.RecordType;

/**
 * The bytes from {@code start} to before {@code end} of a file, called {@code name} in its input.
 */
record FileSplit<T>(
    Storages storages,
    String path,
    String name,
    long size,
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
  public long bytes() {
    return end - start;
  }

  @Override
  public RecordReader<T> open(ReadContext context) throws IOException {
    StoredFile.Progress progress = new StoredFile.Progress(context, start, end);
    InputFile file = new StoredFile(storages.of(path), path, size, progress).content(choice.gzip());
    long stop = end == size ? Long.MAX_VALUE : end;
    return FolderValues.read(choice.format(), file, start, stop, type, context);
  }
}

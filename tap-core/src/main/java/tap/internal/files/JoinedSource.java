package tap.internal.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Source;
import tap.format.Split;
import tap.type.RecordType;

/** The paths of an input that spans periods, one after the other. */
public record JoinedSource<T>(List<Source<T>> sources) implements Source<T> {

  @Override
  public String describe() {
    return sources.stream().map(Source::describe).collect(Collectors.joining(", "));
  }

  @Override
  public void check(RecordType<T> type) {
    sources.forEach(source -> source.check(type));
  }

  @Override
  public Optional<String> version() {
    StringBuilder all = new StringBuilder();
    for (Source<T> source : sources) {
      Optional<String> version = source.version();
      if (version.isEmpty()) {
        return version;
      }
      all.append(version.get()).append('\0');
    }
    return Optional.of(all.toString());
  }

  @Override
  public List<Split<T>> splits(RecordType<T> type, long splitBytes) throws IOException {
    List<FileSource<?>> files = new ArrayList<>();
    for (Source<T> source : sources) {
      if (source instanceof FileSource<T> own) {
        files.add(own);
      }
    }
    FileSource.checkInput(files, type);
    List<Split<T>> splits = new ArrayList<>();
    for (int i = 0; i < sources.size(); i++) {
      Source<T> source = sources.get(i);
      for (Split<T> split :
          source instanceof FileSource<T> own
              ? own.uncheckedSplits(type, splitBytes)
              : source.splits(type, splitBytes)) {
        splits.add(new Numbered<>(i, split));
      }
    }
    return splits;
  }

  /** Two periods' folders often hold the same file names, and split ids must differ. */
  private record Numbered<T>(int source, Split<T> split) implements Split<T> {
    @Override
    public String id() {
      return source + "/" + split.id();
    }

    @Override
    public String path() {
      return split.path();
    }

    @Override
    public Optional<String> contentVersion() {
      return split.contentVersion();
    }

    @Override
    public long bytes() {
      return split.bytes();
    }

    @Override
    public RecordReader<T> open(ReadContext context) throws IOException {
      return split.open(context);
    }
  }
}

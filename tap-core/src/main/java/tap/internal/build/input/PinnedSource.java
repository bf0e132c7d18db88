package tap.internal.build.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Source;
import tap.format.SourceSnapshot;
import tap.format.Split;
import tap.type.RecordType;

/**
 * A source as its snapshot shows it. A split's version also covers the source's code and options.
 *
 * @param options a digest of those
 * @param whole the snapshot's version, or null
 */
record PinnedSource<T>(
    Source<T> source, SourceSnapshot<T> snapshot, String options, @Nullable String whole)
    implements Source<T> {
  @Override
  public String describe() {
    return source.describe();
  }

  @Override
  public void check(RecordType<T> type) {
    source.check(type);
  }

  @Override
  public Optional<String> version() {
    return Optional.ofNullable(whole);
  }

  @Override
  public List<Split<T>> splits(RecordType<T> type, long splitBytes) throws IOException {
    List<Split<T>> splits = new ArrayList<>();
    for (Split<T> split : snapshot.splits(type, splitBytes)) {
      String version = split.contentVersion().orElse(whole);
      splits.add(version == null ? split : new VersionedSplit<>(split, options + " " + version));
    }
    return splits;
  }

  private record VersionedSplit<T>(Split<T> split, String version) implements Split<T> {
    @Override
    public String id() {
      return split.id();
    }

    @Override
    public String path() {
      return split.path();
    }

    @Override
    public long bytes() {
      return split.bytes();
    }

    @Override
    public Optional<String> contentVersion() {
      return Optional.of(version);
    }

    @Override
    public RecordReader<T> open(ReadContext context) throws IOException {
      return split.open(context);
    }
  }
}

package tap.internal.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.Source;
import tap.format.Split;
import tap.internal.format.Compression;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/** Listed files as a source. Without a named format, each is read by its own extension. */
public final class FileSource<T> implements Source<T> {
  private static final long serialVersionUID = 1;

  private final InputListing listing;
  private final @Nullable Format format;
  private final Storages storages;
  private final Map<String, String> versions;

  /** A source whose splits have no versions. */
  public FileSource(InputListing listing, @Nullable Format format, Storages storages) {
    this(listing, format, storages, Map.of());
  }

  /**
   * A source whose splits have versions.
   *
   * @param versions by path, a text that changes whenever a file's bytes or its format do
   */
  public FileSource(
      InputListing listing,
      @Nullable Format format,
      Storages storages,
      Map<String, String> versions) {
    this.versions = versions;
    this.listing = listing;
    this.format = format;
    this.storages = storages;
  }

  /** The files. */
  public InputListing listing() {
    return listing;
  }

  @Override
  public String describe() {
    return listing.path();
  }

  @Override
  public void check(RecordType<T> type) {
    Set<Format> checked = new LinkedHashSet<>();
    for (FileEntry file : listing.files()) {
      Format chosen = choice(file).format();
      try {
        if (checked.add(chosen)) {
          chosen.check(type);
        }
      } catch (IllegalArgumentException refusal) {
        throw new IllegalArgumentException(file.path() + ": " + refusal.getMessage(), refusal);
      }
    }
  }

  @Override
  public Optional<String> version() {
    StringBuilder version = new StringBuilder();
    for (FileEntry file : listing.files()) {
      version.append(listing.name(file)).append('\0').append(file.size());
      version.append(' ').append(file.modified()).append('\n');
    }
    return Optional.of(version.toString());
  }

  /**
   * The type that the files describe themselves, with a string field for each level of {@code
   * name=value} folders. Files in a later format may add no field.
   */
  public RecordType<?> recordType(KnownTypes known) throws IOException {
    if (listing.files().isEmpty()) {
      throw new FormatException(
          listing.path(), "", "there is no file to take a type from. Give the pipe a class");
    }
    Map<Format, List<FileEntry>> byFormat = new LinkedHashMap<>();
    for (FileEntry file : listing.files()) {
      byFormat.computeIfAbsent(choice(file).format(), unused -> new ArrayList<>()).add(file);
    }
    RecordType<?> type = null;
    for (Map.Entry<Format, List<FileEntry>> group : byFormat.entrySet()) {
      List<InputFile> contents = new ArrayList<>();
      for (FileEntry file : group.getValue()) {
        contents.add(content(file, choice(file)));
      }
      Format chosen = group.getKey();
      OwnFiles vouched = new OwnFiles(storages);
      boolean allOwn = !chosen.forTapFiles().equals(chosen);
      for (FileEntry file : group.getValue()) {
        allOwn = allOwn && vouched.includes(file);
      }
      RecordType<?> own =
          known.typeOf(
              listing.path(), allOwn ? chosen.forTapFiles() : chosen, group.getValue(), contents);
      if (type == null) {
        type = own;
      } else {
        checkAddsNothing(own, type, group.getValue().get(0).path());
      }
    }
    return FolderValues.addedTo(
        Objects.requireNonNull(type), listing.files().stream().map(listing::name).toList());
  }

  private static void checkAddsNothing(RecordType<?> later, RecordType<?> first, String path)
      throws FormatException {
    for (Field field : later.fields()) {
      Field earlier = first.field(field.name()).orElse(null);
      if (earlier == null
          || (field.type().kind() == Kind.STRING && earlier.type().kind().isNumber())) {
        throw new FormatException(
            path,
            "",
            "its field "
                + field.name()
                + (earlier == null ? " is not" : " is text, but a number")
                + " in the files before it, which have another format. Read them separately, or with a class");
      }
    }
  }

  /** The same as {@link #recordType}, as Avro's generic records. */
  public RecordType<GenericRecord> genericType(KnownTypes known) throws IOException {
    RecordType<?> type = recordType(known);
    if (type.kind() != Kind.RECORD) {
      throw new FormatException(
          listing.path(),
          "",
          "its records are of type " + type + ", not generic records. Give the pipe that type");
    }
    return RecordType.of(type.nonNull().schema());
  }

  @Override
  public List<Split<T>> splits(RecordType<T> type, long splitBytes) throws IOException {
    checkInput(List.of(this), type);
    return uncheckedSplits(type, splitBytes);
  }

  /**
   * Lets the formats refuse the files of one input, which may have several paths. Where formats are
   * mixed, one may have what another lacks, so all must refuse.
   */
  static void checkInput(List<FileSource<?>> sources, RecordType<?> type) throws IOException {
    Map<Format, List<InputFile>> byFormat = new LinkedHashMap<>();
    Set<String> folders = new LinkedHashSet<>();
    for (FileSource<?> source : sources) {
      for (FileEntry file : source.listing.files()) {
        FormatChoice choice = source.choice(file);
        byFormat
            .computeIfAbsent(choice.format(), unused -> new ArrayList<>())
            .add(source.content(file, choice));
        folders.addAll(FolderValues.foldersOf(file.path()).keySet());
      }
    }
    RecordType<?> inFiles = FolderValues.without(type, List.copyOf(folders));
    FormatException refusal = null;
    for (Map.Entry<Format, List<InputFile>> group : byFormat.entrySet()) {
      try {
        group.getKey().checkInput(group.getValue(), inFiles);
        return;
      } catch (FormatException e) {
        refusal = refusal == null ? e : refusal;
      }
    }
    if (refusal != null) {
      throw refusal;
    }
  }

  List<Split<T>> uncheckedSplits(RecordType<T> type, long splitBytes) throws IOException {
    List<Split<T>> splits = new ArrayList<>();
    OwnFiles vouched = new OwnFiles(storages);
    for (FileEntry file : listing.files()) {
      FormatChoice choice = choice(file);
      String version = versions.get(file.path());
      Format forTapFiles = choice.format().forTapFiles();
      if (!forTapFiles.equals(choice.format()) && vouched.includes(file)) {
        choice = new FormatChoice(forTapFiles, choice.compression(), choice.oneFile(), false);
        version = version == null ? null : version + " written by Tap";
      }
      long start = 0;
      for (long end : ends(file, choice, type, splitBytes)) {
        splits.add(
            new FileSplit<>(storages, file, listing.name(file), version, start, end, choice, type));
        start = end;
      }
    }
    return splits;
  }

  /** Where the splits of a file end. */
  private List<Long> ends(FileEntry file, FormatChoice choice, RecordType<T> type, long splitBytes)
      throws IOException {
    long size = file.size();
    List<Long> ends = new ArrayList<>();
    if (size > splitBytes && choice.compression() == Compression.NONE) {
      InputFile content = content(file, choice);
      if (choice.format().isSplittable(content, type)) {
        long count = (size - 1) / splitBytes + 1;
        for (long i = 1; i < count; i++) {
          ends.add(size / count * i + Math.min(i, size % count));
        }
      } else {
        ends.addAll(choice.format().cuts(content, type, splitBytes));
        ends.remove(Long.valueOf(size));
      }
    }
    ends.add(size);
    return ends;
  }

  /** A file without a format's extension takes that of the input's path: {@code day.tsv/part-0}. */
  private FormatChoice choice(FileEntry file) {
    FormatChoice own = FormatChoice.forInput(file.path(), format);
    if (own.oneFile() || format != null) {
      return own;
    }
    Format ofFolder = FormatChoice.forInput(listing.path(), null).format();
    return new FormatChoice(ofFolder, own.compression(), false, false);
  }

  private InputFile content(FileEntry file, FormatChoice choice) {
    return new StoredFile(storages.of(file.path()), file).content(choice.compression());
  }
}

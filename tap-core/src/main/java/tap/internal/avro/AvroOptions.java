package tap.internal.avro;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** The settings of the Avro format. Holding them loads nothing of Avro. */
public record AvroOptions(
    String codec, int maxRecordBytes, int maxDepth, List<String> trustedPackages, boolean ownFiles)
    implements Serializable {
  /** Checks the settings. */
  public AvroOptions {
    if (BlockCodec.named(codec) == null) {
      throw new IllegalArgumentException(
          "Avro has no codec \"" + codec + "\". Use " + BlockCodec.NAMES);
    }
    if (maxRecordBytes < 1 || maxDepth < 1) {
      throw new IllegalArgumentException("A limit must be at least 1");
    }
  }

  /** These settings with another codec and other limits. */
  public AvroOptions with(String newCodec, int newMaxRecordBytes, int newMaxDepth) {
    return new AvroOptions(newCodec, newMaxRecordBytes, newMaxDepth, trustedPackages, ownFiles);
  }

  /** These settings with one more trusted package. */
  public AvroOptions trusting(String name) {
    List<String> packages = new ArrayList<>(trustedPackages);
    packages.add(name);
    return new AvroOptions(codec, maxRecordBytes, maxDepth, List.copyOf(packages), ownFiles);
  }

  /** These settings for files that the pipeline wrote, which may name any class. */
  public AvroOptions forOwnFiles() {
    return new AvroOptions(codec, maxRecordBytes, maxDepth, trustedPackages, true);
  }

  /** Throws an {@link IllegalArgumentException} that names the codec's library if it is missing. */
  public void checkLibrary() {
    String missing = blockCodec().missingLibrary();
    if (missing != null) {
      throw new IllegalArgumentException(missing);
    }
  }

  BlockCodec blockCodec() {
    return requireNonNull(BlockCodec.named(codec));
  }

  /** A block may hold smaller records before one of the largest size. */
  int maxBlockBytes() {
    return (int) Math.min(Integer.MAX_VALUE - 64, maxRecordBytes + (1L << 20));
  }
}

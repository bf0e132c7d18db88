package tap.internal.avro;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Avro's standard codecs, and the optional libraries that they need. */
enum BlockCodec {
  NULL("", ""),
  DEFLATE("", ""),
  SNAPPY("org.xerial.snappy.Snappy", "org.xerial.snappy:snappy-java"),
  ZSTANDARD("com.github.luben.zstd.Zstd", "com.github.luben:zstd-jni"),
  BZIP2(
      "org.apache.commons.compress.compressors.bzip2.BZip2Utils",
      "org.apache.commons:commons-compress"),
  XZ("org.tukaani.xz.XZ", "org.tukaani:xz");

  static final String NAMES = "null, deflate, snappy, zstandard, bzip2 or xz";

  private final String probe;
  private final String library;

  BlockCodec(String probe, String library) {
    this.probe = probe;
    this.library = library;
  }

  static @Nullable BlockCodec named(String name) {
    for (BlockCodec codec : values()) {
      if (codec.label().equals(name)) {
        return codec;
      }
    }
    return null;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** What to tell the user, or null if the codec can be used. */
  @Nullable String missingLibrary() {
    try {
      if (!probe.isEmpty()) {
        Class.forName(probe, false, BlockCodec.class.getClassLoader());
      }
      return null;
    } catch (ClassNotFoundException e) {
      return "the Avro codec "
          + label()
          + " needs a library that is not on the class path (tap:tap-formats brings it)."
          + " Add the dependency "
          + library;
    }
  }
}

package tap.internal.cli.watch;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.Collections;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.internal.files.FormatChoice;
import tap.internal.format.Compression;
import tap.spi.FileEntry;
import tap.spi.Storage;

/** Finds how much of a growing text file is whole lines. */
final class LineEnds {
  /** The answer for a file that cannot be read in part. */
  static final long NOT_LINES = -1;

  private static final Set<String> BY_LINE = Set.of("txt", "tsv", "csv", "jsonl", "edn");
  private static final int BLOCK = 8192;

  private LineEnds() {}

  /** The bytes up to and including the last line end. */
  static long wholeBytes(Storage storage, FileEntry file, @Nullable Format named) {
    try {
      FormatChoice choice = FormatChoice.forInput(file.path(), named);
      return choice.compression() != Compression.NONE
              || Collections.disjoint(BY_LINE, choice.format().extensions())
          ? NOT_LINES
          : search(storage, file);
    } catch (IOException | IllegalArgumentException e) {
      return NOT_LINES; // The update reports a file that cannot be read.
    }
  }

  private static long search(Storage storage, FileEntry file) throws IOException {
    try (SeekableByteChannel in = storage.read(file.path())) {
      for (long end = file.size(); end > 0; end -= BLOCK) {
        long start = Math.max(0, end - BLOCK);
        ByteBuffer block = ByteBuffer.allocate((int) (end - start));
        in.position(start);
        for (int read = 0; read >= 0 && block.hasRemaining(); ) {
          read = in.read(block);
        }
        for (int i = block.position() - 1; i >= 0; i--) {
          if (block.get(i) == '\n') {
            return start + i + 1;
          }
        }
      }
      return 0;
    }
  }
}

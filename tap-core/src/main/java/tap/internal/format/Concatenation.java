package tap.internal.format;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import tap.format.InputFile;

/** Joins the parts of a format whose files are nothing but their records. */
public final class Concatenation {
  private Concatenation() {}

  /** Copies the bytes of each part in turn, and closes {@code out}. */
  public static void write(List<InputFile> parts, OutputStream out) throws IOException {
    try (out) {
      for (InputFile part : parts) {
        try (InputStream in = part.open(0)) {
          in.transferTo(out);
        }
      }
    }
  }
}

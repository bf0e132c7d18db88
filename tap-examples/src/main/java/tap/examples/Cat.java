package tap.examples;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tap.Pipe;
import tap.Tap;
import tap.TapException;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.formats.JsonLinesFormat;
import tap.type.RecordType;

/** Prints the records of files in any format as JSON lines. */
@Command(name = "cat", description = "Prints any file as JSON lines.")
public final class Cat extends AnyFileApp {
  private static final int FILE_KIND = 0xF000;
  private static final int PIPE = 0x1000;

  @Parameters(index = "0", paramLabel = "PATH", description = "A file, folder or glob.")
  String path = "";

  @Override
  protected void define(Tap tap) throws IOException {
    Pipe<Object> input = typedInput(path);
    JsonLinesFormat json = new JsonLinesFormat();
    StandardOutput out = new StandardOutput();
    try (Stream<Object> records = tap.read(input);
        RecordWriter<Object> writer =
            json.maxRecordBytes(1 << 30)
                .maxDepth(RecordType.MAX_DEPTH)
                .writer(out, input.type(), WriteContext.UNCOUNTED)) {
      for (Iterator<Object> each = records.iterator(); !out.refused && each.hasNext(); ) {
        writer.write(each.next());
      }
    }
    if (out.refused && !printsToPipe()) {
      throw new TapException("Standard output is closed or full, so the rest was not printed");
    }
  }

  /** A pipe refuses only when its reader has had enough, as {@code head} does. That is no error. */
  private static boolean printsToPipe() {
    try {
      int mode = (Integer) Files.getAttribute(Path.of("/dev/stdout"), "unix:mode");
      return (mode & FILE_KIND) == PIPE;
    } catch (IOException | UnsupportedOperationException cannotTell) {
      return false;
    }
  }

  /** Stays open, and notices when it is refused, which {@code System.out} hides. */
  private static final class StandardOutput extends OutputStream {
    boolean refused;

    @Override
    public void write(int b) {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
      System.out.write(bytes, from, length);
      refused = System.out.checkError();
    }
  }

  /** Runs the example. */
  public static void main(String[] args) {
    new Cat().runAndExit(args);
  }
}

package tap.examples;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.stream.Stream;
import picocli.CommandLine.Parameters;
import tap.Pipe;
import tap.Tap;
import tap.TapException;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.formats.JsonLinesFormat;

/** Prints the records of files in any format as JSON lines. */
public final class Cat extends AnyFileApp {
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
                .maxDepth(1000)
                .writer(out, input.type(), WriteContext.UNCOUNTED)) {
      for (Iterator<Object> each = records.iterator(); !out.refused && each.hasNext(); ) {
        writer.write(each.next());
      }
    }
    if (out.refused) {
      throw new TapException("Standard output is closed or full, so the rest was not printed");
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

package tap.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.util.List;
import tap.Pipe;

/** Prints a query's rows, as UTF-8 with tabs between fields, each time it is executed. */
public final class StdoutTap implements QueryTap {
  private static final String RULE = "-".repeat(23);

  /** A tap on {@code System.out}. */
  public StdoutTap() {}

  @Override
  public Pipe<?> source(List<String> variables) {
    throw new IllegalArgumentException("a StdoutTap cannot be read");
  }

  @Override
  public Pipe<?> sink(List<String> variables) {
    return Pipe.of(String.class);
  }

  /** One block of results. Closing it ends the block. */
  static final class Block implements AutoCloseable {
    private final PrintStream out = System.out;
    private final StringBuilder pending = new StringBuilder();

    Block() {
      List.of("", "", "RESULTS", RULE).forEach(this::print);
    }

    void print(String line) {
      for (int i = 0; i < line.length(); i++) {
        char c = line.charAt(i);
        if (Character.isISOControl(c) && c != '\t' && c != '\n') {
          // A terminal would obey it.
          pending.append("\\u").append(Integer.toHexString(0x10000 + c), 1, 5);
        } else {
          pending.append(c);
        }
      }
      pending.append(System.lineSeparator());
      if (pending.length() > 1 << 15) {
        flush();
      }
    }

    private void flush() {
      out.writeBytes(pending.toString().getBytes(UTF_8));
      out.flush();
      pending.setLength(0);
    }

    @Override
    public void close() {
      print(RULE);
      flush();
    }
  }
}

package tap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

/** What some code printed, without the lines of the tests' own logger. */
public record Printed(String out, String err) {
  public static Printed by(Runnable code) {
    PrintStream realOut = System.out;
    PrintStream realErr = System.err;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    System.setOut(new PrintStream(out, true, UTF_8));
    System.setErr(new PrintStream(err, true, UTF_8));
    try {
      code.run();
    } finally {
      System.setOut(realOut);
      System.setErr(realErr);
    }
    return new Printed(
        out.toString(UTF_8), err.toString(UTF_8).replaceAll("(?m)^\\[.*\\] INFO .*\n", ""));
  }
}

package tap.examples.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.avro.Schema;
import picocli.CommandLine.Parameters;
import tap.BaseMapper;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.TapContext;

/** Doubles numbers. With the setting "gate", its task says that it has started and waits there. */
public final class Doubling extends TapApp {
  static {
    System.out.println("class initialized");
  }

  @Parameters(index = "0")
  String folder = "";

  public static final class Twice extends BaseMapper<String, String> {
    @Override
    public void map(String line, TapContext<String> context)
        throws IOException, InterruptedException {
      context.write(Integer.toString(2 * Integer.parseInt(line)));
      String gate = context.get("gate");
      if (gate != null) {
        Files.writeString(Path.of(gate + ".reached"), "");
        while (!Files.exists(Path.of(gate))) {
          Thread.sleep(100);
        }
      }
    }
  }

  @Override
  protected void define(Tap tap) {
    Pipe<String> doubled = Pipe.of(String.class).at(folder + "/doubled.txt");
    new Phase()
        .named("double")
        .reads(Pipe.of(String.class).at(folder + "/numbers.txt"))
        .map(Twice.class)
        .version(1)
        .writes(doubled);
    tap.named(Path.of(folder).getFileName().toString()).produces(doubled);
  }

  public static void main(String[] args) {
    System.out.println("main began");
    System.out.println("avro: " + Schema.class.getProtectionDomain().getCodeSource().getLocation());
    new Doubling().runAndExit(args);
  }
}

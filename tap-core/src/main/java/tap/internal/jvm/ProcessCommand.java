package tap.internal.jvm;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The command line that started this process. */
public final class ProcessCommand {
  private ProcessCommand() {}

  /** The words after the program's name; none if the system does not tell them. */
  public static List<String> arguments() throws IOException {
    // The JDK gives up on a command line that is longer than a page.
    Path whole = Path.of("/proc/self/cmdline");
    if (!Files.exists(whole)) {
      return List.of(ProcessHandle.current().info().arguments().orElse(new String[0]));
    }
    Charset names = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
    List<String> words = List.of(new String(Files.readAllBytes(whole), names).split("\0", -1));
    return words.subList(1, words.size() - 1);
  }
}

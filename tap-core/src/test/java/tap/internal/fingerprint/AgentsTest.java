package tap.internal.fingerprint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Agents, and other options with which a JVM runs code that Tap cannot follow. */
class AgentsTest {
  @TempDir Path folder;

  /** An agent that does nothing, and a program that vouches for its arguments. */
  public static final class Probe {
    private Probe() {}

    public static void premain(String options) {}

    static String root() {
      return "root";
    }

    /** Prints the agents' digest, and then why a phase would run every time. */
    public static void main(String[] args) throws Exception {
      Fingerprint found = UserCode.vouching(Probe.class, args);
      System.out.println(found.parts().get("a Java agent"));
      found.undeclared().forEach(each -> System.out.println(each.message()));
    }
  }

  @Test
  void anAgentRerunsAlwaysUntilItIsVouchedForAndThenCountsWithItsOptions() throws Exception {
    String name = Probe.class.getName();
    assertThat(run(agent("weaver.jar", "a")))
        .hasSize(2)
        .last()
        .asString()
        .contains("the agent " + name, "tap.vouchFor(\"" + name + "\")");

    List<String> vouched = run(agent("weaver.jar", "a"), name);
    assertThat(vouched).hasSize(1).isNotEqualTo(run(agent("weaver.jar", "b"), name));
    assertThat(vouched.get(0)).matches("\\w{16}");
  }

  @Test
  void anAgentThatOnlyWatchesDoesNotCount() throws Exception {
    assertThat(run(agent("idea_rt.jar", "50123"))).containsExactly("null");
  }

  @Test
  void aNativeAgentAndAPatchOfTheJdkRerunAlways() throws Exception {
    Path patches = Files.createDirectory(folder.resolve("patches"));
    String instrument = agent("weaver.jar", "").replace("-javaagent:", "-agentlib:instrument=");

    assertThat(run(instrument)).last().asString().contains("the agent instrument;");
    assertThat(run("--patch-module=java.sql=" + patches)).last().asString().contains("patches;");
  }

  private String agent(String name, String options) throws Exception {
    Path jar = folder.resolve(name);
    if (!Files.exists(jar)) {
      Manifest manifest = new Manifest();
      manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
      manifest.getMainAttributes().putValue("Premain-Class", Probe.class.getName());
      new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    }
    return "-javaagent:" + jar + "=" + options;
  }

  private static List<String> run(String option, String... vouched) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                option,
                "-cp",
                System.getProperty("java.class.path"),
                Probe.class.getName()));
    command.addAll(List.of(vouched));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).isZero();
    return printed.lines().toList();
  }
}

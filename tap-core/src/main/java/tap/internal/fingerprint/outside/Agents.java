package tap.internal.fingerprint.outside;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.fingerprint.code.FileStamps;
import tap.internal.fingerprint.code.Names;

/** The Java agents that this JVM was started with, which may rewrite any class as it is loaded. */
public final class Agents {
  public static final String NAME = "a Java agent";

  private static final String OPTION = "-javaagent:";

  /** How the jars of debuggers, test tools and monitors are named. They change no row. */
  private static final Set<String> WATCHING =
      Names.of(
          "idea_rt debugger-agent intellij-coverage javaagent-shaded jacoco org.jacoco mockito"
              + " byte-buddy-agent opentelemetry dd-java-agent newrelic elastic-apm"
              + " applicationinsights jmx_prometheus jolokia pyroscope");

  private static @Nullable String ofThisJvm;

  private Agents() {}

  /** Text that differs when an agent's jar or options do; empty if there is no agent. */
  public static synchronized String ofThisJvm() {
    if (ofThisJvm == null) {
      ofThisJvm =
          mayHaveAgents() ? among(ManagementFactory.getRuntimeMXBean().getInputArguments()) : "";
    }
    return ofThisJvm;
  }

  private static String among(List<String> options) {
    StringBuilder text = new StringBuilder();
    for (String option : options) {
      if (option.startsWith(OPTION)) {
        String[] words = option.substring(OPTION.length()).split("=", 2);
        File jar = new File(words[0]);
        if (!Names.startsWithAny(jar.getName(), WATCHING)) {
          text.append(jar.isFile() ? FileStamps.checksum(jar) : 0).append(' ');
          text.append(words.length > 1 ? words[1] : "").append('\n');
        }
      }
    }
    return text.toString();
  }

  /** A quick look, because the management classes are slow to start. */
  private static boolean mayHaveAgents() {
    StringBuilder launch = new StringBuilder();
    try (InputStream in = new FileInputStream("/proc/self/cmdline")) {
      launch.append(new String(in.readAllBytes(), StandardCharsets.UTF_8));
    } catch (IOException notLinux) {
      return ModuleLayer.boot().findModule("java.management").isPresent();
    }
    for (String name : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")) {
      launch.append(System.getenv(name));
    }
    return (launch.indexOf(OPTION) >= 0
            || launch.indexOf("@") >= 0
            || launch.indexOf("VMOptionsFile") >= 0)
        && ModuleLayer.boot().findModule("java.management").isPresent();
  }
}

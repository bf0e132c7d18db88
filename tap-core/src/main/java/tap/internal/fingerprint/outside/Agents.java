package tap.internal.fingerprint.outside;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;
import tap.internal.fingerprint.Undeclared;
import tap.internal.fingerprint.Undeclared.Kind;
import tap.internal.fingerprint.code.FileStamps;
import tap.internal.fingerprint.code.Names;

/**
 * The agents and patches of the JDK that this JVM was started with. They may rewrite any class as
 * it is loaded, by rules that Tap cannot follow.
 */
public final class Agents {
  public static final String NAME = "a Java agent";

  private static final Set<String> OPTIONS =
      Set.of("-javaagent:", "-agentpath:", "-agentlib:", "-Xbootclasspath/a:", "--patch-module");

  /**
   * How the files of debuggers, profilers, test tools and monitors are named. They change no row.
   */
  private static final Set<String> WATCHING =
      Names.of(
          "idea_rt debugger-agent intellij-coverage javaagent-shaded jacoco org.jacoco mockito"
              + " byte-buddy-agent opentelemetry dd-java-agent newrelic elastic-apm"
              + " applicationinsights jmx_prometheus jolokia pyroscope jdwp libasyncProfiler"
              + " libyjpagent yjpagent libjprofilerti libprofilerinterface libmemory_agent");

  private static @Nullable Map<String, String> ofThisJvm;

  private Agents() {}

  /** For each agent's class or file name, text that differs when its file or its options do. */
  public static synchronized Map<String, String> ofThisJvm() {
    if (ofThisJvm == null) {
      ofThisJvm =
          among(
              mayHaveAgents()
                  ? ManagementFactory.getRuntimeMXBean().getInputArguments()
                  : List.of());
    }
    return ofThisJvm;
  }

  /** Says why a phase that runs beside an agent is never up to date. */
  public static Undeclared describe(String agent, String jvm) {
    return new Undeclared(Kind.FOREIGN_CODE, "the agent " + agent, jvm, agent);
  }

  private static Map<String, String> among(List<String> options) {
    Map<String, String> agents = new TreeMap<>();
    for (String option : options) {
      if (Names.startsWithAny(option, OPTIONS)) {
        String[] words = option.replaceFirst("^(--[^=]*=[^=]*=|[^:]*:)", "").split("=", 2);
        File file = new File(words[0]);
        if (!Names.startsWithAny(file.getName(), WATCHING)) {
          String version = file.isFile() ? "" + FileStamps.checksum(file) : FileStamps.ofTree(file);
          agents.put(nameOf(file), version + " " + (words.length > 1 ? words[1] : "") + "\n");
        }
      }
    }
    return agents;
  }

  /** A jar's class, unlike its file name, stays the same from one version to the next. */
  private static String nameOf(File file) {
    try (JarFile jar = new JarFile(file)) {
      Manifest manifest = jar.getManifest();
      String type =
          manifest == null ? null : manifest.getMainAttributes().getValue("Premain-Class");
      return type == null ? file.getName() : type;
    } catch (IOException notAJar) {
      return file.getName();
    }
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
    boolean found = launch.indexOf("@") >= 0 || launch.indexOf("VMOptionsFile") >= 0;
    for (String option : OPTIONS) {
      found |= launch.indexOf(option) >= 0;
    }
    return found && ModuleLayer.boot().findModule("java.management").isPresent();
  }
}

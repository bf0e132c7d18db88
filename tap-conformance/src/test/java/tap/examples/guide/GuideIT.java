package tap.examples.guide;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.spark.launcher.JavaModuleOptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import tap.servers.SeaweedFs;

/**
 * Runs the commands of docs/guide.md in a copy of the guide's project, and compares what they print
 * with the page. Its Maven and Gradle builds need an installed Tap, so {@code .ci/outside} runs
 * those.
 */
class GuideIT {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final Pattern COMMANDS =
      Pattern.compile("(?ms)^```(?:sh|crontab)\\n(.*?)^```\\n(?:\\n```text\\n(.*?)^```)?");
  private static final String PROGRAMS =
      """
      java() { "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC "$@"; }
      spark-submit() {
        java $SPARK_OPTIONS -cp "$SPARK_JARS" org.apache.spark.deploy.SparkSubmit "$@"
      }
      aws() { :; }
      """;

  @TempDir static Path built;
  @TempDir Path project;

  private final Map<String, String> environment = new HashMap<>();
  private String bucket = "";

  /** The examples' jar holds all of Tap's modules, so with the guide's classes it is a fat jar. */
  @BeforeAll
  static void buildTheJar(@TempDir Path classes) throws IOException {
    Path jar = built.resolve("sales.jar");
    Files.copy(ROOT.resolve("tap-examples/target/tap-examples.jar"), jar);
    String source = ROOT.resolve("guide/src/main/java/shop/DailySales.java").toString();
    String[] arguments = {"-proc:none", "-cp", jar.toString(), "-d", classes.toString(), source};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
    try (FileSystem entries = FileSystems.newFileSystem(jar)) {
      copy(classes, entries.getPath("/"));
      Path manifest = entries.getPath("META-INF/MANIFEST.MF");
      Files.writeString(
          manifest, Files.readString(manifest).replace("tap.examples.Main", "shop.DailySales"));
    }
  }

  @BeforeEach
  void copyTheProject() throws IOException {
    copy(ROOT.resolve("guide/data"), project.resolve("data"));
    copy(built, project.resolve("target"));
  }

  @Test
  void fromReadingToABackfill() throws Exception {
    for (String step : List.of("Read", "Join", "Aggregate", "Check", "Backfill")) {
      follow(step);
    }

    assertThat(Files.readAllLines(project.resolve("out/revenue/2026-03-02.csv")))
        .containsExactlyInAnyOrder(
            "country,orders,buyers,eur", "DE,1,1,7.25", "FR,2,2,57.00", "NL,1,1,4.00");
    assertThat(project.resolve("out/sales/day=2026-03-03")).isNotEmptyDirectory();
    assertThat(project.resolve("report.html")).content().contains("revenue");
  }

  @Test
  void theCrontabLineBuildsAWeekInSilence() throws Exception {
    LocalDate today = LocalDate.now(ZoneOffset.UTC);
    // Today's orders are there too, in case the test runs past midnight.
    for (int back = 0; back <= 7; back++) {
      Path orders = project.resolve("data/orders");
      copy(orders.resolve("2026-03-01"), orders.resolve(today.minusDays(back).toString()));
    }
    Files.move(project.resolve("target/sales.jar"), project.resolve("sales.jar"));

    assertThat(follow("Schedule")).isEmpty();

    assertThat(files(project.resolve("out/revenue")))
        .filteredOn(file -> file.toString().endsWith(".csv"))
        .hasSize(7);
  }

  @Test
  @ExtendWith(SeaweedFs.Installed.class)
  void onS3AndThenOnSpark() throws Exception {
    SeaweedFs s3 = SeaweedFs.get();
    bucket = s3.newFolder();
    environment.putAll(s3.environment());
    environment.put("SPARK_LOCAL_IP", "127.0.0.1");
    environment.put("SPARK_JARS", Files.readString(Path.of("target/cluster.classpath")).strip());
    environment.put(
        "SPARK_OPTIONS", JavaModuleOptions.defaultModuleOptions() + " -Dspark.ui.enabled=false");
    Path customers = project.resolve("data/customers.csv");
    Files.writeString(customers, Files.readString(customers) + "eve,FR\n");
    for (Path file : files(project.resolve("data"))) {
      s3.put(bucket + "/" + project.relativize(file), Files.readAllBytes(file));
    }
    String revenue = bucket + "/out/revenue/2026-03-02.csv";
    String[] rows = {"country,orders,buyers,eur", "DE,1,1,7.25", "FR,2,2,57.00"};

    follow("Move to S3");
    assertThat(s3.text(revenue).lines()).containsExactlyInAnyOrder(rows);

    s3.delete(revenue);
    assertThat(follow("Move to a cluster")).contains("SparkContext");
    assertThat(s3.text(revenue).lines()).containsExactlyInAnyOrder(rows);
  }

  /** Runs the commands under a heading, and returns all that they print. */
  private String follow(String step) throws Exception {
    String page = Files.readString(ROOT.resolve("docs/guide.md"));
    Matcher section = Pattern.compile("(?ms)^## \\d+\\. " + step + "\\n.*?^## ").matcher(page);
    assertThat(section.find()).as("the step %s", step).isTrue();
    StringBuilder all = new StringBuilder();
    for (Matcher block = COMMANDS.matcher(section.group()); block.find(); ) {
      String shown = block.group(2) == null ? "" : block.group(2);
      String commands =
          block.group(1).replaceFirst("^.* cd /srv/sales && ", "").replace("s3://acme", bucket);
      String printed = run(commands, shown.contains("failed") ? 1 : 0);
      assertThat(withoutTimes(printed)).as(commands).contains(withoutTimes(shown));
      all.append(printed);
    }
    return all.toString();
  }

  private String run(String commands, int status) throws Exception {
    Path log = project.resolve("log");
    ProcessBuilder shell = new ProcessBuilder("bash", "-ec", PROGRAMS + commands);
    shell.directory(project.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
    shell.environment().keySet().removeIf(name -> name.matches("(AWS|HADOOP|SPARK|JAVA)_.*"));
    shell.environment().put("JAVA_HOME", System.getProperty("java.home"));
    shell.environment().putAll(environment);
    Process process = shell.start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("%s has ended", commands).isTrue();
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    String printed = Files.readString(log);
    assertThat(process.exitValue()).as("%s%s", commands, printed).isEqualTo(status);
    return printed;
  }

  private static String withoutTimes(String text) {
    return text.replaceAll("(\\d+ min )?[\\d.,]+ m?s\\b", "").replaceAll("\\s+", " ").strip();
  }

  private static void copy(Path from, Path to) throws IOException {
    for (Path file : files(from)) {
      Path target = to.resolve(from.relativize(file).toString());
      Files.createDirectories(target.getParent());
      Files.copy(file, target, StandardCopyOption.REPLACE_EXISTING);
    }
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }
}

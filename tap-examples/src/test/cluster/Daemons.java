import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;

/**
 * HDFS and YARN in one process, run from source on Hadoop's unshaded jars. It writes the site's
 * files to {@code conf}, then answers one command a line until its input ends: {@code jobs}, or the
 * tab-separated arguments of {@code hadoop fs}. Each answer ends with "exit STATUS".
 */
public final class Daemons {
  private static final String LOOPBACK = "127.0.0.1";

  /** Takes the folder of Hadoop's jars, and the options of every container's JVM. */
  public static void main(String[] args) throws Exception {
    PrintStream answers = System.out;
    try {
      Configuration conf = settings(args[0], args[1]);
      MiniDFSCluster hdfs = new MiniDFSCluster.Builder(conf, new File("hdfs")).build();
      conf.set("fs.defaultFS", "hdfs://" + LOOPBACK + ":" + hdfs.getNameNodePort());
      MiniMRYarnCluster yarn = new MiniMRYarnCluster("yarn", 1);
      yarn.init(conf);
      yarn.start();
      writeSiteFiles(yarn.getConfig());
      answers.println("exit 0");
      var commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
      for (String line = commands.readLine(); line != null; line = commands.readLine()) {
        if (line.equals("jobs")) {
          for (var job : yarn.getResourceManager().getRMContext().getRMApps().values()) {
            answers.println(job.getName() + "=" + job.getFinalApplicationStatus());
          }
          answers.println("exit 0");
        } else {
          answers.println("exit " + new FsShell(conf).run(line.split("\t")));
        }
      }
    } catch (Exception | Error e) {
      e.printStackTrace();
    } finally {
      ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
      Runtime.getRuntime().halt(0);
    }
  }

  private static Configuration settings(String jars, String javaOptions) {
    Configuration conf = new JobConf(new HdfsConfiguration());
    conf.set("hadoop.tmp.dir", new File("tmp").getAbsolutePath());
    for (String key :
        List.of(
            "dfs.namenode.rpc-bind-host",
            "dfs.namenode.http-bind-host",
            "yarn.resourcemanager.bind-host",
            "yarn.resourcemanager.hostname",
            "yarn.nodemanager.bind-host",
            "yarn.nodemanager.hostname",
            "mapreduce.jobhistory.bind-host")) {
      conf.set(key, LOOPBACK);
    }
    conf.set("mapreduce.jobhistory.admin.address", LOOPBACK + ":0");
    conf.set("dfs.replication", "1");
    conf.set("yarn.app.mapreduce.am.staging-dir", "/staging");
    conf.set("mapreduce.application.classpath", jars + "/*");
    // Even with the checker off, a disk that is 90% full at the start would never be used.
    conf.set("yarn.nodemanager.disk-health-checker.enable", "false");
    conf.set(
        "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage", "100");
    // HDFS wants room for a whole block for each open file.
    conf.set("dfs.blocksize", "32m");
    // A file's last block is asked after sooner than by default, and for longer.
    conf.set("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "25");
    conf.set("dfs.client.block.write.locateFollowingBlock.retries", "12");
    conf.set("yarn.app.mapreduce.am.hard-kill-timeout-ms", "5000");

    // Small containers that start and are noticed quickly.
    conf.set("yarn.minicluster.yarn.nodemanager.resource.memory-mb", "5120");
    conf.set("yarn.scheduler.minimum-allocation-mb", "512");
    conf.set("yarn.scheduler.capacity.maximum-am-resource-percent", "0.6");
    conf.set("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "100");
    conf.set("yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms", "100");
    conf.set("yarn.app.mapreduce.am.resource.mb", "512");
    conf.set("yarn.app.mapreduce.am.command-opts", "-Xmx400m " + javaOptions);
    conf.set("yarn.app.mapreduce.am.log.level", "WARN");
    for (String task : List.of("map", "reduce")) {
      conf.set("mapreduce." + task + ".memory.mb", "512");
      conf.set("mapreduce." + task + ".java.opts", "-Xmx300m " + javaOptions);
      conf.set("mapreduce." + task + ".log.level", "WARN");
      // On a busy machine any task can seem slow, and a second attempt only adds to the load.
      conf.set("mapreduce." + task + ".speculative", "false");
    }
    conf.set("mapreduce.task.io.sort.mb", "8");
    conf.set("mapreduce.job.reduce.slowstart.completedmaps", "1");
    return conf;
  }

  /** Writes what differs from Hadoop's defaults, as an administrator would. */
  private static void writeSiteFiles(Configuration running) throws IOException {
    running.setBoolean("yarn.is.minicluster", false);
    Configuration defaults = new JobConf();
    Map<String, Configuration> files = new HashMap<>();
    for (Map.Entry<String, String> setting : running) {
      String key = setting.getKey();
      if (!setting.getValue().equals(defaults.getRaw(key))) {
        String file =
            key.contains("mapreduce.")
                ? "mapred"
                : key.startsWith("yarn.") ? "yarn" : key.startsWith("dfs.") ? "hdfs" : "core";
        files.computeIfAbsent(file, name -> new Configuration(false)).set(key, setting.getValue());
      }
    }
    for (Map.Entry<String, Configuration> file : files.entrySet()) {
      try (OutputStream out = Files.newOutputStream(Path.of("conf", file.getKey() + "-site.xml"))) {
        file.getValue().writeXml(out);
      }
    }
  }
}

package tap.internal.hadoop;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.ConfigRedactor;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;
import tap.internal.remote.Secrets;
import tap.internal.storage.PathNames;

/** Hadoop's settings: its defaults, then the site's files, then the run's {@code -D} settings. */
final class Configurations {
  private static final List<String> SITE_FILES =
      List.of("core-site.xml", "hdfs-site.xml", "yarn-site.xml", "mapred-site.xml");
  private static final Pattern HADOOPS = Pattern.compile("(mapred|mapreduce|yarn)\\.");
  private static final Pattern UNFIT_FOR_XML = Pattern.compile("[\\p{Cntrl}&&[^\t\r\n]]");

  private static @Nullable JobConf site;

  private Configurations() {}

  /** A new configuration with these settings. */
  static JobConf with(Map<String, String> settings) throws IOException {
    JobConf conf = new JobConf(site());
    // A copy shares its credentials with the original, and YARN cancels a token when its job ends.
    conf.setCredentials(new Credentials());
    conf.setClassLoader(Configurations.class.getClassLoader());
    // Hadoop would close its file systems at Ctrl-C, while Tap still has to clean up in them.
    conf.setBoolean("fs.automatic.close", false);
    settings.forEach(conf::set);
    return conf;
  }

  /**
   * A configuration to submit. The cluster shows it to others, so secrets are left out; like every
   * setting, they reach the tasks in the job's own file.
   */
  static JobConf forJob(Map<String, String> settings) throws IOException {
    Map<String, String> shown = new TreeMap<>(settings);
    ConfigRedactor redactor = new ConfigRedactor(with(settings));
    shown
        .entrySet()
        .removeIf(
            setting ->
                isSecret(setting.getKey(), setting.getValue(), redactor)
                    || UNFIT_FOR_XML.matcher(setting.toString()).find());
    return with(shown);
  }

  /** Hadoop must have its own settings, such as the options of a task's JVM, whatever they hold. */
  private static boolean isSecret(String key, String value, ConfigRedactor redactor) {
    return Secrets.isSecretKey(key)
        || !redactor.redact(key, "").isEmpty()
        || (!HADOOPS.matcher(key).lookingAt() && Secrets.holdsPassword(value));
  }

  /**
   * Takes the secrets that the site's files give to file systems out of a job's configuration.
   * Nodes have files of their own, and tasks get the client's values in their payload.
   */
  static void hideSiteSecrets(JobConf conf) throws IOException {
    ConfigRedactor redactor = new ConfigRedactor(conf);
    ofSitesFileSystems()
        .forEach(
            (key, value) -> {
              if (key.startsWith("fs.") && isSecret(key, value, redactor)) {
                conf.unset(key);
              }
            });
  }

  /** What the site's files say about file systems. */
  static Map<String, String> ofSitesFileSystems() throws IOException {
    JobConf conf = with(Map.of());
    Map<String, String> settings = new TreeMap<>(conf.getValByRegex("^d?fs\\."));
    settings.keySet().removeIf(key -> isDefault(conf, key));
    return settings;
  }

  /** In a container, the job's configuration stands for the site's files. */
  static synchronized void adopt(Configuration job) {
    site = new JobConf(job);
  }

  /** The file system of paths without a scheme. */
  static String defaultRoot(Map<String, String> settings) throws IOException {
    return PathNames.root(FileSystem.getDefaultUri(with(settings)) + "/");
  }

  static boolean usesLocalRunner(Configuration conf) {
    return conf.getTrimmed(MRConfig.FRAMEWORK_NAME, "local").equals("local");
  }

  /** Replaces Hadoop's default, but not a value that the site or the user chose. */
  static void prefer(Configuration conf, String key, Object value) {
    if (isDefault(conf, key)) {
      conf.set(key, value.toString());
    }
  }

  private static boolean isDefault(Configuration conf, String key) {
    String[] sources = conf.getPropertySources(key);
    return sources == null || sources[sources.length - 1].endsWith("-default.xml");
  }

  /** The site's settings, which are read once. */
  static synchronized JobConf site() throws IOException {
    if (site == null) {
      JobConf conf = new JobConf();
      String folder = System.getenv("HADOOP_CONF_DIR");
      try {
        if (folder != null && !folder.isEmpty()) {
          addSiteFiles(conf, folder);
        }
        if (!conf.getTrimmed("hadoop.security.authentication", "simple").equals("simple")) {
          UserGroupInformation.setConfiguration(conf);
        }
      } catch (RuntimeException e) {
        throw new IOException("Cannot read Hadoop's configuration: " + e.getMessage(), e);
      }
      site = conf;
    }
    return site;
  }

  private static void addSiteFiles(Configuration conf, String folder) throws IOException {
    List<File> files =
        SITE_FILES.stream().map(name -> new File(folder, name)).filter(File::exists).toList();
    if (files.isEmpty() && !new File(folder).isDirectory()) {
      throw new IOException(
          "HADOOP_CONF_DIR is "
              + folder
              + ", which is not a folder. Set it to the folder that holds core-site.xml.");
    }
    for (File file : files) {
      conf.addResource(new Path(file.toURI()));
    }
  }
}

package tap.internal.hadoop;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;
import tap.format.Secret;
import tap.internal.exec.Job;
import tap.internal.exec.StageWorkspace;
import tap.internal.files.FilePosition;
import tap.internal.remote.InputRoutes;
import tap.internal.remote.JobFolder;
import tap.internal.remote.JobPayload;
import tap.internal.remote.OpenedFiles;
import tap.internal.remote.Secrets;
import tap.internal.remote.Statics;
import tap.internal.remote.UserClassPath;
import tap.internal.storage.PathNames;
import tap.internal.storage.Storages;

/** A cluster, whose tasks see neither this process's classes nor this machine's files. */
final class ClusterRunner implements Runner {
  /** The name of the job's payload in a container's working folder. */
  static final String PAYLOAD = "tap-job";

  private static final String SECRET = "tap.secret.";
  // Each costs the cluster a look-up and a link for every task. Further ones are read in place.
  private static final int MOST_CACHED_FILES = 256;
  private static final Pattern FIT_FOR_CACHE = Pattern.compile("[\\w.:/=+@-]+");

  private final Class<?> mainClass;
  private final Map<String, String> settings;
  private @Nullable RunFolder run;

  ClusterRunner(Class<?> mainClass, Map<String, String> settings) {
    this.mainClass = mainClass;
    this.settings = settings;
  }

  private synchronized RunFolder run() throws IOException {
    if (run == null) {
      run = RunFolder.create(settings);
    }
    return run;
  }

  @Override
  public JobFolder newFolder(Job job, StageWorkspace workspace) throws IOException {
    return JobFolder.create(job, workspace.storages(), run().path());
  }

  /** The place in the run's private folder for a job's payload and for its copies of files. */
  private static String uploadsOf(JobFolder folder) {
    return "uploads/" + PathNames.name(folder.path());
  }

  @Override
  public void prepare(Job job, StageWorkspace workspace, JobFolder folder, JobConf conf)
      throws IOException {
    UserClassPath classPath = UserClassPath.of(mainClass);
    Statics statics = Statics.of(workspace.statics(), mainClass);
    try {
      statics.rehearse(classPath);
    } catch (IOException refused) {
      // An object of the cluster's older library differs from the one that a task would make.
      throw new IOException(
          (refused.getMessage() + ". " + new HadoopJar().remedy()).strip(), refused);
    }

    List<String> cache = new ArrayList<>(conf.getStringCollection(MRJobConfig.CACHE_FILES));
    List<String> libraries = run().upload(classPath, workspace.scratch());
    cache.addAll(libraries);
    List<String> onClassPath = new ArrayList<>(libraries);
    onClassPath.addAll(conf.getStringCollection(MRJobConfig.CLASSPATH_FILES));
    conf.set(MRJobConfig.CLASSPATH_FILES, String.join(",", onClassPath));
    // Tasks then prefer these libraries to the cluster's older ones.
    if (!settings.containsKey(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER)) {
      conf.setBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, true);
    }
    for (String key : List.of(MRJobConfig.MAP_JAVA_OPTS, MRJobConfig.REDUCE_JAVA_OPTS)) {
      String options = conf.get(key, conf.get("mapred.child.java.opts", ""));
      conf.set(key, "-Dfile.encoding=" + Charset.defaultCharset() + " " + options);
    }
    // On Java 22 and later, Hadoop 3.5 starts some threads as the container's login user.
    for (String key : List.of(MRJobConfig.MR_AM_ENV, MRJobConfig.MAP_ENV, MRJobConfig.REDUCE_ENV)) {
      conf.setIfUnset(
          key + ".HADOOP_USER_NAME", UserGroupInformation.getCurrentUser().getShortUserName());
    }

    Storages storages = workspace.storages();
    InputRoutes routes = new InputRoutes();
    Map<String, String> copies = new HashMap<>();
    List<String> used = new ArrayList<>(folder.roots());
    for (FilePosition file : InputRoutes.filesOf(job)) {
      if (storages.isLocal(file.path())) {
        try (InputStream in = file.open()) {
          copies.put(file.path(), run().write(in, uploadsOf(folder) + "/input-" + copies.size()));
        }
      } else {
        used.add(file.path());
      }
    }
    copies.forEach(routes::copied);
    int links = 0;
    for (FilePosition file : InputRoutes.filesOf(job.sides())) {
      String uri = copies.getOrDefault(file.path(), file.location());
      // The distributed cache fetches only plain names, and only from its own file system.
      if (links < MOST_CACHED_FILES
          && PathNames.root(uri).equals(PathNames.root(run().path()))
          && FIT_FOR_CACHE.matcher(uri).matches()) {
        String link = "tap-side-" + links++;
        cache.add(uri + "#" + link);
        routes.delivered(file.path(), link);
      }
    }
    OpenedFiles opened =
        OpenedFiles.of(
            workspace.files(),
            file -> run().upload(file, uploadsOf(folder) + "/" + UUID.randomUUID()));
    byte[] payload = new JobPayload(job, folder, routes, opened, statics).toBytes();
    String name = uploadsOf(folder) + "/" + PAYLOAD;
    cache.add(RunFolder.uri(run().write(new ByteArrayInputStream(payload), name)) + "#" + PAYLOAD);
    conf.set(MRJobConfig.CACHE_FILES, String.join(",", cache));
    Configurations.hideSiteSecrets(conf);
    addCredentials(job, used, storages, conf);
  }

  /** Gives the job its secrets, and tokens for those of Hadoop's file systems that it uses. */
  private static void addCredentials(Job job, List<String> paths, Storages storages, JobConf conf)
      throws IOException {
    Credentials credentials = conf.getCredentials();
    Secrets.of(job)
        .forEach(
            (name, value) ->
                credentials.addSecretKey(
                    new Text(SECRET + name), value.getBytes(StandardCharsets.UTF_8)));
    Set<Path> fileSystems = new HashSet<>();
    for (String path : paths) {
      if (!storages.of(path).isObjectStore()) {
        fileSystems.add(new Path(PathNames.root(storages.of(path).absolute(path)) + "/"));
      }
    }
    TokenCache.obtainTokensForNamenodes(credentials, fileSystems.toArray(Path[]::new), conf);
    // Tokens that the process was started with serve all its jobs, so no job's end may cancel them.
    if (!UserGroupInformation.getCurrentUser().getTokens().isEmpty()) {
      Configurations.prefer(conf, MRJobConfig.JOB_CANCEL_DELEGATION_TOKEN, false);
    }
  }

  /** Makes the secrets in a job's credentials known to a task's process. */
  static void receiveSecrets(Credentials credentials) {
    for (Text key : credentials.getAllSecretKeys()) {
      if (key.toString().startsWith(SECRET)) {
        Secret.of(
            key.toString().substring(SECRET.length()),
            new String(credentials.getSecretKey(key), StandardCharsets.UTF_8));
      }
    }
  }

  @Override
  public long pollMillis(long elapsedMillis) {
    return Math.min(2_000, 200 + elapsedMillis / 100);
  }

  /** A container that outlives its job writes only to a folder that nobody reads any more. */
  @Override
  public void release(JobFolder folder) throws IOException {
    run().delete(uploadsOf(folder));
  }

  @Override
  public synchronized void close() throws IOException {
    if (run != null) {
      run.close();
    }
  }
}

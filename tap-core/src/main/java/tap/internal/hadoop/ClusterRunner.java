package tap.internal.hadoop;

import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.Job;
import tap.internal.exec.Workspace;
import tap.internal.files.FilePosition;
import tap.internal.storage.PathNames;
import tap.internal.storage.Storages;

/** A cluster, whose tasks see neither this process's classes nor this machine's files. */
final class ClusterRunner implements Runner {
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
  public JobFolder newFolder(Workspace workspace) throws IOException {
    boolean local = workspace.storages().isLocal(workspace.shared());
    return JobFolder.newIn(local ? run().path() : workspace.shared(), workspace);
  }

  @Override
  public void prepare(Job job, Workspace workspace, JobFolder folder, JobConf conf)
      throws IOException {
    UserClassPath classPath = UserClassPath.of(mainClass);
    Statics statics = Statics.of(workspace.statics(), mainClass);
    statics.rehearse(classPath);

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

    Storages storages = workspace.storages();
    Map<String, String> copies = new HashMap<>();
    Set<String> roots = new HashSet<>(Set.of(PathNames.root(folder.path())));
    for (String file : pathsIn(job)) {
      if (storages.isLocal(file)) {
        copies.put(file, folder.upload(file, "input-" + copies.size()));
      } else {
        roots.add(PathNames.root(file));
      }
    }
    Map<String, String> links = new HashMap<>();
    for (String file : pathsIn(new ArrayList<>(job.sides()))) {
      if (links.size() < MOST_CACHED_FILES) {
        String link = "tap-side-" + links.size();
        cache.add(cacheable(copies.getOrDefault(file, file), link, storages) + "#" + link);
        links.put(file, link);
      }
    }
    OpenedFiles opened = OpenedFiles.of(workspace.files(), folder);
    folder.create(Serial.bytes(new JobPayload(job, copies, links, opened, statics)));
    cache.add(cacheable(folder.cargo(), JobPayload.LINK, storages) + "#" + JobPayload.LINK);
    conf.set(MRJobConfig.CACHE_FILES, String.join(",", cache));

    Secrets.send(job, conf.getCredentials());
    Path[] fileSystems = roots.stream().map(root -> new Path(root + "/")).toArray(Path[]::new);
    TokenCache.obtainTokensForNamenodes(conf.getCredentials(), fileSystems, conf);
  }

  private static List<String> pathsIn(Serializable part) throws IOException {
    return Serial.files(part).stream().map(FilePosition::path).distinct().toList();
  }

  /** The file's URI or, if the distributed cache could not fetch that, a copy's. */
  private String cacheable(String file, String name, Storages storages) throws IOException {
    String uri = storages.of(file).absolute(file);
    boolean fetchable = PathNames.root(uri).equals(PathNames.root(run().path()));
    return fetchable && FIT_FOR_CACHE.matcher(uri).matches()
        ? uri
        : run().upload(storages.of(file), file, UUID.randomUUID() + "-" + name);
  }

  @Override
  public long pollMillis(long elapsedMillis) {
    return Math.min(2_000, 200 + elapsedMillis / 100);
  }

  /** A container that outlives its job writes only to a folder that nobody reads any more. */
  @Override
  public void release(JobFolder folder) {}

  @Override
  public synchronized void close() throws IOException {
    if (run != null) {
      run.close();
    }
  }
}

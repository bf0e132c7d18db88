package tap.internal.exec.local;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tap.internal.exec.Job;
import tap.internal.exec.StageResult;
import tap.internal.exec.reuse.Entry;
import tap.internal.exec.reuse.EntryWriter;
import tap.internal.exec.reuse.KeptStore;
import tap.internal.exec.reuse.Span;
import tap.internal.exec.reuse.Spans;
import tap.internal.exec.task.MapTask;
import tap.internal.files.PartFiles;
import tap.internal.storage.LocalStorage;
import tap.internal.storage.PathNames;

/**
 * Runs a map-only job, linking in the parts that were kept for units whose files are unchanged. If
 * an output is on another storage, each unit's parts are made in a local folder and sent from
 * there.
 */
final class KeptParts {
  private static final Pattern PART = Pattern.compile("(.*part-)(\\d{5,})([^/]*)", Pattern.DOTALL);

  private final LocalJob local;
  private final Job job;
  private final KeptStore store;
  private final List<Span> spans = new ArrayList<>();
  private final Map<Integer, EntryWriter> mapped = new ConcurrentHashMap<>();

  KeptParts(LocalJob local, KeptStore store) throws IOException {
    this.local = local;
    this.job = local.job;
    this.store = store;
    Spans names = new Spans(job);
    for (Job.Unit unit : job.units()) {
      spans.add(names.leaf(unit.slices()));
    }
    spans.forEach(span -> store.need(span.key()));
  }

  /** Parts that go elsewhere take room of their own, so a job that would not fit keeps none. */
  static boolean suits(Job job, long capBytes) {
    return job.shuffle() == null && (isLocal(job) || job.inputBytes() <= capBytes);
  }

  private static boolean isLocal(Job job) {
    return outputs(job).stream().allMatch(output -> output.storages().isLocal(output.folder()));
  }

  private static List<PartFiles<?>> outputs(Job job) {
    List<PartFiles<?>> outputs = new ArrayList<>(List.of(job.output()));
    job.further().forEach(outlet -> outputs.add(outlet.files()));
    return outputs;
  }

  private static Path folder(Job job, int output) throws IOException {
    return LocalStorage.toPath(outputs(job).get(output).folder());
  }

  StageResult run() throws IOException, InterruptedException {
    if (isLocal(job)) {
      local.forEach(job.units().size(), number -> restoreOrMap(job, number));
      keep(job, mapped.values());
    } else {
      local.forEach(job.units().size(), this::makeAndSend);
    }
    List<Job.Slice> read = new ArrayList<>();
    mapped.keySet().forEach(unit -> read.addAll(job.units().get(unit).slices()));
    return local.result(read);
  }

  private void makeAndSend(int number) throws IOException {
    Path made = Files.createTempDirectory(Files.createDirectories(local.host.scratch()), "parts");
    try {
      Job here = job.writingIn("file:" + made.toAbsolutePath());
      restoreOrMap(here, number);
      List<PartFiles<?>> outputs = outputs(job);
      for (int output = 0; output < outputs.size(); output++) {
        Path folder = folder(here, output);
        for (Path file : filesIn(folder)) {
          String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
          String path = PathNames.child(outputs.get(output).folder(), name);
          try (OutputStream out = outputs.get(output).storages().of(path).create(path)) {
            Files.copy(file, out);
          }
        }
      }
      keep(here, Stream.ofNullable(mapped.get(number)).toList());
    } finally {
      new LocalStorage().delete(made.toString());
    }
  }

  private void restoreOrMap(Job here, int number) throws IOException {
    Job.Unit unit = job.units().get(number);
    Entry kept = store.find(spans.get(number));
    if (kept != null && restore(here, kept, unit.part())) {
      local.count(kept.result());
      local.read(unit.bytes());
      return;
    }
    try (MapTask task = new MapTask(here, local.host, null)) {
      task.run(unit, local::read);
      StageResult counted = task.finish();
      EntryWriter writer = store.create(spans.get(number));
      writer.note(counted, task.factsRead());
      mapped.put(number, writer);
      local.count(counted);
    }
  }

  /** False, with nothing left behind, if a part has gone since the entry was checked. */
  private boolean restore(Job here, Entry kept, int number) throws IOException {
    String padded = PartFiles.number(number);
    List<Path> linked = new ArrayList<>();
    try {
      for (Entry.Part part : kept.parts()) {
        Path name = folder(here, part.output()).resolve(part.prefix() + padded + part.suffix());
        Files.createDirectories(Objects.requireNonNull(name.getParent()));
        linked.add(name);
        KeptStore.link(kept.partFile(linked.size() - 1), name);
      }
      return true;
    } catch (IOException gone) {
      for (Path name : linked) {
        Files.deleteIfExists(name);
      }
      return false;
    }
  }

  private void keep(Job here, Collection<EntryWriter> writers) {
    try {
      for (int output = 0; output <= here.further().size(); output++) {
        Path folder = folder(here, output);
        for (Path file : filesIn(folder)) {
          Matcher name = PART.matcher(folder.relativize(file).toString());
          if (!name.matches()) {
            return;
          }
          EntryWriter writer = mapped.get(Integer.parseInt(name.group(2)));
          if (writer != null) {
            writer.keepPart(output, name.group(1), name.group(3), file);
          }
        }
      }
      for (EntryWriter writer : writers) {
        writer.commit();
      }
    } catch (IOException cannotKeep) {
      // The output is whole. The next run maps these units again.
    }
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> tree = Files.walk(folder)) {
      return tree.filter(Files::isRegularFile).toList();
    }
  }
}

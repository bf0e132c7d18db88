package tap.internal.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.format.text.TextFormat;
import tap.internal.exec.Job;
import tap.internal.exec.StageResult;
import tap.internal.files.FormatChoice;
import tap.internal.files.PartFiles;
import tap.internal.remote.JobFolder;
import tap.internal.remote.RemoteFailure;
import tap.internal.storage.Storages;
import tap.type.RecordType;

/** The commit of attempts, in the orders that retries and speculation bring about. */
class ReceiptsTest {
  @TempDir Path dir;
  private Job job;
  private JobFolder folder;
  private Receipts receipts;

  @BeforeEach
  void createFolder() throws IOException {
    Storages storages = Storages.standard();
    PartFiles<String> output =
        new PartFiles<>(
            storages,
            dir + "/out",
            RecordType.of(String.class),
            FormatChoice.forOutput("out", new TextFormat()),
            null);
    job = new Job("job", List.of(), List.of(), null, output, List.of(), Map.of(), null);
    folder = JobFolder.create(job, storages, null);
    receipts = new Receipts(folder);
  }

  private static TaskAttemptID id(int task, int number) {
    return TaskAttemptID.forName("attempt_1_0001_m_00000" + task + "_" + number);
  }

  @SuppressWarnings("unchecked")
  private TaskAttemptID finish(int task, int number) throws IOException {
    PartFiles<String> parts =
        (PartFiles<String>) folder.redirect(job, id(task, number).toString()).output();
    try (RecordWriter<String> writer = parts.open(task, WriteContext.UNCOUNTED)) {
      writer.write("attempt " + number);
    }
    receipts.recordResult(
        id(task, number),
        new StageResult(Map.of(task + "/" + number, 1L), 1, 1, Set.of(), Map.of()));
    return id(task, number);
  }

  @Test
  void onlyTheLastCommittedAttemptOfEachTaskCounts() throws IOException {
    finish(0, 0);
    receipts.commit(finish(0, 1));
    finish(0, 2);
    receipts.commit(finish(1, 0));
    receipts.commit(finish(1, 1));

    assertThat(receipts.collect(job, 2).counters()).containsOnlyKeys("0/1", "1/1");
    assertThat(dir.resolve("out").toFile().list()).hasSize(2);
    assertThat(dir.resolve("out/part-00000.txt")).hasContent("attempt 1");
    assertThat(dir.resolve("out/part-00001.txt")).hasContent("attempt 1");
  }

  @Test
  void aMissingReceiptIsAnError() throws IOException {
    receipts.commit(finish(0, 0));
    finish(1, 0);

    assertThatThrownBy(() -> receipts.collect(job, 2))
        .hasMessageContaining("only 1 of its 2 tasks");
  }

  @Test
  void theFailureShownIsOfATaskThatNeverSucceededEvenIfItIsNotSerializable() throws IOException {
    class Odd extends RuntimeException {
      private final Path file = dir.resolve("odd.txt");

      @Override
      public String getMessage() {
        return "cannot use " + file.getFileName();
      }
    }
    receipts.recordFailure(id(0, 0), RemoteFailure.of("p", new IllegalStateException("passing")));
    receipts.commit(finish(0, 1));
    receipts.recordFailure(id(1, 0), RemoteFailure.of("p", new Odd()));

    assertThat(receipts.failure().orElseThrow().in("job_1"))
        .hasMessageContainingAll("cannot use odd.txt", "in job_1")
        .cause()
        .isInstanceOf(RemoteFailure.Likeness.class);
  }

  @Test
  void aCommittedPartThatHasGoneIsAnError() throws IOException {
    receipts.commit(finish(0, 0));
    folder.storages().of(folder.path()).delete(folder.path() + "/attempts");

    assertThatThrownBy(() -> receipts.collect(job, 1)).hasMessageContaining("part-00000.txt");
  }
}

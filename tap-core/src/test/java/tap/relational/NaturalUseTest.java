package tap.relational;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;
import tap.Phase;
import tap.Pipe;
import tap.generated.Line;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.Row;

/** Spellings that a first program is likely to try: each works, or is refused with its fix. */
class NaturalUseTest extends RelationFixture {
  record Event(String user, int cents) {}

  record Post(List<String> tags) {}

  private final Relation<Event> events =
      of(Event.class, new Event("a", 2), new Event("b", 1), new Event("a", 3));

  @Test
  void aFunctionOfAnotherClassThanTheFilesHoldIsRefusedByItsStep() throws IOException {
    String lines = Files.writeString(folder.resolve("lines.txt"), "a\n").toString();
    Relation<Event> untyped = Relation.of(new Pipe<>(lines));
    String message = "the function takes Event, but the records are";
    assertRefused(() -> untyped.filter(e -> e.cents() > 0)).hasMessageContaining(message);
    assertRefused(() -> untyped.map(String.class, Event::user)).hasMessageContaining(message);
    assertRefused(() -> untyped.groupBy(Event::user)).hasMessageContaining(message);
    assertRefused(() -> events.crossJoin(untyped, Event.class, (a, b) -> b))
        .hasMessageContaining(message);
  }

  @Test
  void avroFilesAreNotTakenForAGeneratedClassThatThePipeDoesNotName() {
    String path = folder.resolve("lines.avro").toString();
    Pipe<Line> written = Pipe.of(Line.class).at(path);
    of(Line.class, new Line("tea", null)).writes(written);
    tap().produces(written).run();
    assertRefused(() -> Relation.of(new Pipe<Line>(path)).groupBy(Line::getItem))
        .hasMessageContaining("Pipe.of(Line.class).at(path)");
  }

  @Test
  void aCapturedObjectIsOneMistakeHoweverManyPhasesHoldIt() {
    Object lock = new Object();
    assertRefused(() -> rows(events.semiJoin(events, e -> e.user() + lock, Event::user)))
        .hasMessageContaining("captures a java.lang.Object")
        .hasMessageNotContaining("mistakes");
  }

  @Test
  void aBuiltInAggregateFindsItsFieldsInAHandWrittenPhase() {
    Pipe<Long> sums = Pipe.of(Long.class);
    new Phase()
        .reads(events.pipe())
        .groupBy("user")
        .aggregate(Aggregates.sumLong("cents"))
        .writes(sums);
    assertThat(rows(Relation.of(sums))).containsExactlyInAnyOrder(5L, 1L);
  }

  @Test
  void genericRecordsInMemoryBringTheirSchema() {
    Schema schema = SchemaBuilder.record("N").fields().requiredInt("n").endRecord();
    GenericRecord one = new GenericRecordBuilder(schema).set("n", 1).build();
    Relation<GenericRecord> ones = Relation.of(Pipe.from(GenericRecord.class, List.of(one, one)));
    assertThat(rows(ones.aggregate(Aggregates.sumLong("n")))).containsExactly(2L);
  }

  @Test
  void aGroupsKeyStaysTheSameWhenItsRecordsAreChanged() {
    Relation<String> keys =
        of(Post.class, new Post(new ArrayList<>(List.of("x"))))
            .groupBy("tags")
            .mapGroups(
                String.class,
                (key, posts, out) -> {
                  posts.forEach(post -> post.tags().clear());
                  out.write(key.toString());
                });
    assertThat(rows(keys)).containsExactly("[x]");
  }

  @Test
  void aSeedMayBeNull() {
    Pipe<String> names = Pipe.from(String.class, List.of("a", "b"));
    assertThat(rows(Relation.of(names).reduce(String.class, null, (s, n) -> s == null ? n : s + n)))
        .containsExactly("ab");
  }

  @Test
  void projectedFieldsThatShareANameKeepTheirPaths() {
    Relation<Row> users =
        events
            .take(1)
            .crossJoin(events.take(2), RecordType.pair(events.type(), events.type()), Pair::of)
            .project("first.user, second.user, second.cents");
    assertThat(rows(users.project("cents, second_user, first_user")))
        .containsExactlyInAnyOrder(Row.of(2, "a", "a"), Row.of(1, "b", "a"));
  }

  @Test
  void planNamesAreThoseOfTheStepsWritten() {
    Pipe<Event> out = Pipe.of(Event.class).at(folder.resolve("out").toString());
    events.semiJoin(events, On.fields("user")).firstN(2, "cents").difference(events).writes(out);
    assertThat(tap().produces(out).dryRun(true).run().wouldRun())
        .containsExactly("semiJoin Event with Event > first 2 of Event", "difference of Event");
  }
}

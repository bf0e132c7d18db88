package tap.relational;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tap.Pipe;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.Row;

/** The operators on an Avro file with no class, by field names alone. */
class GenericRecordsTest extends RelationFixture {
  static final class Score {
    String name;
    long points;
  }

  private Relation<GenericRecord> scores;

  @BeforeEach
  void writeFile() {
    Schema schema =
        SchemaBuilder.record("Entry")
            .fields()
            .optionalString("name")
            .requiredLong("points")
            .endRecord();
    List<GenericRecord> records = new ArrayList<>();
    for (Row row : List.of(Row.of("b", 2L), Row.of("a", 5L), Row.of("b", 2L), Row.of(null, 9L))) {
      records.add(
          new GenericRecordBuilder(schema)
              .set("name", row.get(0))
              .set("points", row.get(1))
              .build());
    }
    String file = folder.resolve("scores.avro").toString();
    Pipe<GenericRecord> written = Pipe.of(RecordType.of(schema)).at(file);
    Relation.of(Pipe.from(RecordType.of(schema), records)).writes(written);
    tap().produces(written).run();
    scores = Relation.of(Pipe.of(GenericRecord.class).at(file));
  }

  @Test
  void groupsAndSorts() {
    assertThat(rows(scores.groupBy("name").aggregate(Aggregates.sumLong("points"))))
        .containsExactlyInAnyOrder(Pair.of("a", 5L), Pair.of("b", 4L), Pair.of(null, 9L));
    assertThat(rows(scores.firstN(2, "points desc").project("name")))
        .containsExactly(Row.of((Object) null), Row.of("a"));
  }

  @Test
  void setsAndSelfJoins() {
    assertThat(rows(scores.differenceAll(scores.distinct()).project("name, points")))
        .containsExactly(Row.of("b", 2L));
    assertThat(rows(scores.antiJoin(scores, On.fields("name")).project("points")))
        .containsExactly(Row.of(9L));
  }

  @Test
  void projectionToAMutableClass() {
    assertThat(rows(scores.project(Score.class).distinct().sortBy("name")))
        .extracting(score -> score.name + " " + score.points)
        .containsExactly("null 9", "a 5", "b 2");
  }
}

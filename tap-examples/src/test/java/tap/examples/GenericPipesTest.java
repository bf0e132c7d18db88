package tap.examples;

import static tap.testing.TapAssertions.assertRows;

import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.BaseMapper;
import tap.Phase;
import tap.Pipe;
import tap.TapContext;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

/** A table with no class is read as generic records wherever these are asked for. */
@ExtendWith(WorkspaceExtension.class)
class GenericPipesTest {
  static final class Name extends BaseMapper<GenericRecord, String> {
    @Override
    public void map(GenericRecord row, TapContext<String> context) {
      context.write(row.get("name").toString());
    }
  }

  @Test
  void byThePipe(Workspace workspace) {
    workspace.write("people.tsv", "name\tage", "ann\t30");

    assertRows(
            workspace.rows("people.tsv", GenericRecord.class).stream()
                .map(row -> row.get("name").toString())
                .toList())
        .are("ann");
  }

  @Test
  void byAMapperFurtherOn(Workspace workspace) {
    workspace.write("2026-01-01.tsv", "name\tage", "bob\t9", "ann\t30");
    Pipe<GenericRecord> sorted = new Pipe<>("sorted");
    Pipe<String> names = Pipe.of(String.class);
    new Phase().reads(new Pipe<>("{yyyy-MM-dd}.tsv")).sortBy("name").writes(sorted);
    new Phase().reads(sorted).map(Name.class).writes(names);

    assertRows(workspace.rows(names)).areInOrder("ann", "bob");
  }
}

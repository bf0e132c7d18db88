package tap.cassandra;

import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import tap.format.Sink;
import tap.format.Source;
import tap.testing.SinkContract;
import tap.testing.SourceContract;
import tap.type.RecordType;

/** The tests that every connector must pass. */
class ContractsTest {
  record Vote(String name, int year, Long votes) {}

  private static final List<Vote> VOTES =
      List.of(new Vote("a", 2025, 3L), new Vote("a", 2026, null), new Vote("b", 2026, -1L));

  @BeforeAll
  static void createTable() {
    Server.create("contract", "(name text, year int, votes bigint, PRIMARY KEY (name, year))");
  }

  @Nested
  class AsSource extends SourceContract<Vote> {
    @Override
    protected RecordType<Vote> type() {
      return RecordType.of(Vote.class);
    }

    @Override
    protected List<Vote> records() {
      return VOTES;
    }

    @Override
    protected Source<Vote> sourceHolding(List<Vote> records) {
      Server.cql("DELETE FROM contract WHERE name IN ('a', 'b')");
      for (Vote vote : records) {
        Server.cql(
            "INSERT INTO contract (name, year, votes) VALUES ('%s', %s, %s)"
                .formatted(vote.name(), vote.year(), vote.votes()));
      }
      return Server.table("contract").source();
    }
  }

  @Nested
  class AsSink extends SinkContract<Vote> {
    @Override
    protected RecordType<Vote> type() {
      return RecordType.of(Vote.class);
    }

    @Override
    protected List<Vote> records() {
      return VOTES;
    }

    @Override
    protected Sink<Vote> emptySink() {
      Server.cql("DELETE FROM contract WHERE name IN ('a', 'b')");
      return Server.table("contract").sink();
    }

    @Override
    protected List<Vote> stored() {
      return Server.session()
          .execute("SELECT name, year, votes FROM contract")
          .map(row -> new Vote(row.getString(0), row.getInt(1), row.get(2, Long.class)))
          .all();
    }
  }
}

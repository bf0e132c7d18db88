package tap.s3;

import static java.time.temporal.ChronoUnit.DAYS;
import static tap.testing.TapAssertions.assertRows;

import org.junit.jupiter.api.Test;
import tap.Phase;
import tap.Pipe;
import tap.Tap;

/** The sample of the manual's page. */
class S3PageTest extends S3Fixture {
  record Click(String user, String page) {}

  @Test
  void aDatedPipeline() {
    s3.put("s3://tap/logs/2025-03-01/a.csv", "user,page\nann,home\n");
    s3.put("s3://tap/logs/2025-03-01/_DONE", "");
    Tap tap = workspace.tap().every(DAYS).date("2025-03-01");

    Pipe<Click> clicks = Pipe.of(Click.class).at("s3://tap/logs/{yyyy-MM-dd}").waitFor("_DONE");
    Pipe<Click> stored = Pipe.of(Click.class).at("s3://tap/clicks/{yyyy-MM-dd}.parquet");
    new Phase().reads(clicks).writes(stored);
    tap.produces(stored).run();

    assertRows(workspace.rows(Pipe.of(Click.class).at("s3://tap/clicks/2025-03-01.parquet")))
        .are(new Click("ann", "home"));
  }
}

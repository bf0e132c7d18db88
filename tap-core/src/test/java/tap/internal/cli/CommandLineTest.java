package tap.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tap.Tap;
import tap.internal.build.Settings;
import tap.internal.driver.Driver;
import tap.internal.plan.UsageException;

class CommandLineTest {
  static class Base {
    @Option(
        names = {"-n", "--rounds"},
        defaultValue = "10",
        description = "Rounds.")
    int rounds;
  }

  @Command(name = "plain", description = "Uses only what the quick reader knows.")
  static class Plain extends Base {
    @Parameters(index = "0", paramLabel = "IN")
    String in;

    @Parameters(index = "1", arity = "0..1")
    Path out = Path.of("default");

    @Option(names = "--loud")
    boolean loud;

    @Option(names = "--zone")
    String ownZone;

    @Option(names = "--share")
    Double share;
  }

  static class Two {
    @Parameters(index = "0")
    String in;

    @Parameters(index = "1")
    String out;
  }

  static class Rich {
    @Option(names = "--tags", split = ",")
    List<String> tags;
  }

  private static Arguments parse(Object app, String line) {
    return CommandLineParser.parse(app, "app", line.split(" "));
  }

  private static Settings settings(Arguments arguments) {
    Tap tap = new Tap(CommandLineTest.class);
    arguments.applyTo(tap, true);
    return Driver.of(tap).settings.build();
  }

  @Test
  void whateverTheQuickReaderAcceptsPicocliReadsAlike() {
    List<String> words =
        List.of(
            "a",
            "b/c",
            "@x",
            "true",
            "7",
            "\"q\"",
            "${user.home}",
            "",
            "k=v",
            "-",
            "--",
            "-n 3",
            "-n=4",
            "-n5",
            "-n x",
            "--rounds -1",
            "--loud",
            "--loud=false",
            "--zone here",
            "--share 0.5",
            "--share=",
            "--force",
            "--force=p,q",
            "--force=",
            "--quiet",
            "--quiet=false",
            "--dry-run",
            "--threads 3",
            "--threads=0",
            "--memory 1.5g",
            "-Dk=v=w",
            "-D k=2",
            "-Dk",
            "-D=x=y",
            "--date 2026-12-30",
            "--from=2026-12-01",
            "--to 2026-12-02T05",
            "--report r.html",
            "--work-dir",
            "--nope");
    Random random = new Random(11);
    int accepted = 0;
    for (int round = 0; round < 1500; round++) {
      List<String> line = new ArrayList<>();
      for (int n = random.nextInt(4); n > 0; n--) {
        line.addAll(List.of(words.get(random.nextInt(words.size())).split(" ")));
      }
      line.add(random.nextInt(line.size() + 1), "in");
      String[] args = line.toArray(String[]::new);
      Plain quick = new Plain();
      Plain reference = new Plain();
      Arguments arguments = PlainCommandLine.parse(quick, args);
      if (arguments != null) {
        accepted++;
        assertThat(arguments)
            .as("%s", line)
            .usingRecursiveComparison()
            .isEqualTo(CommandLineParser.parse(reference, "app", args));
      }
      assertThat(quick).as("%s", line).usingRecursiveComparison().isEqualTo(reference);
    }
    assertThat(accepted).isBetween(400, 1200);
  }

  @Test
  void theRestOfPicocliIsLeftToPicocli() {
    Rich rich = new Rich();
    assertThat(PlainCommandLine.parse(rich, new String[] {"--tags", "a,b"})).isNull();
    parse(rich, "--tags a,b");
    assertThat(rich.tags).containsExactly("a", "b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--force in out | true | ''",
        "in out --force | true | ''",
        "--force=a,b in out | false | a b",
        "in out --force a,b --quiet | false | a b",
        "--force a in out | false | a",
        "--force=a --force=b in out | false | a b"
      })
  void forceTakesNamesButNeverAnArgument(String line, boolean all, String names) {
    Two app = new Two();
    Settings settings = settings(parse(app, line));
    assertThat(List.of(app.in, app.out)).containsExactly("in", "out");
    assertThat(settings.forceAll()).isEqualTo(all);
    assertThat(String.join(" ", new TreeSet<>(settings.forced()))).isEqualTo(names);
  }

  @ParameterizedTest
  @CsvSource({
    "512m, 536870912",
    "2G, 2147483648",
    "1.5GiB, 1610612736",
    "64kb, 65536",
    "4096, 4096"
  })
  void sizesAreInPowersOf1024(String size, long bytes) {
    assertThat(settings(parse(new Rich(), "--memory " + size)).memory()).isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "in | Missing required parameter",
        "in out --dryrun | Did you mean --dry-run",
        "in out --threads 0 | --threads: \"0\" is not a number from 1",
        "in out --memory 512 | not a size such as 512m",
        "in out --engine spark | Use local or hadoop",
        "in out --zone Mars/Olympus | --zone: \"Mars/Olympus\" is no time zone",
        "in out -Dkey | key=value",
        "in out --date 12/30/2026 | not a day such as",
        "in out --last 0 | --last: \"0\" is not a number from 1",
        "in out --last 3 --from 2026-12-01 | --last counts back from now",
        "in out --to 2026-12-30 | --to needs --from",
        "in out --date 2026-12-30 --from 2026-12-01 | not both"
      })
  void wrongUsageSaysWhatIsWrong(String line, String message) {
    assertThatThrownBy(() -> parse(new Two(), line))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(message);
  }
}

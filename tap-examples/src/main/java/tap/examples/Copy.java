package tap.examples;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tap.Tap;
import tap.TapApp;
import tap.query.Api;
import tap.query.DelimitedTap;
import tap.query.Fields;
import tap.query.Option;
import tap.query.Predicate;
import tap.query.Subquery;

/** The simplest query: one generator, whose rows go to a sink in their order. */
@Command(name = "copy", description = "Copies the rows of a table, without its header.")
public final class Copy extends TapApp {
  @Parameters(index = "0", paramLabel = "IN", description = "TSV with a header, under any name.")
  String inputPath = "";

  @Parameters(index = "1", paramLabel = "OUT", description = "The folder for part-00000.")
  String outputPath = "";

  @CommandLine.Option(names = "--without-quoting", description = "Quotes are plain text.")
  boolean withoutQuoting;

  @Override
  protected void define(Tap tap) {
    tap.named("copy").produces(rows(table(inputPath).withHeader()).writes(table(outputPath)));
  }

  private DelimitedTap table(String path) {
    return withoutQuoting ? Api.hfsDelimited(path).withoutQuoting() : Api.hfsDelimited(path);
  }

  /** Every row of a generator: nullable variables keep empty cells, and duplicates stay too. */
  static Subquery rows(Object table) {
    Fields columns = Api.genNullableVars(Math.max(1, Api.numOutFields(table)));
    return new Subquery(columns, new Predicate(table, columns), Option.distinct(false));
  }

  /** Runs the example. */
  public static void main(String[] args) {
    new Copy().runAndExit(args);
  }
}

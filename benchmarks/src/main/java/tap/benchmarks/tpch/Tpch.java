package tap.benchmarks.tpch;

import picocli.CommandLine.Parameters;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.formats.TsvFormat;
import tap.relational.Relation;

/** Runs one query of TPC-H on a folder of Parquet tables, and writes its rows as TSV. */
public final class Tpch extends TapApp {
  /** The number of queries. */
  public static final int QUERIES = 22;

  @Parameters(index = "0", description = "q1 to q22")
  String query = "";

  @Parameters(index = "1")
  String tables = "";

  @Parameters(index = "2")
  String output = "";

  @Override
  protected void define(Tap tap) {
    write(tap, query(new Warehouse(tables)));
  }

  private <T> void write(Tap tap, Relation<T> rows) {
    Pipe<T> result = Pipe.of(rows.type()).at(output).format(new TsvFormat().withoutHeader());
    rows.writes(result);
    tap.produces(result);
  }

  private Relation<?> query(Warehouse db) {
    return switch (query) {
      case "q1" -> SalesQueries.q1(db);
      case "q2" -> SupplyQueries.q2(db);
      case "q3" -> SalesQueries.q3(db);
      case "q4" -> OrderQueries.q4(db);
      case "q5" -> SalesQueries.q5(db);
      case "q6" -> SalesQueries.q6(db);
      case "q7" -> SalesQueries.q7(db);
      case "q8" -> SalesQueries.q8(db);
      case "q9" -> SalesQueries.q9(db);
      case "q10" -> SalesQueries.q10(db);
      case "q11" -> SupplyQueries.q11(db);
      case "q12" -> OrderQueries.q12(db);
      case "q13" -> OrderQueries.q13(db);
      case "q14" -> SalesQueries.q14(db);
      case "q15" -> SupplyQueries.q15(db);
      case "q16" -> SupplyQueries.q16(db);
      case "q17" -> SalesQueries.q17(db);
      case "q18" -> OrderQueries.q18(db);
      case "q19" -> SalesQueries.q19(db);
      case "q20" -> SupplyQueries.q20(db);
      case "q21" -> SupplyQueries.q21(db);
      case "q22" -> OrderQueries.q22(db);
      default -> throw new IllegalArgumentException("No query " + query);
    };
  }

  /** Takes {@code QUERY TABLES OUT}. */
  public static void main(String[] args) {
    new Tpch().runAndExit(args);
  }
}

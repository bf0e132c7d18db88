package tap.examples;

import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;

/** The entry point of the examples' jar: {@code NAME ARGS} runs that example's main method. */
public final class Main {
  /** An example. Its class is given by name, so that a run loads only the one that it needs. */
  record Example(String name, String simpleClassName, String summary) {
    Class<?> load() throws ClassNotFoundException {
      return Class.forName("tap.examples.".concat(simpleClassName));
    }
  }

  static final List<Example> EXAMPLES =
      List.of(
          new Example("demo", "Demo", "a small pipeline on the sample that comes with Tap"),
          new Example("wordcount", "WordCountExample", "how often each word occurs"),
          new Example("analysis", "Analysis", "how often each id made each comment"),
          new Example("sessions", "Sessions", "the number of sessions of each user"),
          new Example("revenue", "RevenueByCountry", "a join and a sum for each country"),
          new Example("tfidf", "TfIdfExample", "the weight of each word in each document"),
          new Example("pagerank", "PageRank", "the rank of each page, by phases made in a loop"),
          new Example("daily", "DailyLogs", "a scheduled run over dated folders"),
          new Example("shop", "Shop", "a nightly pipeline with checks, ranks and sessions"),
          new Example("sales", "SalesHistory", "dated tables that build on their own history"),
          new Example("copy", "Copy", "the rows of a table, copied by a query"),
          new Example("queries", "Queries", "a tour of logic queries"),
          new Example("impatient", "Impatient", "from word count to TF-IDF, as queries"),
          new Example("cassandra", "CassandraScores", "scores written to a table and read back"),
          new Example("convert", "Convert", "a file in another format"),
          new Example("cat", "Cat", "any file as JSON lines"));

  private Main() {}

  /** Runs the example that the first argument names; exits with 2 if there is none. */
  public static void main(String[] args) throws Throwable {
    String name = args.length == 0 ? "" : args[0];
    for (Example example : EXAMPLES) {
      if (example.name().equals(name)) {
        run(example, Arrays.copyOfRange(args, 1, args.length));
        return;
      }
    }
    if (name.equals("--help") || name.equals("-h")) {
      printUsage(System.out);
      return;
    }
    if (!name.isEmpty()) {
      System.err.println("There is no example named \"" + name + "\".");
    }
    printUsage(System.err);
    System.exit(2);
  }

  private static void run(Example example, String[] args) throws Throwable {
    try {
      example.load().getMethod("main", String[].class).invoke(null, (Object) args);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  private static void printUsage(PrintStream out) {
    out.println("Usage: bin/example NAME ARGS    (NAME --help shows its arguments)");
    for (Example example : EXAMPLES) {
      out.printf("  %-10s %s%n", example.name(), example.summary());
    }
  }
}

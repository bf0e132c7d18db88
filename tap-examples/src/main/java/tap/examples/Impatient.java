package tap.examples;

import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.formats.TsvFormat;
import tap.query.Api;
import tap.query.Option;
import tap.query.Subquery;
import tap.query.op.Count;
import tap.query.op.DistinctCount;
import tap.query.op.Multiply;

/**
 * Text mining in six parts, each a query that builds on the one before: copy, word count,
 * scrubbing, stop words, TF-IDF, and TF-IDF with a trap for bad rows. Each query takes its
 * generators as arguments, so that a test can give it lists.
 */
@Command(name = "impatient", description = "Goes from a copy to TF-IDF in six parts, as queries.")
public final class Impatient extends TapApp {
  record Document(String docId, String text) {}

  record StopWord(String stop) {}

  private static final Pattern SEPARATORS = Pattern.compile("[\\p{javaWhitespace}\\[\\](),.\\\\]+");

  @Parameters(index = "0", paramLabel = "DOCS", description = "TSV with doc_id and text.")
  String documentsPath = "";

  @Parameters(index = "1", paramLabel = "STOPWORDS", description = "TSV with the column stop.")
  String stopWordsPath = "";

  @Parameters(index = "2", paramLabel = "OUT", description = "The folder for each part's folder.")
  String outputPath = "";

  @Override
  protected void define(Tap tap) {
    Pipe<Document> documents = Pipe.of(Document.class).at(documentsPath).format(new TsvFormat());
    Pipe<StopWord> stops = Pipe.of(StopWord.class).at(stopWordsPath).format(new TsvFormat());
    Subquery stopped = withoutStopWords(scrubbed(documents), stops);
    Subquery checked = checked(documents, Api.hfsDelimited(outputPath + "/6-trap"));
    tap.named("impatient")
        .produces(
            write(Copy.rows(documents), "1-copy"),
            write(counts(words(documents)), "2-wordcount"),
            write(counts(scrubbed(documents)), "3-scrubbed"),
            write(counts(stopped), "4-stopped"),
            write(tfIdf(stopped), "5-tfidf"),
            write(tfIdf(withoutStopWords(scrubbed(checked), stops)), "6-tfidf"));
  }

  private Pipe<?> write(Subquery query, String folder) {
    return query.writes(Api.hfsDelimited(outputPath + "/" + folder));
  }

  /** Part 2: a row of document and word for each word in a text. */
  static Subquery words(Object documents) {
    return new Subquery("!doc", "?word")
        .predicate(documents, "!doc", "?text")
        .predicate(Impatient::split, "?text")
        .out("?word")
        .predicate(Option.DISTINCT, false);
  }

  private static Stream<String> split(String text) {
    return SEPARATORS.splitAsStream(text).filter(word -> !word.isEmpty());
  }

  static Subquery counts(Object words) {
    return new Subquery("?word", "?count")
        .predicate(words, "_", "?word")
        .predicate(new Count(), "?count");
  }

  /** Part 3: the same words in lower case. */
  static Subquery scrubbed(Object documents) {
    return new Subquery("!doc", "?word")
        .predicate(words(documents), "!doc", "?dirty")
        .predicate((String dirty) -> dirty.strip().toLowerCase(Locale.ROOT), "?dirty")
        .out("?word")
        .predicate(Option.DISTINCT, false);
  }

  /** Part 4: an anti-join. */
  static Subquery withoutStopWords(Object words, Object stopWords) {
    return new Subquery("!doc", "?word")
        .predicate(words, "!doc", "?word")
        .predicate(Api.negate(stopWords), "?word")
        .predicate(Option.DISTINCT, false);
  }

  /** Part 5: tf × ln(N / (1 + df)) for each word of each document. */
  static Subquery tfIdf(Object words) {
    Subquery inDocument =
        new Subquery("!doc", "?word", "?tf")
            .predicate(words, "!doc", "?word")
            .predicate(new Count(), "?tf");
    Subquery documentsOfWord =
        new Subquery("?word", "?df")
            .predicate(inDocument, "_", "?word", "_")
            .predicate(new Count(), "?df");
    Subquery allDocuments =
        new Subquery("?n")
            .predicate(inDocument, "!doc", "_", "_")
            .predicate(new DistinctCount(), "!doc")
            .out("?n");
    Subquery rarity =
        new Subquery("?word", "?idf")
            .predicate(documentsOfWord, "?word", "?df")
            .predicate(allDocuments, "?n")
            .predicate(Api.crossJoin())
            .predicate((Double n, Double df) -> Math.log(n / (1 + df)), "?n", "?df")
            .out("?idf")
            .predicate(Option.DISTINCT, false);
    return new Subquery("!doc", "?tfidf", "?word")
        .predicate(inDocument, "!doc", "?word", "?tf")
        .predicate(rarity, "?word", "?idf")
        .predicate(new Multiply(), "?tf", "?idf")
        .out("?tfidf")
        .predicate(Option.DISTINCT, false);
  }

  /** Part 6: the documents with a proper id. The others go to the trap, and the run goes on. */
  static Subquery checked(Object documents, Object trap) {
    return new Subquery("!doc", "!text")
        .predicate(documents, "!doc", "!text")
        .predicate(Impatient::requireId, "!doc")
        .predicate(Option.TRAP, trap)
        .predicate(Option.DISTINCT, false);
  }

  private static boolean requireId(String id) {
    if (id == null || !id.matches("doc\\d+")) {
      throw new IllegalArgumentException("not the id of a document: " + id);
    }
    return true;
  }

  /** Runs the example. */
  public static void main(String[] args) {
    new Impatient().runAndExit(args);
  }
}

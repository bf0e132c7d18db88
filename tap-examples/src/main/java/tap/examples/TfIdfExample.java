package tap.examples;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.formats.TsvFormat;
import tap.relational.Relation;
import tap.relational.TfIdf;
import tap.relational.Tokenizer;

/** The library's TF-IDF phases between two tables and a third. */
@Command(name = "tfidf", description = "Weighs each word in each document.")
public final class TfIdfExample extends TapApp {
  record Document(String doc_id, String text) {}

  record StopWord(String stop) {}

  record Weight(String doc_id, double tfidf, String word) {}

  @Parameters(index = "0", paramLabel = "DOCS", description = "TSV with doc_id and text.")
  String documentsPath = "";

  @Parameters(index = "1", paramLabel = "STOPWORDS", description = "TSV with the column stop.")
  String stopWordsPath = "";

  @Parameters(index = "2", paramLabel = "OUT", description = "Where to write doc_id, tfidf, word.")
  String outputPath = "";

  @Override
  protected void define(Tap tap) {
    tap.named("tfidf").produces(weights(documentsPath, stopWordsPath, outputPath));
  }

  static Pipe<Weight> weights(String documentsPath, String stopWordsPath, String outputPath) {
    Pipe<Document> documents = Pipe.of(Document.class).at(documentsPath).format(new TsvFormat());
    Pipe<StopWord> stopWords = Pipe.of(StopWord.class).at(stopWordsPath).format(new TsvFormat());
    Pipe<Weight> weights = Pipe.of(Weight.class).at(outputPath).format(new TsvFormat());

    Relation<String> stops =
        Relation.of(stopWords)
            .map(String.class, row -> row.stop() == null ? "" : row.stop().strip())
            .named("read stop words");
    TfIdf.using(Tokenizer.words())
        .without(stops)
        .score(Relation.of(documents), Document::doc_id, Document::text)
        .map(Weight.class, score -> new Weight(score.document(), score.tfidf(), score.word()))
        .writes(weights);
    return weights;
  }

  /** Runs the example. */
  public static void main(String[] args) {
    new TfIdfExample().runAndExit(args);
  }
}

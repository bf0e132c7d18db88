package tap.benchmarks.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import org.apache.spark.sql.SparkSession;

/** A query of TPC-H in Spark SQL, straight from the Parquet files. */
public final class SparkTpch {
  private SparkTpch() {}

  /** Takes {@code QUERY TABLES OUT}. */
  public static void main(String[] args) throws IOException {
    String sql = Files.readString(Path.of(args[1], "sql", args[0] + ".sql"));
    SparkSession spark =
        SparkSession.builder().config(LocalSpark.settings(args[0], args[2])).getOrCreate();
    for (String word : new TreeSet<>(List.of(sql.split("\\W+")))) {
      Path file = Path.of(args[1], word + ".parquet");
      if (Files.exists(file)) {
        spark.read().parquet(file.toString()).createOrReplaceTempView(word);
      }
    }
    List<String> statements = List.of(sql.split(";"));
    statements.subList(0, statements.size() - 1).forEach(spark::sql);
    spark.sql(statements.get(statements.size() - 1)).write().option("sep", "\t").csv(args[2]);
    spark.stop();
  }
}

package tap.benchmarks.spark;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.sum;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The workloads as SQL expressions, with schemas declared and the small side broadcast. */
public final class SqlPrograms {
  private static final String EVENT = "user STRING, ts LONG, page STRING, cents LONG";

  private SqlPrograms() {}

  /** Takes {@code WORKLOAD INPUTS OUT}. */
  public static void main(String[] args) {
    String out = args[args.length - 1];
    SparkSession spark =
        SparkSession.builder().config(LocalSpark.settings(args[0], out)).getOrCreate();
    Dataset<Row> result =
        switch (args[0]) {
          case "wordcount" ->
              spark
                  .read()
                  .text(args[1])
                  .selectExpr("explode(split(value, ' ')) AS word")
                  .groupBy("word")
                  .count();
          case "revenue" ->
              table(spark, args[1], EVENT)
                  .join(broadcast(table(spark, args[2], "user STRING, country STRING")), "user")
                  .groupBy("country")
                  .agg(sum("cents"));
          case "sessions" ->
              table(spark, args[1], EVENT)
                  .select(
                      col("user"), expr("ts - lag(ts) OVER (PARTITION BY user ORDER BY ts) AS gap"))
                  .groupBy("user")
                  .agg(expr("1 + count_if(gap > 1800)"));
          case "sort" -> table(spark, args[1], EVENT).orderBy("ts", "user", "page", "cents");
          default -> throw new IllegalArgumentException("No workload " + args[0]);
        };
    result.write().option("sep", "\t").csv(out);
    spark.stop();
  }

  private static Dataset<Row> table(SparkSession spark, String folder, String schema) {
    return spark.read().option("sep", "\t").option("header", true).schema(schema).csv(folder);
  }
}

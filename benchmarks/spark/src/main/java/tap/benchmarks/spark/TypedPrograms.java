package tap.benchmarks.spark;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import scala.Tuple2;

/** The workloads as Java code for each record, with the small side broadcast. */
public final class TypedPrograms {
  private TypedPrograms() {}

  /** Takes {@code WORKLOAD INPUTS OUT}. */
  public static void main(String[] args) {
    String out = args[args.length - 1];
    try (JavaSparkContext spark = new JavaSparkContext(LocalSpark.settings(args[0], out))) {
      JavaPairRDD<String, Long> totals =
          switch (args[0]) {
            case "wordcount" -> wordCount(spark, args[1]);
            case "revenue" -> revenue(spark, args[1], args[2]);
            case "sessions" -> sessions(spark, args[1]);
            default -> throw new IllegalArgumentException("No workload " + args[0]);
          };
      totals.map(total -> total._1() + '\t' + total._2()).saveAsTextFile(out);
    }
  }

  private static JavaPairRDD<String, Long> wordCount(JavaSparkContext spark, String text) {
    return spark
        .textFile(text)
        .flatMap(line -> Arrays.asList(line.split(" ")).iterator())
        .mapToPair(word -> new Tuple2<>(word, 1L))
        .reduceByKey(Long::sum, LocalSpark.PARTITIONS);
  }

  private static JavaPairRDD<String, Long> revenue(
      JavaSparkContext spark, String events, String users) {
    Map<String, String> byUser = new HashMap<>();
    rows(spark, users).collect().forEach(user -> byUser.put(user[0], user[1]));
    Broadcast<Map<String, String>> countries = spark.broadcast(byUser);
    return rows(spark, events)
        .mapToPair(event -> new Tuple2<>(countries.value().get(event[0]), Long.parseLong(event[3])))
        .filter(sale -> sale._1() != null)
        .reduceByKey(Long::sum, LocalSpark.PARTITIONS);
  }

  private static JavaPairRDD<String, Long> sessions(JavaSparkContext spark, String events) {
    return rows(spark, events)
        .mapToPair(event -> new Tuple2<>(event[0], Long.parseLong(event[1])))
        .groupByKey(LocalSpark.PARTITIONS)
        .mapValues(TypedPrograms::countSessions);
  }

  private static long countSessions(Iterable<Long> unsorted) {
    long[] times =
        StreamSupport.stream(unsorted.spliterator(), false)
            .mapToLong(Long::longValue)
            .sorted()
            .toArray();
    long count = 1;
    for (int i = 1; i < times.length; i++) {
      if (times[i] - times[i - 1] > 1800) {
        count++;
      }
    }
    return count;
  }

  private static JavaRDD<String[]> rows(JavaSparkContext spark, String folder) {
    return spark
        .textFile(folder)
        .filter(line -> !line.startsWith("user\t"))
        .map(line -> line.split("\t"));
  }
}

package tap.benchmarks.spark;

import org.apache.spark.SparkConf;

/** Spark's settings for one machine: all cores, few partitions, Kryo and no web interface. */
final class LocalSpark {
  static final int PARTITIONS = 4 * Runtime.getRuntime().availableProcessors();

  private LocalSpark() {}

  static SparkConf settings(String name, String out) {
    return new SparkConf()
        .setAppName(name)
        .setIfMissing("spark.master", "local[*]")
        .set("spark.driver.host", "127.0.0.1")
        .set("spark.driver.bindAddress", "127.0.0.1")
        .set("spark.ui.enabled", "false")
        .set("spark.local.dir", out + "-tmp")
        .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .set("spark.sql.shuffle.partitions", Integer.toString(PARTITIONS));
  }
}

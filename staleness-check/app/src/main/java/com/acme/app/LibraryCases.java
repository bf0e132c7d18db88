package com.acme.app;

import com.acme.app.beans.Tax;
import com.acme.common.Rules;
import com.acme.common.Settings;
import com.codahale.metrics.Meter;
import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.Timer;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableMap;
import com.google.gson.Gson;
import com.typesafe.config.ConfigFactory;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import lombok.Builder;
import lombok.Data;
import lombok.Getter;
import lombok.Value;
import lombok.extern.slf4j.Slf4j;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.RandomStringUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;
import org.joda.time.DateTime;
import org.joda.time.format.DateTimeFormat;
import org.joda.time.format.DateTimeFormatter;
import org.partner.fx.Exchange;
import org.partner.geo.Places;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** Mappers that use a shared module and common libraries in the usual ways. */
@Slf4j
final class LibraryCases {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final ObjectMapper CONFIGURED = new ObjectMapper();
  private static final Gson GSON = new Gson();
  private static final Splitter WORDS = Splitter.on(' ').trimResults();
  private static final Map<String, Integer> SIZES = ImmutableMap.of("a", 1, "b", 2);
  private static final LoadingCache<String, String> CACHE =
      CacheBuilder.newBuilder().maximumSize(100).build(CacheLoader.from(String::strip));
  private static final DateTimeFormatter DAY =
      DateTimeFormat.forPattern("yyyy-MM-dd").withZoneUTC();
  private static final MetricRegistry METRICS = new MetricRegistry();
  private static final Meter SEEN = METRICS.meter("seen");

  @Getter(lazy = true)
  private static final String suffix = "!".repeat(2);

  private static ApplicationContext beans;

  @Value
  @Builder
  static class Sale {
    String item;
    int count;
  }

  @Data
  static class Item {
    private String name;
  }

  static class Tagged {
    public String tag;

    public void setName(String name) {
      tag = name + "v1";
    }
  }

  private LibraryCases() {}

  static void declare(App app, String rate) {
    app.add("shared-static", line -> Rules.rate());
    app.add("shared-code", line -> Rules.edited());
    app.add("shared-unused-method", Rules::unchanged);
    app.add("shared-resource", line -> Rules.fromResource());
    app.add("partner-singleton", line -> Exchange.get().rate("EUR"));
    app.add("vouched", Places::of);
    app.add("config-static", line -> Settings.CONFIG.getString("rate"));
    app.add("config-in-mapper", line -> ConfigFactory.load().getString("rate"));

    CONFIGURED
        .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
        .configure(SerializationFeature.INDENT_OUTPUT, rate.endsWith("2"));
    app.add("jackson-configured", line -> CONFIGURED.writeValueAsString(List.of(line)));
    app.add("jackson", line -> JSON.writeValueAsString(JSON.readValue("{}", Item.class)));
    app.add(
        "jackson-type-reference",
        line ->
            JSON.writeValueAsString(
                JSON.readValue("[{\"name\":\"a\"}]", new TypeReference<List<Tagged>>() {})));
    app.add("gson", line -> GSON.toJson(List.of(line)));
    app.add("guava", line -> SIZES.get(WORDS.splitToList(line).get(0)) + CACHE.get(line));
    app.add("commons-lang", line -> StringUtils.capitalize(StringUtils.abbreviate(line, 9)));
    app.add("commons-lang-random", line -> RandomStringUtils.insecure().nextNumeric(3).length());
    app.add("commons-text", line -> WordUtils.capitalizeFully(line));
    app.add(
        "commons-io-streams",
        line -> FilenameUtils.getExtension(line) + IOUtils.readLines(new StringReader(line)));
    app.add("lombok", line -> Sale.builder().item(line).count(1).build() + getSuffix());
    app.add("kotlin", Words::tidy);
    app.add("joda", line -> DAY.parseDateTime("2026-03-01").plusDays(1).getDayOfWeek());
    app.add("joda-now", line -> DateTime.now().isAfter(0));

    beans = new AnnotationConfigApplicationContext("com.acme.app.beans");
    app.add("spring-bean", line -> beans.getBean(Tax.class).rate());

    app.add("logging", LibraryCases::logged);
    app.add("timing", LibraryCases::timed);
  }

  private static String logged(String line) {
    log.debug("Mapping {}", line);
    return line;
  }

  private static String timed(String line) {
    long start = System.nanoTime();
    Stopwatch watch = Stopwatch.createStarted();
    try (Timer.Context timing = METRICS.timer("map").time()) {
      SEEN.mark();
      if (SEEN.getCount() % 1000 == 0) {
        log.info("{} lines, {} ns, {}", SEEN.getCount(), System.nanoTime() - start, watch);
      }
      return line;
    }
  }
}

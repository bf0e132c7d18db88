package com.acme.app;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import com.google.common.eventbus.EventBus;
import com.google.common.eventbus.Subscribe;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.io.CharSource;
import com.google.common.io.Resources;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.typesafe.config.ConfigFactory;
import java.io.File;
import java.io.FileReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.text.DecimalFormat;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.commons.collections.map.DefaultedMap;
import org.apache.commons.lang3.time.StopWatch;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.joda.time.DateTime;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;
import org.sqlite.SQLiteDataSource;

/** Mappers that keep their state and settings in the ways that Java programs do. */
public final class IdiomCases {
  private static final Logger LOG = LoggerFactory.getLogger(IdiomCases.class);
  private static final Properties PROPERTIES = new Properties();
  private static final Supplier<String> MEMOIZED = Suppliers.memoize(() -> read("rate.cfg"));
  private static final Multimap<String, String> ALIASES = ArrayListMultimap.create();
  private static final HashFunction MURMUR = Hashing.murmur3_128();
  private static final Map<String, UnaryOperator<String>> STEPS = new HashMap<>();
  private static final Comparator<String> ORDER = Comparator.comparing(String::length);
  private static final ThreadLocal<SimpleDateFormat> YEAR =
      ThreadLocal.withInitial(() -> new SimpleDateFormat("yyyy"));
  private static final DecimalFormat AMOUNT = new DecimalFormat("0");
  private static final LongAdder MILLIS = new LongAdder();
  private static final Instant STARTED = Instant.now();
  private static final SQLiteDataSource SOURCE = new SQLiteDataSource();

  private static volatile String lazy;
  private static String pluginName;
  private static Connection connection;
  private static Supplier<?> proxy;
  private static AnnotationConfigApplicationContext context;

  static {
    try (Reader in = new FileReader("rates.properties")) {
      PROPERTIES.load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    STEPS.put("strip", line -> line.strip());
  }

  record Money(int cents) {}

  record Level(String name) {}

  static final class Json {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    static ObjectMapper mapper() {
      return MAPPER;
    }
  }

  static final class MoneyWriter extends JsonSerializer<Money> {
    @Override
    public void serialize(Money money, JsonGenerator out, SerializerProvider unused)
        throws IOException {
      out.writeString("v1");
    }
  }

  public static final class Plugin implements Supplier<String> {
    @Override
    public String get() {
      return "v1";
    }
  }

  @Configuration
  static class Wiring {
    @Bean
    Level level(Environment environment) {
      return new Level(environment.getProperty("level"));
    }
  }

  private static Map<?, ?> fallback;
  private static Gson gson;
  private static final CharSource RATE_FILE =
      com.google.common.io.Files.asCharSource(new File("rate.cfg"), StandardCharsets.UTF_8);

  private IdiomCases() {}

  static void declare(App app, String rate) throws SQLException {
    app.add("properties-in-static-block", line -> PROPERTIES.getProperty("rate"));
    app.add("lazy-getter", line -> lazy());
    app.add("memoized", line -> MEMOIZED.get());
    ALIASES.put("rate", rate);
    app.add("multimap", line -> ALIASES.get("rate"));
    AMOUNT.setPositivePrefix(rate);
    app.add("jdk-format", line -> AMOUNT.format(1));
    app.add("static-functions", line -> STEPS.get("strip").apply(line) + ORDER.compare(line, ""));
    app.add("thread-local", line -> YEAR.get().format(new Date(0)));
    app.add("guava-hash", line -> MURMUR.hashString(line, StandardCharsets.UTF_8));
    app.add(
        "guava-resource",
        line -> Resources.toString(Resources.getResource("rates.txt"), StandardCharsets.UTF_8));
    app.add(
        "config-file",
        line -> ConfigFactory.parseFile(new File("rates.properties")).root().render());
    app.add(
        "commons-text-escapes",
        line ->
            StringEscapeUtils.escapeHtml4(line)
                + LevenshteinDistance.getDefaultInstance().apply(line, "a"));
    app.add("spring-helpers", line -> StringUtils.capitalize(line));

    Json.mapper()
        .registerModule(new SimpleModule("money").addSerializer(Money.class, new MoneyWriter()));
    app.add("jackson-serializer", line -> Json.mapper().writeValueAsString(new Money(1)));
    pluginName = IdiomCases.class.getName() + "$Plugin";
    app.add(
        "class-by-name",
        line -> ((Supplier<?>) Class.forName(pluginName).getConstructor().newInstance()).get());
    proxy =
        (Supplier<?>)
            Proxy.newProxyInstance(
                IdiomCases.class.getClassLoader(),
                new Class<?>[] {Supplier.class},
                (self, method, arguments) -> rate);
    app.add("proxy", line -> proxy.get());
    context = new AnnotationConfigApplicationContext(Wiring.class);
    app.add("spring-property", line -> context.getBean(Level.class).name());

    connection = DriverManager.getConnection("jdbc:sqlite:rates.db");
    app.add("static-connection", line -> lookUp(connection));
    SOURCE.setUrl("jdbc:sqlite:rates.db");
    app.add("data-source", line -> lookUp(SOURCE.getConnection()));
    app.add("progress", IdiomCases::withProgress);

    app.add("event-bus", IdiomCases::posted);
    fallback = DefaultedMap.decorate(new HashMap<>(), rate);
    app.add("defaulted-map", line -> fallback.get(line));
    gson = new GsonBuilder().setDateFormat("'" + rate + "'").create();
    app.add("gson-configured", line -> gson.toJson(new Date(0)));
    app.add("guava-source", line -> RATE_FILE.read());
    app.add("spring-environment", line -> context.getBean(Environment.class).getProperty("level"));
    app.add("config-text", line -> ConfigFactory.parseString("a = 1").getInt("a"));
    app.add("config-in-records", line -> ConfigFactory.parseString("a = " + line).isEmpty());
    app.add("joda-null", line -> new DateTime((Object) null).isAfter(0));
  }

  static final class Listener {
    String heard;

    @Subscribe
    public void on(String event) {
      heard = event + "v1";
    }
  }

  private static String posted(String line) {
    Listener listener = new Listener();
    EventBus bus = new EventBus();
    bus.register(listener);
    bus.post(line);
    return listener.heard;
  }

  private static String lazy() {
    if (lazy == null) {
      synchronized (IdiomCases.class) {
        if (lazy == null) {
          lazy = read("rate.cfg");
        }
      }
    }
    return lazy;
  }

  private static String read(String path) {
    try {
      return Files.readString(Path.of(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String lookUp(Connection database) throws SQLException {
    try (ResultSet rows = database.createStatement().executeQuery("select rate from rates")) {
      rows.next();
      return rows.getString(1);
    }
  }

  private static String withProgress(String line) {
    StopWatch watch = StopWatch.createStarted();
    Instant start = Instant.now();
    MILLIS.add(Duration.between(start, Instant.now()).toMillis());
    if (LOG.isDebugEnabled()) {
      LOG.debug("{} of {}", MILLIS.sum(), List.of(watch));
      System.err.printf("Running for %s%n", Duration.between(STARTED, Instant.now()));
    }
    return line;
  }
}

<configuration>
  <appender name="file" class="ch.qos.logback.core.FileAppender">
    <file>${cassandra.storagedir}/server.log</file>
    <encoder>
      <pattern>%date %level %logger{0}: %message%n</pattern>
    </encoder>
  </appender>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <filter class="ch.qos.logback.classic.filter.ThresholdFilter">
      <level>ERROR</level>
    </filter>
    <encoder>
      <pattern>%message%n%exception{0}</pattern>
    </encoder>
  </appender>

  <!-- bin/cassandra waits for this logger's "Startup complete". -->
  <logger name="org.apache.cassandra.service.CassandraDaemon" level="INFO">
    <appender-ref ref="console"/>
  </logger>
  <root level="WARN">
    <appender-ref ref="file"/>
  </root>
</configuration>

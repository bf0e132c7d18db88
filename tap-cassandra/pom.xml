<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>tap</groupId>
    <artifactId>tap-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>tap-cassandra</artifactId>
  <description>Cassandra tables as sources and sinks.</description>

  <properties>
    <tap.module>tap.cassandra</tap.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>tap</groupId>
      <artifactId>tap-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.cassandra</groupId>
      <artifactId>java-driver-core</artifactId>
      <exclusions>
        <!-- It serves only the driver's native clock, and brings an ASM that is too old for Tap. -->
        <exclusion>
          <groupId>com.github.jnr</groupId>
          <artifactId>jnr-posix</artifactId>
        </exclusion>
      </exclusions>
    </dependency>

    <dependency>
      <groupId>tap</groupId>
      <artifactId>tap-testing</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>tap</groupId>
      <artifactId>tap-test-servers</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-runtime</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>

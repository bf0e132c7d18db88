<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, so that importing it sets the version of no library but Tap's own. -->
  <groupId>tap</groupId>
  <artifactId>tap-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <description>One version for all of Tap's modules.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>tap</groupId>
        <artifactId>tap-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>tap</groupId>
        <artifactId>tap-formats</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>tap</groupId>
        <artifactId>tap-cassandra</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>tap</groupId>
        <artifactId>tap-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>tap</groupId>
        <artifactId>tap-s3</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>tap</groupId>
        <artifactId>tap-hadoop</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>tap</groupId>
        <artifactId>tap-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>tap</groupId>
        <artifactId>tap-testing</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>

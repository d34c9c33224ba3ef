<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.agoradb</groupId>
    <artifactId>agora</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>agora-deploy</artifactId>
  <packaging>pom</packaging>
  <description>The distribution that ./agora runs, and the same as an archive.</description>

  <properties>
    <!-- ./agora has no use for the archive, and sets this to none. -->
    <archive.phase>package</archive.phase>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.agoradb</groupId>
      <artifactId>agora-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.agoradb</groupId>
      <artifactId>agora-flink</artifactId>
      <!-- It goes into a folder of its own, which no site has on its class path. -->
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>org.agoradb</groupId>
          <artifactId>agora-streams</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.agoradb</groupId>
      <artifactId>agora-driver</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- A library that is no longer needed must not linger on the class path. -->
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <id>forget-last-distribution</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${project.build.directory}/agora</directory>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>src/main/assembly.xml</descriptor>
              </descriptors>
              <finalName>agora</finalName>
            </configuration>
          </execution>
          <execution>
            <id>archive</id>
            <phase>${archive.phase}</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>src/main/archive.xml</descriptor>
              </descriptors>
              <finalName>agora-${project.version}</finalName>
              <tarLongFileMode>posix</tarLongFileMode>
            </configuration>
          </execution>
        </executions>
        <configuration>
          <appendAssemblyId>false</appendAssemblyId>
          <attach>false</attach>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

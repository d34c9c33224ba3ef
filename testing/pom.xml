<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.agoradb</groupId>
    <artifactId>agora</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>agora-testing</artifactId>
  <description>A federation in one JVM, and the end-to-end tests.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <!-- These tests often wait for a site to notice something, so two JVMs share them out. -->
    <forkCount>2</forkCount>
    <without.servers>servers</without.servers>
    <without.namespaces>namespaces</without.namespaces>
    <without.browser>browser</without.browser>
    <without.thorough>thorough</without.thorough>
    <excludedGroups>${without.thorough},${without.servers},${without.namespaces},${without.browser}</excludedGroups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.agoradb</groupId>
      <artifactId>agora-deploy</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
    </dependency>
    <dependency>
      <groupId>org.agoradb</groupId>
      <artifactId>agora-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.agoradb</groupId>
      <artifactId>agora-flink</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.dylibso.chicory</groupId>
      <artifactId>wabt</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-jdbc</artifactId>
      <version>7.1.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>us.fatehi</groupId>
      <artifactId>schemacrawler</artifactId>
      <version>16.26.3</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-jdk14</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <version>4.53.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <fork>${surefire.forkNumber}</fork>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <!-- Tests named *IT run the distribution's own processes. -->
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <forkCount>1</forkCount>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <systemPropertyVariables>
            <agora.home>${project.basedir}/../deploy/target/agora</agora.home>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Also runs the slow tests: those that kill sites or wait out time-outs, and further layouts of the scripts. -->
    <profile>
      <id>thorough</id>
      <properties>
        <without.thorough>nothing</without.thorough>
      </properties>
    </profile>
    <!-- Also runs the tests that need PostgreSQL, MariaDB and Trino, which .ci/with-servers starts. -->
    <profile>
      <id>servers</id>
      <properties>
        <without.servers>nothing</without.servers>
        <!-- Some count all of a server's connections. -->
        <forkCount>1</forkCount>
      </properties>
    </profile>
    <!-- Also runs secure sites in network namespaces, which takes Linux, iproute2 and root. -->
    <profile>
      <id>namespaces</id>
      <properties>
        <without.namespaces>nothing</without.namespaces>
      </properties>
    </profile>
    <!-- Also drives the console, which takes chromium and chromedriver on the PATH. -->
    <profile>
      <id>browser</id>
      <properties>
        <without.browser>nothing</without.browser>
      </properties>
    </profile>
  </profiles>
</project>

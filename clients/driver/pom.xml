<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.agoradb</groupId>
    <artifactId>agora</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>agora-driver</artifactId>
  <description>The JDBC driver as applications get it: one jar, which needs no other.</description>

  <dependencies>
    <dependency>
      <groupId>org.agoradb</groupId>
      <artifactId>agora-jdbc</artifactId>
      <!-- It is inside the jar, so those who depend on this must not get it again. -->
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- Otherwise the last build's shaded jar would be shaded again. -->
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <!-- Its libraries are renamed so that they cannot clash with the application's. -->
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <exclude>*:*annotations</exclude>
                  <exclude>com.google.code.findbugs:jsr305</exclude>
                  <exclude>org.jspecify:jspecify</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/native*/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>google/**/*.proto</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>com.google</pattern>
                  <shadedPattern>org.agoradb.jdbc.shaded.com.google</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.grpc</pattern>
                  <shadedPattern>org.agoradb.jdbc.shaded.io.grpc</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.perfmark</pattern>
                  <shadedPattern>org.agoradb.jdbc.shaded.io.perfmark</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.agoradb.proto</pattern>
                  <shadedPattern>org.agoradb.jdbc.shaded.org.agoradb.proto</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

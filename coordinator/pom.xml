<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.agoradb</groupId>
    <artifactId>agora</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>agora-coordinator</artifactId>
  <description>Sessions, the choice among bids, and the running of strides.</description>

  <dependencies>
    <dependency>
      <groupId>org.agoradb</groupId>
      <artifactId>agora-optimizer</artifactId>
    </dependency>
    <dependency>
      <groupId>org.agoradb</groupId>
      <artifactId>agora-broker</artifactId>
    </dependency>
    <dependency>
      <groupId>org.agoradb</groupId>
      <artifactId>agora-security</artifactId>
    </dependency>
    <dependency>
      <groupId>org.agoradb</groupId>
      <artifactId>agora-ledger</artifactId>
    </dependency>
  </dependencies>
</project>

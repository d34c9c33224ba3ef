<?xml version="1.0" encoding="UTF-8"?>
<!-- The site sends this process's output to flink.log. -->
<configuration>
  <appender name="output" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{ISO8601} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <root level="WARN">
    <appender-ref ref="output"/>
  </root>
</configuration>

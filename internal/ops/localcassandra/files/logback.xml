<configuration>
  <!-- Everything goes to a file in the node's folder. -->
  <appender name="file" class="ch.qos.logback.core.rolling.RollingFileAppender">
    <file>system.log</file>
    <rollingPolicy class="ch.qos.logback.core.rolling.FixedWindowRollingPolicy">
      <fileNamePattern>system.log.%i</fileNamePattern>
      <maxIndex>1</maxIndex>
    </rollingPolicy>
    <triggeringPolicy class="ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy">
      <maxFileSize>10MB</maxFileSize>
    </triggeringPolicy>
    <encoder><pattern>%date %-5level [%thread] %logger{0}: %msg%n</pattern></encoder>
  </appender>

  <!-- Only errors reach the log of "chirper dev", each on one line. -->
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <filter class="ch.qos.logback.classic.filter.ThresholdFilter"><level>ERROR</level></filter>
    <encoder><pattern>%level %replace(%msg %ex{0}){'\s+', ' '}%nopex%n</pattern></encoder>
  </appender>

  <root level="INFO">
    <appender-ref ref="file"/>
    <appender-ref ref="console"/>
  </root>
</configuration>

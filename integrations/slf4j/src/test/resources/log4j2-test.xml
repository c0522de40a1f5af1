<Configuration>
  <Appenders>
    <File name="file" fileName="${sys:log.file}">
      <PatternLayout pattern="%msg=%X{user}%n"/>
    </File>
    <Async name="async">
      <AppenderRef ref="file"/>
    </Async>
  </Appenders>
  <Loggers>
    <AsyncLogger name="ring" level="info" additivity="false">
      <AppenderRef ref="file"/>
    </AsyncLogger>
    <Root level="info">
      <AppenderRef ref="async"/>
    </Root>
  </Loggers>
</Configuration>

<configuration>
  <property name="build" value="v1"/>
  <root level="OFF"/>
</configuration>

<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>distribution</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <files>
    <file>
      <source>src/main/dist/bin/agora</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>../LICENSE</source>
    </file>
    <file>
      <source>../clients/jdbc/target/agora-jdbc.jar</source>
      <outputDirectory>driver</outputDirectory>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <!-- Several libraries have artifacts with names such as "common". -->
      <outputFileNameMapping>${artifact.groupId}.${artifact.artifactId}${dashClassifier?}.jar</outputFileNameMapping>
    </dependencySet>
  </dependencySets>
</assembly>

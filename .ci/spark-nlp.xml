<!-- The jars with which Spark NLP is tested. Its native TensorFlow, OpenVINO and llama.cpp are left out: nothing that
     we make runs on them. Its BERT still names TensorFlow's classes, which TensorFlow's own jar supplies. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>nightrounds</groupId>
  <artifactId>spark-nlp-jars</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>com.johnsnowlabs.nlp</groupId>
      <artifactId>spark-nlp_2.12</artifactId>
      <version>5.5.3</version>
      <exclusions>
        <exclusion>
          <groupId>com.johnsnowlabs.nlp</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.tensorflow</groupId>
      <artifactId>tensorflow-core-api</artifactId>
      <version>0.4.2</version>
    </dependency>
  </dependencies>
</project>

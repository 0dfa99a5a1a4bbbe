"""Saves pipelines as a site that already runs Spark NLP would make them, with none of our code."""

import sys
from pathlib import Path

from pyspark.ml import Pipeline
from pyspark.sql import SparkSession
from sparknlp.annotator import RegexMatcher, SentenceDetector, TextMatcher, Tokenizer
from sparknlp.base import DocumentAssembler, Finisher

folder, spark = Path(sys.argv[1]), SparkSession.builder.getOrCreate()
(folder / "terms.txt").write_text("snorkelling\n")
for name, cleaning in (("theirs", "disabled"), ("cleaning", "shrink")):
    stages = [
        DocumentAssembler().setInputCol("body").setOutputCol("text").setCleanupMode(cleaning),
        SentenceDetector().setInputCols("text").setOutputCol("status"),
        Tokenizer().setInputCols("status").setOutputCol("key"),
        TextMatcher().setInputCols("status", "key").setOutputCol("problems").setEntityValue("COMPLAINT"),
        RegexMatcher().setInputCols("text").setOutputCol("codes").setRules(["𠮷田屋|tulip,WARD"]).setDelimiter(","),
        Finisher().setInputCols("problems", "codes"),
    ]
    stages[3].setEntities(str(folder / "terms.txt"))
    Pipeline(stages=stages).fit(spark.createDataFrame([("",)], ["body"])).save((folder / name).as_uri())

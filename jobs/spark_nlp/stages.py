"""The stages with which the pipelines that we make begin and end. They read Chinese and English alike."""

from pathlib import Path
from typing import Any

from pyspark.ml import Pipeline, PipelineModel
from pyspark.sql import SparkSession

from ..storage.store import spark_path
from .pipelines import text_frame

# Spark NLP's BERT drops all that follows its 512th piece, and its sentence splitter cuts only at spaces. A passage
# ends at a sentence if it can, and is so short that it cannot have more pieces than that.
_PASSAGE = r"(?s)(?=\S)(?:.{1,400}+\z|.{1,399}(?:[\n。！？]|[.!?](?=\s))|.{1,399}[\s，；、]|.{1,400})"
_LETTER = r"[\p{L}\p{M}&&[^\p{IsHan}]]"
# Tokens are runs of letters, runs of digits and single characters. No cut falls inside a character of two units.
_BETWEEN = rf"(?![\uDC00-\uDFFF])(?:[\p{{Z}}\p{{C}}]+|(?<!{_LETTER}|\d)|(?<={_LETTER})(?!{_LETTER})|(?<=\d)(?!\d))"
MOST_PIECES = 512


def tokenised() -> list[Any]:
    """From `text` to the columns `passage` and `token`."""
    from sparknlp import annotator, base

    cutter = annotator.RegexMatcher().setRules([f"{_PASSAGE}~passage"]).setDelimiter("~")
    return [
        base.DocumentAssembler().setInputCol("text").setOutputCol("document"),
        wired(cutter, "document", output="cut"),
        wired(annotator.Chunk2Doc(), "cut", output="passage"),
        wired(annotator.RegexTokenizer().setPattern(_BETWEEN), "passage", output="token"),
    ]


def chunker() -> Any:
    """From the column `tag` to chunks."""
    from sparknlp import annotator

    return wired(annotator.NerConverter(), "passage", "token", "tag", output="chunk")


def wired(stage: Any, *inputs: str, output: str) -> Any:
    return stage.setInputCols(list(inputs)).setOutputCol(output)


def fitted(spark: SparkSession, stages: list[Any]) -> list[Any]:
    """Stages that learn nothing from data, as models."""
    return Pipeline(stages=stages).fit(text_frame(spark, [""])).stages


def save(stages: list[Any], folder: Path) -> None:
    """Spark replaces the folder that it saves to, and the new one would lose the mode that keeps others out."""
    scratch = folder / "pipeline"
    PipelineModel(stages).save(spark_path(str(scratch)))
    for part in scratch.iterdir():
        part.rename(folder / part.name)
    scratch.rmdir()

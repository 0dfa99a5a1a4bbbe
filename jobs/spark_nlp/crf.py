"""A tagger by Spark NLP's own trainer: its NerCrf, over vectors from Spark's Word2Vec."""

import uuid
from collections.abc import Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np
from pyspark.ml import PipelineModel
from pyspark.ml.feature import Word2Vec
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ...models.neural.examples import Example, labels_of
from ...models.neural.recipe import Recipe
from ...models.neural.train import Trained
from ...udfs.neural.passages import forms_of
from ...udfs.neural.scheme import BIO, Scheme
from ...udfs.text.spans import Span
from ..steps.chunks import units_of
from .pipelines import Pipelines, text_frame
from .stages import chunker, fitted, save, tokenised, wired

EPOCHS = 30
_DIMENSIONS = 64


def train_crf(spark: SparkSession, examples: Sequence[Example], recipe: Recipe, folder: Path) -> Trained:
    from sparknlp import annotator

    epochs, texts = int(recipe.given.get("epochs", [EPOCHS])[0]), [example.text for example in examples]
    opening = fitted(spark, tokenised())
    recipe.say(f"Word2Vec on {len(texts) + len(recipe.notes):,} notes.")
    every = PipelineModel(opening).transform(text_frame(spark, [*texts, *recipe.notes]))
    vectors = _word_vectors(every, recipe.seed, folder)
    notes = _labelled(PipelineModel(opening).transform(text_frame(spark, texts)), examples)
    # NerCrf insists on parts of speech, and only the model hub has a tagger for them. Word shapes stand in.
    parts = annotator.PerceptronApproach().setPosColumn("shape").setIterations(1)
    parts = wired(parts, "passage", "token", output="part").fit(notes)
    recipe.say(f"NerCrf, for up to {epochs} epochs.")
    crf = annotator.NerCrfApproach().setLabelColumn("label").setMaxEpochs(epochs).setRandomSeed(recipe.seed)
    crf = wired(crf, "passage", "token", "part", "vector", output="tag")
    save([*opening, vectors, parts, crf.fit(parts.transform(vectors.transform(notes))), chunker()], folder)
    return Trained(Pipelines(spark, [str(folder)]).spans, {"epochs": epochs})


def _word_vectors(notes: DataFrame, seed: int, folder: Path) -> Any:
    """As a table, since Spark NLP's own Word2VecModel puts every word in one sentence, which NerCrf refuses."""
    from sparknlp import annotator

    trainer = Word2Vec(vectorSize=_DIMENSIONS, minCount=1, maxIter=5, seed=seed, inputCol="words")
    learned = trainer.fit(notes.select(F.col("token.result").alias("words"))).getVectors().collect()
    lines = sorted(" ".join([word, *map(str, vector)]) for word, vector in learned)
    with NamedTemporaryFile("w", encoding="utf-8", dir=folder) as file:
        print(*lines, sep="\n", file=file, flush=True)
        table = annotator.WordEmbeddings().setStoragePath(file.name, "TEXT").setDimension(_DIMENSIONS)
        # Spark NLP shares one copy among all the tables of one name.
        table = table.setStorageRef(f"nightrounds_{uuid.uuid4().hex}").setCaseSensitive(True)
        return wired(table, "passage", "token", output="vector").fit(notes)


def _labelled(notes: DataFrame, examples: Sequence[Example]) -> DataFrame:
    """Adds `label` and `shape`, which annotate each of Spark NLP's own tokens."""
    scheme, rows = Scheme(BIO, labels_of(examples)), []
    for place, begins, ends, words in notes.select("place", "token.begin", "token.end", "token.result").collect():
        units = units_of(examples[place].text)
        spans = [Span(units[start], units[end], label) for start, end, label in examples[place].spans]
        tags = scheme.tags(np.array(begins, np.int64), np.array(ends, np.int64) + 1, spans)
        rows.append((place, [scheme.names[tag] for tag in tags], [forms_of(word)[-1] for word in words]))
    known = notes.sparkSession.createDataFrame(rows, "place int, label array<string>, shape array<string>")
    notes = notes.join(known, "place", "inner").where(F.size("token") > 0).orderBy("place").coalesce(1)
    return notes.withColumns({"label": _annotations("label", "named_entity"), "shape": _annotations("shape", "pos")})


def _annotations(results: str, kind: str) -> Any:
    def annotation(token: Any, result: Any) -> Any:
        metadata = F.map_concat(token["metadata"], F.create_map(F.lit("word"), token["result"]))
        return token.withField("annotatorType", F.lit(kind)).withField("result", result).withField("metadata", metadata)

    return F.zip_with("token", results, annotation).alias(results, metadata={"annotatorType": kind})

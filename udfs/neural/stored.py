"""A tagger from the files of its folder."""

import io
import json
import os
from collections.abc import Mapping, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from ...schemas.errors import SettingsError
from .passages import WordPieces, Words
from .scheme import BIO, BMESO, Floats, Ids, Scheme
from .tagger import NeuralTagger

NETWORK, WORDS, TRANSITIONS, TOKENIZER = "model.onnx", "words.json", "transitions.npy", "tokenizer.json"


def load_tagger(kind: str, labels: Sequence[str], files: Mapping[str, bytes]) -> NeuralTagger:
    session = _session(files[NETWORK])
    if kind == "bilstm":
        transitions = np.load(io.BytesIO(files[TRANSITIONS]), allow_pickle=False)
        words, scheme = Words(json.loads(files[WORDS])), Scheme(BMESO, labels)
        return NeuralTagger(words, lambda ids: session.run(None, {"input_ids": ids})[0], scheme, transitions)
    pieces = WordPieces(imported("tokenizers").Tokenizer.from_str(files[TOKENIZER].decode()))
    names = [each.name for each in session.get_inputs()]

    def scored(window: Ids) -> Floats:
        """Alone, since eight-bit arithmetic takes its scale from all the rows that it is given."""
        ids = pieces.framed(window)[None]
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return session.run(None, {name: inputs[name] for name in names})[0][0, len(pieces.before) :][: len(window)]

    return NeuralTagger(pieces, lambda rows: np.stack(list(map(scored, rows))), Scheme(BIO, labels), np.zeros(1, "f4"))


def _session(network: bytes) -> Any:
    runtime = imported("onnxruntime")
    options = runtime.SessionOptions()
    # Spark sets it to a task's cores. Left alone, every worker would start a thread for each core of the machine.
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or 0)
    options.log_severity_level = 3
    return runtime.InferenceSession(network, options, providers=["CPUExecutionProvider"])


def imported(name: str, extra: str = "taggers") -> ModuleType:
    """An optional library, with its telemetry off."""
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
    try:
        return import_module(name)
    except ImportError:
        raise SettingsError(f"This needs {name}, from an extra: pip install '.[{extra}]' in the clone.") from None

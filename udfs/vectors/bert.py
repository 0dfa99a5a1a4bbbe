"""A note as the mean of a BERT's token vectors. It needs the `bert` extra, and runs on the CPU."""

import hashlib
import os
from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...schemas.errors import SettingsError

CHUNK_TOKENS = 512
# Weights in any other format are pickles, which can run code when they load.
_WEIGHTS = "*.safetensors"
_FILES = (_WEIGHTS, "*.json", "*.txt", "*.model")


def note_vectors(texts: Sequence[str], model: str) -> NDArray[np.float32]:
    """A row a text. `model` is a local folder, or a name on the Hugging Face hub, which is fetched once."""
    tokenizer, network = _loaded(model)
    vectors = np.empty((len(texts), network.config.hidden_size), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        vector[:] = _pooled(text, tokenizer, network)
    return vectors


@lru_cache(maxsize=4)
def identify(model: str) -> str:
    """Its name and a digest of its weights: a folder's name does not show that they were retrained."""
    digest = hashlib.sha256()
    for path in sorted(_folder(model).glob(_WEIGHTS)):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"{Path(model).name}@{digest.hexdigest()[:12]}"


def same_weights(one: str, other: str) -> bool:
    return one.rpartition("@")[2] == other.rpartition("@")[2]


def _pooled(text: str, tokenizer: Any, network: Any) -> NDArray[np.float32]:
    """Each chunk runs alone and unpadded, so that a note's vector does not depend on its neighbours."""
    torch, size = _imported("torch"), min(CHUNK_TOKENS, tokenizer.model_max_length)
    chunks = tokenizer(text, max_length=size, truncation=True, return_overflowing_tokens=True)["input_ids"]
    with torch.inference_mode():
        total = sum(network(torch.tensor([chunk])).last_hidden_state[0].sum(dim=0).numpy() for chunk in chunks)
    return np.asarray(total / sum(map(len, chunks)), np.float32)


@lru_cache(maxsize=1)
def _loaded(model: str) -> tuple[Any, Any]:
    folder, transformers = _folder(model), _imported("transformers")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        network = transformers.AutoModel.from_pretrained(folder, use_safetensors=True, trust_remote_code=False)
    except (OSError, ValueError):
        raise SettingsError(f"`fuo.bert`: {model} is not a model that Transformers can load.") from None
    return tokenizer, network.float().eval()


def _folder(model: str) -> Path:
    folder = Path(model) if Path(model).is_dir() else _fetched(model)
    if not any(folder.glob(_WEIGHTS)):
        raise SettingsError(f"`fuo.bert`: {model} has no weights in the safetensors format.")
    return folder


def _fetched(name: str) -> Path:
    """A copy in the cache is used as it is, so that only the first run needs the network."""
    hub = _imported("huggingface_hub")
    for offline in (True, False):
        try:
            folder = Path(hub.snapshot_download(name, allow_patterns=list(_FILES), local_files_only=offline))
        except Exception:  # The hub's client raises its own errors and those of its HTTP library.
            continue
        if not offline or any(folder.glob(_WEIGHTS)):
            return folder
    raise SettingsError(f"`fuo.bert`: {name} is no folder, and cannot be fetched from the Hugging Face hub.")


def _imported(name: str) -> ModuleType:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    try:
        return import_module(name)
    except ImportError:
        raise SettingsError("`fuo.bert` needs an extra: pip install '.[bert]' in the clone.") from None

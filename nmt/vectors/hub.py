"""Word vectors from the embedding table of a Hugging Face model. The model is never run."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from nmt.errors import UserError
from nmt.extras import require

_FEATURE = "Starting from a Hugging Face model"
_NAME = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)?", re.ASCII)
_FILE_SUFFIXES = {".txt", ".vec", ".bin", ".gz", ".zip", ".bz2"}
# As BERT, GPT-2, T5 and BART, Llama and ModernBERT call it.
_TABLE = re.compile(r"(?:.*\.)?(?:word_embeddings|wte|shared|embed_tokens|tok_embeddings)\.weight")
_SPACE_MARKS = "▁Ġ"


def is_model(origin: str) -> bool:
    """A folder, or a name on the hub. What looks like a mistyped path is not sent there."""
    path = Path(origin).expanduser()
    if path.exists():
        return path.is_dir()
    in_a_folder = len(path.parts) > 1 and path.parent.is_dir()
    return bool(_NAME.fullmatch(origin)) and path.suffix not in _FILE_SUFFIXES and not in_a_folder


def model_vectors(origin: str, words: Sequence[str]) -> np.ndarray:
    """For each word, the mean of the rows of its tokens, or zeros if the model has none."""
    tokenizer = _tokenizer(_fetch(origin, "tokenizer.json"))
    table = _table(_fetch(origin, "model.safetensors"))
    special = tokenizer.get_added_tokens_decoder()  # the unknown token is among them
    vectors = np.zeros((len(words), table.shape[1]), np.float32)
    for row, word in enumerate(words):
        encoding = tokenizer.encode(word, add_special_tokens=False)
        ids = [
            id_
            for id_, token in zip(encoding.ids, encoding.tokens, strict=True)
            if id_ not in special and token.strip(_SPACE_MARKS)
        ]
        if max(ids, default=0) >= len(table):
            raise UserError(f"The tokenizer in {origin} is another model's. Save both again.")
        if ids:
            vectors[row] = table[ids].mean(axis=0, dtype=np.float32)
    if not np.isfinite(vectors).all():
        raise UserError(f"The embeddings of {origin} are not finite. Download the model again.")
    return vectors


def _fetch(origin: str, name: str) -> Path:
    folder = Path(origin).expanduser()
    if folder.is_dir():
        if not (folder / name).is_file():
            raise UserError(
                f"{folder} has no {name}. Name a vector file, or a folder in which "
                "`save_pretrained` has put a model, in one piece, and its tokenizer."
            )
        return folder / name
    hub = require("huggingface_hub", "pretrained", _FEATURE)
    try:
        return Path(hub.hf_hub_download(origin, name))
    except Exception as error:  # its own, the system's, or those of its HTTP library
        raise UserError(
            f"{origin} is not a file or folder, and Hugging Face did not give its {name} "
            f"({type(error).__name__}). Check the name and the connection, set HF_ENDPOINT to a "
            "mirror, or name a folder that holds the model."
        ) from error


def _tokenizer(path: Path) -> Any:
    tokenizers = require("tokenizers", "pretrained", _FEATURE)
    try:
        tokenizer = tokenizers.Tokenizer.from_buffer(path.read_bytes())
    except ValueError as error:
        raise _damaged(path) from error
    tokenizer.no_padding()
    return tokenizer


def _table(path: Path) -> np.ndarray:
    try:
        with safe_open(path, "numpy") as file:
            name = next(filter(_TABLE.fullmatch, file.keys()), None)
            if name is None:
                raise UserError(f"{path} has no table of token embeddings. Name a text model.")
            if file.get_slice(name).get_dtype() != "BF16":
                return file.get_tensor(name)
        with safe_open(path, "pt") as file:  # NumPy has no bfloat16
            return file.get_tensor(name).float().numpy()
    except SafetensorError as error:
        raise _damaged(path) from error


def _damaged(path: Path) -> UserError:
    return UserError(f"{path} is damaged. Delete it, and download or save the model again.")

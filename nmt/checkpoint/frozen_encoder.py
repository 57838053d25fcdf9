"""The frozen encoder of `model.contextual`: taken from its original, then kept with the model."""

import json
import re
from pathlib import Path

import torch
from torch import Tensor

from nmt.checkpoint.tensors import load_tensors, save_tensors
from nmt.errors import UserError
from nmt.extras import needing
from nmt.files.stored import check_format, damaged
from nmt.model.optional.contextual import Decode, FrozenEncoder
from nmt.vectors.hub import is_model

with needing("pretrained", "model.contextual"):
    from tokenizers import Tokenizer
    from transformers import AutoConfig, AutoModel, AutoTokenizer
    from transformers.utils import logging as their_logging

FORMAT = 1
_LONGEST_WINDOW = 512
_RESERVED_POSITIONS = 2  # RoBERTa's first two are not for text
_FOREIGN = re.compile(r"^_|auto_map|_implementation|_path$")


def fetch_encoder(name: str, decode: Decode) -> FrozenEncoder:
    """From a Hugging Face model's name or folder. None of its code is run."""
    their_logging.set_verbosity_error()  # it would list the pretraining heads that we leave out
    folder = Path(name).expanduser()
    origin = folder if folder.is_dir() else name
    try:
        if not is_model(name):
            raise ValueError("there is no such folder")
        network, loading = AutoModel.from_pretrained(
            origin, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
        )
        tokenizer = AutoTokenizer.from_pretrained(origin, trust_remote_code=False)
        # transformers makes up whatever weights or vocabulary it does not find.
        if any("pooler" not in key for key in loading["missing_keys"]):
            raise ValueError("some of its weights are missing")
        if not len(tokenizer.all_special_ids) < len(tokenizer) <= network.config.vocab_size:
            raise ValueError("its tokenizer is missing, or is another model's")
        if network.config.is_encoder_decoder:
            raise ValueError("it is an encoder-decoder")
        network.load_state_dict(_rounded(network))  # train with what will be stored
        positions = getattr(network.config, "max_position_embeddings", _LONGEST_WINDOW)
        window = min(_LONGEST_WINDOW, tokenizer.model_max_length, positions - _RESERVED_POSITIONS)
        return FrozenEncoder(network, tokenizer.backend_tokenizer, window, decode)
    except Exception as error:  # transformers and its file readers share no narrower type
        reason = str(error).partition("\n")[0].rstrip(".")
        raise UserError(
            f"Cannot use model.contextual={name}: {reason}. Give a Hugging Face text encoder's "
            "name, such as google-bert/bert-base-uncased, or a folder that holds one. "
            "HF_ENDPOINT can name a mirror of the hub."
        ) from error


def save_encoder(path: Path, encoder: FrozenEncoder) -> None:
    """Only the first time: it is large, and never changes."""
    if encoder.stored_at == path and path.exists():
        return
    notes = {
        "format": FORMAT,
        "config": json.dumps(_plain(encoder.network.config.to_json_string(use_diff=False))),
        "tokenizer": encoder.tokenizer.to_str(),
        "window": encoder.window,
    }
    save_tensors(path, _rounded(encoder.network), notes)
    encoder.stored_at = path


def load_encoder(path: Path, decode: Decode) -> FrozenEncoder:
    weights, notes = load_tensors(path)
    try:
        check_format(path, notes["format"], FORMAT)
        config = AutoConfig.for_model(**_plain(notes["config"]))
        network = AutoModel.from_config(config, dtype=torch.float32, trust_remote_code=False)
        network.load_state_dict(weights)
        tokenizer = Tokenizer.from_str(notes["tokenizer"])
        encoder = FrozenEncoder(network, tokenizer, notes["window"], decode)
    except UserError:
        raise
    except Exception as error:
        raise damaged(path) from error
    encoder.stored_at = path
    return encoder


def _plain(config: str) -> dict:
    """A JSON config, without the keys at any depth that name a path or code to fetch."""
    return json.loads(
        config, object_hook=lambda keys: {k: v for k, v in keys.items() if not _FOREIGN.search(k)}
    )


def _rounded(network: torch.nn.Module) -> dict[str, Tensor]:
    return {
        name: tensor.half() if tensor.is_floating_point() else tensor
        for name, tensor in network.state_dict().items()
    }

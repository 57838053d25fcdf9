import numpy as np
import pytest
from safetensors.numpy import save_file


@pytest.fixture(scope="session")
def make_hub_folder(tmp_path_factory):
    """Makes a folder like an uncased BERT's, with these rows for these tokens."""
    from tokenizers import BertWordPieceTokenizer

    def make(tokens, rows, name="bert.embeddings.word_embeddings.weight"):
        folder = tmp_path_factory.mktemp("bert")
        special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
        tokenizer = BertWordPieceTokenizer({t: i for i, t in enumerate([*special, *tokens])})
        tokenizer.enable_padding(length=16)
        tokenizer.save(str(folder / "tokenizer.json"))
        table = np.vstack([np.full((len(special), rows.shape[1]), 9), rows]).astype(np.float32)
        save_file(
            {"a.position_embeddings.weight": table * 0, name: table}, folder / "model.safetensors"
        )
        return folder

    return make

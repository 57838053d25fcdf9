"""Settings for starting the embeddings from word vectors."""

from nmt.config.base import Settings


class VectorSettings(Settings):
    pass

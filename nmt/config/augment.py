"""Settings for the noise that is put on training pairs."""

from nmt.config.base import Settings


class AugmentSettings(Settings):
    pass

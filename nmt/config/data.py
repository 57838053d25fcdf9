"""Settings for reading, cleaning and encoding a corpus."""

from pydantic import Field

from nmt.config.base import Settings

LANGUAGE_CODE = r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*$"


class CleanSettings(Settings):
    """One switch for each cleaning step."""


class DataSettings(Settings):
    src: str = Field("en", pattern=LANGUAGE_CODE)
    tgt: str = Field("zh", pattern=LANGUAGE_CODE)
    train: tuple[str, ...] = ()
    dev: str | None = None
    test: str | None = None
    encoding: str | None = None
    columns: str | None = None
    vocab_size: int = Field(4000, ge=300, le=200_000)
    max_length: int = Field(100, ge=4)
    clean: CleanSettings = CleanSettings()

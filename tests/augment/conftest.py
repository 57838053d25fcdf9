import pytest

from nmt.config.data import DataSettings
from nmt.corpus.prepare import prepare
from nmt.corpus.prepared import PreparedData


@pytest.fixture(scope="session")
def english(small_data):
    return PreparedData.load(small_data)


@pytest.fixture(scope="session")
def chinese(small_corpus, tmp_path_factory):
    settings = DataSettings(src="zh", tgt="en", train=(str(small_corpus),), vocab_size=1000)
    return prepare(settings, tmp_path_factory.mktemp("zh-en"), workers=1)

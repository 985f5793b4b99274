from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture
def data():
    """Public problems with known answers, which are not part of this project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data set is not in ../shared/data")
    return folder

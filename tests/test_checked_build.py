import os

import numpy as np
import pytest

from cutwater.kernels.topologies.neighbours import group


@pytest.mark.skipif(os.environ.get("CUTWATER_CHECKED") != "1", reason="for `make test-checked`")
def test_the_checked_build_is_the_one_in_use():
    beyond = np.array([99], np.int32)
    with pytest.raises(IndexError):
        group(1, beyond, beyond)

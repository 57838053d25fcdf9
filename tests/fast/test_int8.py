import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.fast.int8 import Int8Product


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 110), st.integers(1, 70), st.integers(1, 70), st.integers(0, 9))
def test_whole_numbers_are_multiplied_exactly_in_any_shape(rows, size, width, seed):
    rng = np.random.default_rng(seed)
    inputs, weight = rng.integers(-1023, 1024, (rows, size)), rng.integers(-127, 128, (width, size))
    inputs[:, -1], weight[:, 0] = -1023, 127  # so that each scale is 1
    bias = rng.integers(-9, 9, width)
    product = Int8Product(weight.astype(np.float32), bias.astype(np.float32))
    np.testing.assert_allclose(product(inputs.astype(np.float32)), inputs @ weight.T + bias, 1e-6)


def test_a_row_is_the_same_alone_and_in_a_large_batch():
    rng = np.random.default_rng(0)
    weight, inputs = (rng.standard_normal((rows, 256), np.float32) for rows in (500, 100))
    product = Int8Product(weight, weight[:, 0])
    np.testing.assert_array_equal([product(row[None])[0] for row in inputs], product(inputs))


def test_the_widest_layer_does_not_overflow():
    ones = np.ones((7, 16_384), np.float32)
    np.testing.assert_allclose(Int8Product(ones, np.zeros(7, np.float32))(ones), 16_384, 1e-5)

"""Frozen linear layers for search: fp32 arrays in and out, whatever they multiply in."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray

from nmt.fast.int8 import Int8Product

Product = Callable[[ndarray], ndarray]


def make_product(weight: ndarray, bias: ndarray | None, precision: str) -> Product:
    bias = np.zeros(len(weight), np.float32) if bias is None else bias
    if precision == "int8":
        return Int8Product(weight, bias)
    return _in_torch(weight, bias, precision)


def _in_torch(weight: ndarray, bias: ndarray, precision: str) -> Product:
    import torch

    from nmt.model.hardware import rounded_up

    dtype = torch.bfloat16 if precision == "bf16" else torch.float32
    transposed, offset = torch.from_numpy(weight).t().to(dtype), torch.from_numpy(bias).to(dtype)

    def product(inputs: ndarray) -> ndarray:
        rows = torch.from_numpy(inputs).to(dtype)
        if precision == "bf16":
            rows = torch.nn.functional.pad(rows, (0, 0, 0, rounded_up(len(rows)) - len(rows)))
        return torch.addmm(offset, rows, transposed)[: len(inputs)].float().numpy()

    return product

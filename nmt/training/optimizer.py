"""AdamW with clipping, fused, and with no wait for the device."""

from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from nmt.config.schema import TrainSettings
from nmt.fast.workers import Workers

BETAS = 0.9, 0.98
EPSILON = 1e-8


class Optimizer:
    """Calls the operator behind `torch.optim.AdamW`, a class that takes seconds to import."""

    def __init__(self, model: nn.Module, settings: TrainSettings, workers: Workers) -> None:
        named = {name: parameter.data for name, parameter in model.named_parameters()}
        self.names, self.parameters = list(named), list(named.values())
        self.means = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.squares = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.settings, self.workers = settings, workers
        self.groups = balanced_groups(self.parameters, workers.count)
        parts = {"weight": self.parameters, "mean": self.means, "square": self.squares}
        self.state = {
            f"{part}.{name}": tensor
            for part, tensors in parts.items()
            for name, tensor in zip(named, tensors, strict=True)
        }

    def update(
        self,
        gradients: Sequence[Tensor],
        tokens: int,
        rates: Sequence[float],
        decay: float,
        step: int,
    ) -> None:
        """`gradients` are of the loss summed over `tokens`. The first step is number 1.

        Each parameter has its own rate, and the matrices have the weight decay.
        """

        def norms(group: list[int]) -> Tensor:
            return torch.stack(torch._foreach_norm([gradients[index] for index in group]))

        norm = torch.cat(self.workers.map(norms, self.groups)).norm()
        divisor = (norm / self.settings.clip_norm).clamp(min=tokens)
        counter = torch.full((), step, dtype=torch.float32, device=norm.device)

        def apply(group: list[int]) -> None:
            alike = defaultdict(list)
            for index in group:
                is_matrix = self.parameters[index].dim() > 1
                alike[rates[index], decay * is_matrix].append(index)
            for (rate, own_decay), chosen in alike.items():
                lists = self.parameters, gradients, self.means, self.squares
                parameters, grads, means, squares = ([xs[i] for i in chosen] for xs in lists)
                torch._fused_adamw_(
                    parameters, grads, means, squares, [], [counter] * len(chosen),
                    lr=rate, beta1=BETAS[0], beta2=BETAS[1], weight_decay=own_decay, eps=EPSILON,
                    amsgrad=False, maximize=False, grad_scale=divisor,
                )  # fmt: skip

        self.workers.map(apply, self.groups)


def balanced_groups(tensors: Sequence[Tensor], count: int) -> list[list[int]]:
    """The tensors' indices, in at most `count` groups of about equal size."""
    groups: list[list[int]] = [[] for _ in range(min(count, len(tensors)))]
    for index in sorted(range(len(tensors)), key=lambda index: -tensors[index].numel()):
        min(groups, key=lambda group: sum(tensors[i].numel() for i in group)).append(index)
    return groups

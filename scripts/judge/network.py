"""The two encoders in torch, with low-rank adapters (LoRA) on their upper layers.

The frozen weights multiply in eight bits, forwards and backwards, which doubles the speed on a CPU.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from privcore.policy.judge.checkpoints import WORDS
from privcore.policy.judge.positions import (
    HEADS,
    LAYERS,
    Weights,
    place_vectors,
    position_vectors,
    relative_positions,
)

torch.backends.quantized.engine = "onednn"
warnings.filterwarnings("ignore", "torch.quantize_per_tensor")

_GROUP_TOKENS = 900  # More would not fit the processor's cache.


def _packed(weight: Tensor) -> Any:
    step, zero = weight.abs().amax(1) / 63, torch.zeros(len(weight), dtype=torch.long)
    whole = torch.quantize_per_channel(weight.contiguous(), step, zero, 0, torch.qint8)
    return torch.ops.quantized.linear_prepack(whole, None)


def _product(rows: Tensor, packed: Any) -> Tensor:
    size = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_min(1e-20)
    product: Tensor = torch.ops.quantized.linear_dynamic(rows / size, packed, False)
    return product.mul_(size)


class _Frozen(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, linear: "Linear") -> Tensor:
        context.linear = linear
        return _product(rows / linear.balance, linear.forwards).add_(linear.bias)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _product(gradients[0], context.linear.backwards), None


class Linear(nn.Module):
    """Exact until `quantize`, and meanwhile it notes how large each input channel gets."""

    def __init__(self, base: Weights, name: str, rank: int) -> None:
        super().__init__()
        self.name, self.rank = name, rank
        self.weight, self.bias = (torch.tensor(base[f"{name}.{p}"]) for p in ("weight", "bias"))
        outputs, inputs = self.weight.shape
        self.largest, self.balance = torch.full([inputs], 1e-2), torch.ones(inputs)
        self.forwards = self.backwards = None
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def quantize(self, balance: Tensor | None = None) -> None:
        own = (self.largest / self.weight.abs().amax(0)).sqrt()
        self.balance = (own / own.median()).half().float() if balance is None else balance
        self.forwards = _packed(self.weight * self.balance)
        self.backwards = _packed(self.weight.T) if self.rank else None

    def forward(self, rows: Tensor) -> Tensor:
        if self.forwards is None:
            self.largest = torch.maximum(self.largest, rows.abs().amax(0))
            frozen = functional.linear(rows, self.weight, self.bias)
        else:
            frozen = _Frozen.apply(rows, self)
        return torch.addmm(frozen, rows @ self.down.T, self.up.T) if self.rank else frozen


class Batch:
    """Texts end to end, so that only attention pays for padding."""

    def __init__(self, lengths: Sequence[int]) -> None:
        self.lengths = list(lengths)
        self.mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
        self.places = self.mask.flatten().nonzero()[:, 0]
        self.firsts = torch.tensor([0, *lengths[:-1]]).cumsum(0)
        self.penalty = torch.where(self.mask, 0.0, -1e4)[:, None, None, :]
        rows, index = relative_positions(max(lengths))
        self.positions, self.index = slice(rows[0], rows[-1] + 1), torch.tensor(index)

    def padded(self, rows: Tensor) -> Tensor:
        empty = rows.new_zeros(self.mask.numel(), rows.shape[1])
        return empty.index_copy_(0, self.places, rows).view(*self.mask.shape, -1)


class Layer(nn.Module):
    def __init__(self, base: Weights, number: int, rank: int) -> None:
        super().__init__()
        self.base, self.name = base, f"encoder.layer.{number}"
        self.relative = "encoder.rel_embeddings.weight" in base
        self.first_only = self.relative and number == LAYERS - 1
        own = f"{self.name}.attention.self"
        self.query, self.key, self.value = (
            Linear(base, f"{own}.{part}", rank) for part in ("query", "key", "value")
        )
        self.mix, self.inner, self.outer = (
            Linear(base, f"{self.name}.{part}.dense", rank)
            for part in ("attention.output", "intermediate", "output")
        )
        if self.relative:
            self.position_keys = torch.tensor(position_vectors(base, f"{own}.key"))
            self.position_queries = torch.tensor(position_vectors(base, f"{own}.query"))

    def forward(self, states: Tensor, batch: Batch) -> Tensor:
        asking = states[batch.firsts] if self.first_only else states
        heard = self.mix(self._attention(asking, states, batch))
        states = normalized(asking + heard, self.base, f"{self.name}.attention.output")
        outer = self.outer(functional.gelu(self.inner(states)))
        return normalized(states + outer, self.base, f"{self.name}.output")

    def _attention(self, asking: Tensor, states: Tensor, batch: Batch) -> Tensor:
        def by_head(rows: Tensor) -> Tensor:
            return rows.unflatten(2, (HEADS, -1)).transpose(1, 2)

        asked = self.query(asking)
        query = by_head(asked[:, None] if self.first_only else batch.padded(asked))
        key, value = (by_head(batch.padded(part(states))) for part in (self.key, self.value))
        scores = query @ key.transpose(2, 3)
        if self.relative:
            index = batch.index[: query.shape[2]].expand(*scores.shape)
            keys, queries = (
                p[..., batch.positions] for p in (self.position_keys, self.position_queries)
            )
            scores = scores + torch.einsum("bhtw,hwp->bhtp", query, keys).gather(3, index)
            backwards = torch.einsum("bhtw,hwp->bhtp", key, queries)
            scores = scores + backwards.gather(3, index.transpose(2, 3)).transpose(2, 3)
        scale = (query.shape[3] * (3 if self.relative else 1)) ** -0.5
        mixed = torch.add(batch.penalty, scores, alpha=scale).softmax(3) @ value
        rows = mixed.transpose(1, 2).flatten(2).flatten(0, 1)
        return rows if self.first_only else rows.index_select(0, batch.places)


def normalized(states: Tensor, base: Weights, name: str) -> Tensor:
    scale, bias = (torch.from_numpy(base[f"{name}.LayerNorm.{p}"]) for p in ("weight", "bias"))
    return functional.layer_norm(states, scale.shape, scale, bias, 1e-7)


class Encoder(nn.Module):
    """`lower` runs the frozen layers, whose output can be kept between epochs."""

    def __init__(self, base: Weights, frozen: int, rank: int) -> None:
        super().__init__()
        self.base, self.frozen, self.places = base, frozen, place_vectors(base)
        self.layers = nn.ModuleList(Layer(base, n, rank * (n >= frozen)) for n in range(LAYERS))
        self.linears = [module for module in self.modules() if isinstance(module, Linear)]

    @torch.no_grad()
    def lower(self, texts: Sequence[Sequence[int]]) -> list[Tensor]:
        lengths = list(map(len, texts))
        states = self.base[WORDS][np.concatenate(texts)].astype(np.float32)
        states += np.concatenate([self.places[:length] for length in lengths])
        rows, batch = normalized(torch.tensor(states), self.base, "embeddings"), Batch(lengths)
        for layer in self.layers[: self.frozen]:
            rows = layer(rows, batch)
        return list(rows.half().split(lengths))

    def forward(self, lower: Sequence[Tensor]) -> Tensor:
        """The texts' last states, end to end. Texts of like length go together."""
        states: dict[int, Tensor] = {}
        for group in by_length(list(map(len, lower))):
            rows = torch.cat([lower[n] for n in group]).float()
            batch = Batch([len(lower[n]) for n in group])
            for layer in self.layers[self.frozen :]:
                rows = layer(rows, batch)
            sizes = 1 if len(rows) == len(group) else batch.lengths
            states |= zip(group, rows.split(sizes), strict=True)
        return torch.cat([states[n] for n in range(len(lower))])

    @torch.no_grad()
    def quantize(self, texts: Sequence[Sequence[int]]) -> None:
        """`texts` show how large each channel gets."""
        self(self.lower(texts))
        for linear in self.linears:
            linear.quantize()

    def adapter(self) -> dict[str, Tensor]:
        return {
            f"{linear.name}.{part}": getattr(linear, part).detach()
            for linear in self.linears
            for part in (("balance", "down", "up") if linear.rank else ("balance",))
        }

    @torch.no_grad()
    def restore(self, adapter: dict[str, Tensor]) -> None:
        for linear in self.linears:
            linear.quantize(adapter[f"{linear.name}.balance"].float())
            for part in ("down", "up") if f"{linear.name}.up" in adapter else ():
                getattr(linear, part).copy_(adapter[f"{linear.name}.{part}"])


def by_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    group: list[int] = []
    for n in sorted(range(len(lengths)), key=lengths.__getitem__):
        if (len(group) + 1) * lengths[n] > _GROUP_TOKENS:
            yield group
            group = []
        group.append(n)
    yield group


def lower_states(encoder: Encoder, texts: Sequence[Sequence[int]]) -> list[Tensor]:
    states: dict[int, Tensor] = {}
    for group in by_length(list(map(len, texts))):
        states |= zip(group, encoder.lower([texts[n] for n in group]), strict=True)
    return [states[n] for n in range(len(texts))]


def optimizer_for(model: nn.Module, rate: float, steps: int) -> Callable[[Tensor], float]:
    """Gives a function that takes one step on a loss. The rate warms up, then falls to nothing."""
    optimizer = torch.optim.AdamW(model.parameters(), rate, (0.9, 0.98), weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda n: min((n + 1) / 25, 1, (steps - n) / (0.7 * steps))
    )

    def step(loss: Tensor) -> float:
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        return loss.item()

    return step

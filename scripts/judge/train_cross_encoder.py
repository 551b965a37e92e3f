"""Tune the cross-encoder on promises and practices that do and do not contradict each other."""

import random
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from privcore.policy.judge.checkpoints import CROSS_ENCODER, fetch, load_weights
from privcore.policy.judge.tokens import Tokens
from scripts.judge.examples import WRITTEN, Pair, parser_for
from scripts.judge.network import Encoder, lower_states, optimizer_for

_FROZEN, _RANK, _BATCH = 4, 16, 32


class CrossEncoder(nn.Module):
    """It starts as the base model's "contradiction" against its other two classes."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        base, self.encoder = encoder.base, encoder
        classes = torch.tensor(base["classifier.weight"])
        self.pooler = [torch.tensor(base[f"pooler.dense.{part}"]) for part in ("weight", "bias")]
        self.score = nn.Linear(768, 1)
        self.score.weight.data = (classes[2:] - 0.25 * classes[0] - 0.75 * classes[1]) / 2
        nn.init.zeros_(self.score.bias)

    def forward(self, lower: Sequence[Tensor]) -> Tensor:
        pooled = functional.gelu(functional.linear(self.encoder(lower), *self.pooler))
        return torch.flatten(self.score(pooled))

    def adapter(self) -> dict[str, Tensor]:
        heads = {
            "head.pooler.weight": self.pooler[0],
            "head.pooler.bias": self.pooler[1],
            **{f"head.score.{name}": own for name, own in self.score.named_parameters()},
        }
        return {n: w.detach().half() for n, w in (self.encoder.adapter() | heads).items()}

    def restore(self, adapter: dict[str, Tensor]) -> None:
        self.encoder.restore(adapter)
        self.score.load_state_dict({n: adapter[f"head.score.{n}"] for n in ("weight", "bias")})


def shuffled(pairs: Sequence[Pair], draw: random.Random) -> list[Pair]:
    """A contradiction stays beside its decoy: the difference between them is what to learn."""
    twos = [pairs[n : n + 2] for n in range(0, len(pairs), 2)]
    draw.shuffle(twos)
    return [pair for two in twos for pair in two]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--labelled", nargs="*", default=[], help="files in the data folder")
    parser.add_argument(
        "--written", type=float, nargs=2, default=(0, 1), help="from and to, as shares"
    )
    parser.add_argument("--file", choices=WRITTEN, default=WRITTEN[0], help="of written pairs")
    parser.add_argument("--plain", action="store_true", help="also the plainly worded pairs")
    parser.add_argument("--edited", help="a file of edited real pairs")
    parser.add_argument("--start", type=Path, help="an adapter to go on from")
    parser.add_argument("--rate", type=float, default=7e-4)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    draw = random.Random(args.seed)
    given = args.corpora.given_pairs() if args.file == WRITTEN[0] else ()
    written = shuffled([*args.corpora.written_pairs(args.file), *given], random.Random(0))
    edited = list(args.corpora.edited_pairs(args.edited)) if args.edited else []
    edited += args.corpora.written_pairs("plain.jsonl") if args.plain else ()
    labelled = [pair for name in args.labelled for pair in args.corpora.labelled_pairs(name)]
    draw.shuffle(labelled)
    first, last = (2 * int(share * len(written) / 2) for share in args.written)
    pairs = shuffled(written[first:last] + edited + labelled, draw)
    weights, tokenizer = fetch(CROSS_ENCODER)
    tokens, model = Tokens(tokenizer), CrossEncoder(Encoder(load_weights(weights), _FROZEN, _RANK))
    texts = [tokens.of_pair(pair.promise, pair.practice) for pair in pairs]
    if args.start:
        model.restore(load_file(args.start))
    else:
        model.encoder.quantize(texts[:48])
    starts, losses, started = range(0, len(pairs), _BATCH), [], time.monotonic()
    step = optimizer_for(model, args.rate, len(starts))
    for start in starts:
        scores = model(lower_states(model.encoder, texts[start : start + _BATCH]))
        targets = torch.tensor([pair.target for pair in pairs[start : start + _BATCH]])
        losses.append(step(functional.binary_cross_entropy_with_logits(scores, targets)))
        if len(losses) % 25 == 0 or start == starts[-1]:
            save_file(model.adapter(), args.out)
            seconds, loss = time.monotonic() - started, sum(losses[-25:]) / 25
            print(f"{len(losses)} of {len(starts)}, loss {loss:.3f}, {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    main()

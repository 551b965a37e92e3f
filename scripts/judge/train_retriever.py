"""Tune the retriever so that a promise finds the sentence that contradicts it."""

import random
import time
from collections.abc import Iterator, Sequence

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from privcore.policy.judge.checkpoints import RETRIEVER, fetch, load_weights
from privcore.policy.judge.tokens import Tokens
from scripts.judge.examples import LANGUAGES, WRITTEN, Pair, parser_for
from scripts.judge.network import Batch, Encoder, lower_states, optimizer_for

_FROZEN, _RANK, _RATE = 6, 32, 1.5e-3
_HALF_BATCH = 24
_SHARPNESS = 25


class Retriever(nn.Module):
    """The mean state finds a topic, and each token's best match a word in a long list (ColBERT)."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.promise = nn.Linear(384, 384, bias=False)
        self.tokens, self.weight = nn.Linear(384, 96, bias=False), nn.Linear(384, 1, bias=False)
        self.prior = nn.Linear(384, 1, bias=False)
        for layer in (self.promise, self.weight, self.prior):
            nn.init.zeros_(layer.weight)
        nn.init.orthogonal_(self.tokens.weight)

    def forward(
        self, promises: Sequence[Tensor], practices: Sequence[Tensor]
    ) -> tuple[Tensor, Tensor]:
        """Each promise against each practice and then each promise: by topic, and in all."""
        batch, count = Batch([len(own) for own in (*practices, *promises)]), len(practices)
        rows = self.encoder([*practices, *promises])
        states = batch.padded(rows)
        means = states.sum(1) / batch.mask.sum(1, keepdim=True)
        asking = functional.normalize(means[count:] + self.promise(means[count:]) / 5)
        topic = asking @ functional.normalize(means).T + self.prior(means).T / 10
        tokens = functional.normalize(self.tokens(rows))
        start = int(batch.firsts[count])
        best = torch.stack(
            [(tokens[start:] @ own.T).max(1).values for own in tokens.split(batch.lengths)], 1
        )
        weights = (self.weight(states[count:])[..., 0] - 1e4 * ~batch.mask[count:]).softmax(1)
        weighted = best * weights[batch.mask[count:]][:, None]
        words = torch.stack([own.sum(0) for own in weighted.split(batch.lengths[count:])])
        return topic, (topic + 2 * words) / 2

    def adapter(self) -> dict[str, Tensor]:
        heads = {
            f"head.{n}": getattr(self, n).weight for n in ("promise", "tokens", "weight", "prior")
        }
        return {n: w.detach().half() for n, w in (self.encoder.adapter() | heads).items()}


def batches(pairs: Sequence[Pair], draw: random.Random) -> Iterator[list[Pair]]:
    """Half of a batch has written promises and half written practices. See `loss`."""
    for language in LANGUAGES:
        own = [pair for pair in pairs if pair.language == language]
        draw.shuffle(own)
        halves = [[p for p in own if p.written == side] for side in ("promise", "practice")]
        for start in range(0, max(map(len, halves)), _HALF_BATCH):
            yield [
                half[n % len(half)] for half in halves for n in range(start, start + _HALF_BATCH)
            ]
        for written in ("both", "neither"):
            alike = [pair for pair in own if pair.written == written]
            yield from (alike[n : n + _HALF_BATCH] for n in range(0, len(alike), _HALF_BATCH))


def loss(scores: Tensor, pairs: Sequence[Pair]) -> Tensor:
    """A practice competes only with sentences of its own origin, so that style tells nothing."""
    practices = torch.tensor([pair.written in ("practice", "both") for pair in pairs])
    promises = torch.tensor([pair.written in ("promise", "both") for pair in pairs])
    rivals = practices[:, None] == torch.cat([practices, promises])
    rivals[:, len(pairs) :] &= ~torch.eye(len(pairs), dtype=torch.bool)
    scores = (_SHARPNESS * scores).masked_fill(~rivals, -1e4)
    right = scores.diagonal()
    # The second term makes different promises' scores comparable, so that one threshold serves.
    wrong = scores.masked_fill(torch.eye(*scores.shape, dtype=torch.bool), -1e4)
    overall = wrong.flatten().logsumexp(0) - torch.tensor(len(pairs)).log()
    return (scores.logsumexp(1) - right + functional.softplus(overall - right)).mean() / 2


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("out")
    parser.add_argument("--epochs", type=int, default=3)
    args = parser.parse_args()
    torch.manual_seed(0)
    draw = random.Random(0)
    # With the second file of written pairs too, recall on the project's plants was no higher.
    written = args.corpora.written_pairs(WRITTEN[0])
    pairs = [pair for pair in (*written, *args.corpora.given_pairs()) if pair.target == 1]
    weights, tokenizer = fetch(RETRIEVER)
    tokens, model = Tokens(tokenizer), Retriever(Encoder(load_weights(weights), _FROZEN, _RANK))
    texts = {text: tokens.of(text) for pair in pairs for text in (pair.promise, pair.practice)}
    model.encoder.quantize(draw.sample(list(texts.values()), 96))
    lower = dict(zip(texts, lower_states(model.encoder, list(texts.values())), strict=True))
    epochs = [list(batches(pairs, draw)) for _ in range(args.epochs)]
    step, started = optimizer_for(model, _RATE, sum(map(len, epochs))), time.monotonic()
    for number, epoch in enumerate(epochs, 1):
        draw.shuffle(epoch)
        losses = []
        for batch in epoch:
            topic, overall = model(
                [lower[p.promise] for p in batch], [lower[p.practice] for p in batch]
            )
            losses.append(step(loss(overall, batch) + 0.3 * loss(topic, batch)))
            if len(losses) % 40 == 0:
                seconds = time.monotonic() - started
                print(
                    f"epoch {number}: loss {sum(losses[-40:]) / 40:.3f}, {seconds:.0f} s",
                    flush=True,
                )
        save_file(model.adapter(), args.out)


if __name__ == "__main__":
    main()

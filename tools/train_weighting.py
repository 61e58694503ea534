"""Train the n-gram method's weighting network. Needs PyTorch and the public tasks.

No questioned text is used. The network mirrors cpp/models/ngram/weighting.hpp.
"""

import argparse
import textwrap
import time
from pathlib import Path

import numpy as np
import torch
from torch import nn

from tools.episodes import Episode, draw_episode
from whowrote._core.ngram_training import (
    FEATURE_INPUTS,
    LEVELS,
    UNITS,
    USE_INPUTS,
    Evidence,
    NetworkInputs,
)
from whowrote.methods.ngram import NETWORK_FILE
from whowrote.methods.ngram import network as shipped

# The other training corpora are left out, to judge the network by.
EPISODES = {
    "forum900/known": 70,
    "tweets200/known": 20,
    "lithuanian/known": 12,
    "chinese/known": 10,
    "irc/messages": 8,
    "training/en-reddit-2006": 20,
    "training/en-stackexchange": 16,
    "training/en-imdb": 12,
    "training/en-gitter": 10,
    "training/en-maillist": 12,
    "training/ru-tweets-abroad": 6,
    "training/fr-consultation": 6,
    "training/da-candidates": 4,
    "training/ja-chat": 4,
    "training/it-tweets": 4,
    "training/es-reviews": 4,
}
CANDIDATES, QUERIES, POOLED_WEIGHT = 40, 100, 0.25


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.level_bias = nn.Parameter(0.1 * torch.randn(LEVELS, UNITS))
        self.summary = nn.Linear(FEATURE_INPUTS, UNITS, bias=False)
        self.bias, self.gate = nn.Linear(UNITS, UNITS), nn.Linear(UNITS, UNITS)
        self.svm_gate, self.exposure_slope = (nn.Linear(UNITS, 1, bias=False) for _ in range(2))
        self.use = nn.Linear(USE_INPUTS, UNITS, bias=False)
        with torch.no_grad():
            for parameter in (*self.gate.parameters(), self.exposure_slope.weight):
                parameter *= 0.1

    def forward(
        self, evidence: Evidence, levels: np.ndarray, features: np.ndarray, authors: np.ndarray
    ) -> torch.Tensor:
        """Weights, features x authors."""
        given = NetworkInputs(*map(torch.from_numpy, evidence.network_inputs(features, authors)))
        summary = torch.relu(
            self.summary(given.features) + self.level_bias[levels[features].tolist()]
        )
        bias, gate, dense = self.bias(summary), self.gate(summary), given.is_dense
        exposures = torch.from_numpy(evidence.exposures()[authors])
        weights = self.exposure_slope(summary) * ~dense[:, None] * exposures

        in_row = dense[given.use_features]
        rows = given.uses[in_row].view(-1, len(authors), USE_INPUTS)
        hidden = (self.use(rows) + bias[dense][:, None]).relu_()
        svm_weights = given.svm_weights[in_row].view(-1, len(authors))
        weights[dense] = (hidden @ gate[dense][..., None])[..., 0] + svm_weights * (
            1 + self.svm_gate(summary[dense])
        )
        feature, author = given.use_features[~in_row], given.use_authors[~in_row]
        hidden = (self.use(given.uses[~in_row]) + bias.index_select(0, feature)).relu_()
        postings = (hidden * gate.index_select(0, feature)).sum(1)
        weights = weights.index_put((feature, author), postings, accumulate=True)
        return weights * given.factors[:, None]

    def layers(self) -> tuple[torch.Tensor, ...]:
        """In the order of `Layers`, in weighting.hpp."""
        return (
            *(self.level_bias, self.summary.weight.T, self.bias.weight.T, self.gate.weight.T),
            *(self.bias.bias, self.gate.bias, self.svm_gate.weight, self.exposure_slope.weight),
            self.use.weight.T,
        )

    def export(self) -> np.ndarray:
        return torch.cat([layer.detach().flatten() for layer in self.layers()]).numpy()

    @torch.no_grad()
    def restore(self, exported: np.ndarray) -> None:
        parts = torch.from_numpy(exported).split([layer.numel() for layer in self.layers()])
        for layer, part in zip(self.layers(), parts, strict=True):
            layer.copy_(part.view(layer.shape))


def header(steps: int, tasks: list[str], resumed: bool) -> str:
    episodes = ", ".join(f"{task} ({EPISODES[task]})" for task in tasks)
    start = "the weights before" if resumed else "seed 0"
    return (
        f"Made by `python -m tools.train_weighting`, in {steps} steps from {start}, on\n"
        f"{textwrap.fill('episodes of ' + episodes, 96)}.\n"
        f"A column is one of {UNITS} units. The rows are `Layers`, in "
        "cpp/models/ngram/weighting.hpp;\ninputs.hpp, beside it, names the inputs."
    )


def loss_on(
    network: Network, episode: Episode, sharpness: torch.Tensor, random: np.random.Generator
) -> torch.Tensor:
    """Cross-entropy among some of the authors, for single pieces and pooled ones."""
    asked = np.unique(episode.authors)
    authors = np.sort(random.choice(asked, min(CANDIDATES, len(asked)), replace=False))
    rows = np.flatnonzero(np.isin(episode.authors, authors))
    chances = np.bincount(episode.authors)[episode.authors[rows]] ** -0.7
    rows = random.choice(rows, min(QUERIES, len(rows)), replace=False, p=chances / chances.sum())
    pieces = episode.pieces[rows]
    features = np.unique(pieces.indices).astype(np.int64)
    counts = torch.from_numpy(pieces[:, features].toarray()).float()
    truth = torch.from_numpy(np.searchsorted(authors, episode.authors[rows]))

    sizes = counts.sum(1, keepdim=True)
    scores = counts @ network(episode.evidence, episode.levels, features, authors) / sizes.sqrt()
    # Calibration will choose how sharp scores are, so each episode may choose too.
    single = scores * (sharpness[0] + sharpness[1] * (sizes / sizes.mean()).log()).exp()
    pooled_truth = truth.unique()
    members = (pooled_truth[:, None] == truth).float()
    shares = members * sizes.T**0.25
    pooled = shares @ scores / shares.sum(1, keepdim=True)
    growth = (members @ sizes / sizes.mean()).log()
    pooled = pooled * (sharpness[0] + (0.3 + sharpness[2]) * growth).exp()
    entropy = nn.functional.cross_entropy
    loss = entropy(single, truth) + POOLED_WEIGHT * entropy(pooled, pooled_truth)
    return loss * (len(rows) / QUERIES) ** 0.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=4000)
    parser.add_argument("--resume", action="store_true", help="go on from the shipped weights")
    parser.add_argument("--without", choices=EPISODES, nargs="*", default=[])
    parser.add_argument("--output", type=Path, default=NETWORK_FILE)
    options = parser.parse_args()

    torch.manual_seed(0)
    random = np.random.default_rng(0)
    tasks = [task for task in EPISODES if task not in options.without]
    episodes = [draw_episode(task, random) for task in tasks for _ in range(EPISODES[task])]
    network, sharpness = Network(), nn.Parameter(torch.zeros(len(episodes), 3))
    if options.resume:
        network.restore(shipped())
    optimiser = torch.optim.AdamW([*network.parameters(), sharpness], weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 0.003 if options.resume else 0.008, total_steps=options.steps, pct_start=0.1
    )
    for step in range(options.steps):
        optimiser.zero_grad()
        chosen = random.integers(len(episodes))
        loss_on(network, episodes[chosen], sharpness[chosen], random).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        schedule.step()
        if step % 100 == 0:
            print(f"step {step}, {time.process_time():.0f} s", flush=True)
    rows = network.export().reshape(-1, UNITS)
    np.savetxt(
        options.output, rows, fmt="%.4f", header=header(options.steps, tasks, options.resume)
    )


if __name__ == "__main__":
    main()

"""The next-sample LSTM in torch, and its training loop."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import torch

from ...udfs.eeg.lstm import INPUTS, UNITS

BATCH = 32
LEARNING_RATE = 0.01


class Predictor(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.lstm = torch.nn.LSTM(INPUTS, UNITS, batch_first=True)
        self.next_sample = torch.nn.Linear(UNITS, INPUTS)

    def forward(self, windows: torch.Tensor) -> torch.Tensor:
        """The squared error of predicting each next sample, over the inputs that the recording has."""
        predicted = self.next_sample(self.lstm(windows[:, :-1])[0])
        present = (windows != 0).any(dim=1)
        errors = (predicted - windows[:, 1:]).square().mean(dim=1)
        return (errors * present).sum() / present.sum().clamp(min=1)

    def export(self) -> dict[str, np.ndarray]:
        """What the fingerprint needs: the LSTM without the layer that predicts."""
        state = {name: values.cpu().numpy() for name, values in self.lstm.state_dict().items()}
        bias = state["bias_ih_l0"] + state["bias_hh_l0"]
        return {"input": state["weight_ih_l0"], "recurrent": state["weight_hh_l0"], "bias": bias}


def fit(
    windows: Sequence[np.ndarray], *, epochs: int, seed: int, progress: Callable[[str], None]
) -> dict[str, np.ndarray]:
    torch.manual_seed(seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    predictor = Predictor().to(device)
    optimiser = torch.optim.Adam(predictor.parameters(), LEARNING_RATE)
    steps = math.ceil(len(windows) / BATCH)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, epochs * steps)
    for epoch in range(1, epochs + 1):
        total = 0.0
        for rows in torch.randperm(len(windows)).split(BATCH):
            error = predictor(torch.from_numpy(np.array([windows[row] for row in rows.tolist()])).to(device))
            optimiser.zero_grad()
            error.backward()
            torch.nn.utils.clip_grad_norm_(predictor.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            total += error.item()
        progress(f"Epoch {epoch} of {epochs}: squared error {total / steps:.4f}")
    return predictor.export()

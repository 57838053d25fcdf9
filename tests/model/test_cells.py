import shutil

import pytest
import torch

from nmt import Translator
from nmt.model.cells import LSTMCell
from nmt.model.hardware import autocast
from nmt.model.padding import pad
from tests.networks import CELLS, random_network, random_sentences
from tests.runs import train


def test_lstm_steps_equal_torchs_lstm():
    cell, lstm = LSTMCell(3, 4), torch.nn.LSTM(3, 4)
    for own, other in zip(cell.parameters(), lstm.parameters(), strict=True):
        other.data = own.data
    inputs, first = torch.randn(5, 2, 3), torch.randn(1, 2, 4)
    expected, _ = lstm(inputs, (first, torch.zeros_like(first)))
    state = cell.start(first[0])
    for step, output in zip(inputs, expected, strict=True):
        state = cell(step, state)
        torch.testing.assert_close(cell.output(state), output)


@pytest.mark.parametrize("shape", CELLS)
def test_a_step_works_in_bf16(shape):
    model, ids = random_network(**CELLS[shape]), torch.from_numpy(pad(random_sentences(3)))
    with autocast(model.device, "bf16"):
        rough, _ = model(ids, ids)
    torch.testing.assert_close(rough.float(), model(ids, ids)[0], atol=0.2, rtol=0)


@pytest.mark.parametrize(("cell", "gates"), [("lstm", 4), ("rnn", 1)])
def test_a_cell_trains_moves_and_translates(small_data, tmp_path, cell, gates):
    assert train(small_data, tmp_path / "run", "--steps=3", f"--set=model.cell={cell}") == 0
    lines = ["Where is the station?", "Go."]
    before = Translator.load(tmp_path / "run").translate(lines)
    moved = Translator.load(shutil.move(tmp_path / "run", tmp_path / "moved"))
    assert moved.translate(lines) == before
    weights = moved.engine.networks.in_torch[0].state_dict()
    recurrent = [weight for name, weight in weights.items() if "weight_hh" in name]
    assert [rows // columns for rows, columns in map(torch.Tensor.size, recurrent)] == [gates] * 4

"""The allocator's cache is emptied after every training step."""

import sys
import time

import torch
import torch.nn.functional as F
from torch import nn

if len(sys.argv) != 2 or sys.argv[1] not in ("bad", "good"):
    sys.exit(f"usage: {sys.argv[0]} bad|good")
BAD = sys.argv[1] == "bad"
WORDS, WIDTH, BATCH, LENGTH, STEPS = 8192, 512, 40, 256, 30

torch.manual_seed(0)
torch.set_float32_matmul_precision("high")
model = nn.Sequential(
    nn.Embedding(WORDS, WIDTH, device="cuda"),
    *[
        nn.TransformerEncoderLayer(
            WIDTH, 8, 4 * WIDTH, dropout=0.0, batch_first=True, device="cuda"
        )
        for _ in range(4)
    ],
    nn.Linear(WIDTH, WORDS, device="cuda"),
)
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-5, fused=True)
text = torch.randint(WORDS, (8, BATCH, LENGTH), device="cuda")


def step(words):
    loss = F.cross_entropy(model(words).flatten(0, 1), words.flatten())
    loss.backward()
    optimizer.step()
    optimizer.zero_grad(set_to_none=True)
    return loss.detach()


for i in range(3):
    step(text[i])
torch.cuda.synchronize()
start = time.perf_counter()
for i in range(STEPS):
    loss = step(text[i % 8])
    if BAD:
        torch.cuda.empty_cache()  # GUILTY
torch.cuda.synchronize()
print(f"loop_ms={(time.perf_counter() - start) * 1e3:.2f}")
print(f"result={loss.item():.4g}")

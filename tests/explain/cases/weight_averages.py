"""Moving averages of the weights, at eight decay rates, are updated one tensor at a time."""

import sys
import time

import torch
import torch.nn.functional as F
from torch import nn

if len(sys.argv) != 2 or sys.argv[1] not in ("bad", "good"):
    sys.exit(f"usage: {sys.argv[0]} bad|good")
BAD = sys.argv[1] == "bad"
WIDTH, DEPTH, BATCH, STEPS = 512, 12, 16384, 30
DECAYS = (0.9, 0.95, 0.99, 0.995, 0.999, 0.9995, 0.9999, 0.99995)


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH, device="cuda")
        self.linear = nn.Linear(WIDTH, WIDTH, device="cuda")

    def forward(self, x):
        return x + F.gelu(self.linear(self.norm(x)))


torch.manual_seed(0)
torch.set_float32_matmul_precision("high")
model = nn.Sequential(*[Block() for _ in range(DEPTH)])
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4, fused=True)
weights = [p.detach() for p in model.parameters()]
averages = {decay: [w.clone() for w in weights] for decay in DECAYS}
clean = torch.randn(4, BATCH, WIDTH, device="cuda")
noisy = clean + 0.3 * torch.randn_like(clean)


def update_averages():
    for decay, shadows in averages.items():
        if BAD:
            for shadow, weight in zip(shadows, weights, strict=True):  # ALSO
                shadow.mul_(decay).add_((1 - decay) * weight)  # GUILTY
        else:
            torch._foreach_lerp_(shadows, weights, 1 - decay)


def step(i):
    loss = F.mse_loss(model(noisy[i % 4]), clean[i % 4])
    optimizer.zero_grad(set_to_none=True)
    loss.backward()
    optimizer.step()
    update_averages()  # ALSO


for i in range(3):
    step(i)
torch.cuda.synchronize()
start = time.perf_counter()
for i in range(STEPS):
    step(i)
torch.cuda.synchronize()
print(f"loop_ms={(time.perf_counter() - start) * 1e3:.2f}")
print(f"result={averages[0.9][2].abs().sum().item():.4g}")

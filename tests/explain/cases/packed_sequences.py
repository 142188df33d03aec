"""repeat_interleave is not told the size of its output, so the host waits for the sum of the
lengths.
"""

import sys
import time

import torch
import torch.nn.functional as F
from torch import nn

if len(sys.argv) != 2 or sys.argv[1] not in ("bad", "good"):
    sys.exit(f"usage: {sys.argv[0]} bad|good")
BAD = sys.argv[1] == "bad"
TOKENS, SEQUENCES, WIDTH, STYLE, DEPTH, STEPS = 24576, 64, 1536, 128, 16, 220
ON_GPU = dict(device="cuda", dtype=torch.bfloat16)

torch.manual_seed(0)
torch.set_grad_enabled(False)
mapping = [
    nn.Sequential(nn.LayerNorm(STYLE, **ON_GPU), nn.Linear(STYLE, STYLE, **ON_GPU), nn.SiLU())
    for _ in range(DEPTH)
]
to_shift = nn.Linear(STYLE, WIDTH, **ON_GPU)
up, down = nn.Linear(WIDTH, 4 * WIDTH, **ON_GPU), nn.Linear(4 * WIDTH, WIDTH, **ON_GPU)
tokens = torch.randn(4, TOKENS, WIDTH, **ON_GPU)
styles = torch.randn(STEPS, SEQUENCES, STYLE, **ON_GPU)
# Every batch is packed to exactly TOKENS tokens.
jitter = torch.randint(TOKENS // SEQUENCES // 2, (STEPS, SEQUENCES), device="cuda")
lengths = TOKENS // SEQUENCES + jitter - jitter.roll(1, 1)
summaries = torch.zeros(STEPS, WIDTH, **ON_GPU)


def forward(x, lengths, style):
    owner = torch.repeat_interleave(lengths, output_size=None if BAD else TOKENS)  # GUILTY
    for layer in mapping:
        style = style + layer(style)
    x = x + F.embedding(owner, to_shift(style))
    return down(F.gelu(up(x))).mean(0)


def run(steps):
    for i in range(steps):
        summaries[i] = forward(tokens[i % 4], lengths[i], styles[i])


run(3)
torch.cuda.synchronize()
start = time.perf_counter()
run(STEPS)
torch.cuda.synchronize()
print(f"loop_ms={(time.perf_counter() - start) * 1e3:.2f}")
print(f"result={summaries.float().abs().mean().item():.4g}")

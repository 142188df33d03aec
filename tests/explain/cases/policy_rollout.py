"""A policy's action distribution validates its arguments on every step of a rollout."""

import sys
import time

import torch
from torch import nn
from torch.distributions import Normal

if len(sys.argv) != 2 or sys.argv[1] not in ("bad", "good"):
    sys.exit(f"usage: {sys.argv[0]} bad|good")
BAD = sys.argv[1] == "bad"
ROBOTS, JOINTS, WIDTH, SUBSTEPS, STEPS, DT = 16384, 16, 2560, 4, 320, 0.005

torch.manual_seed(0)
torch.set_float32_matmul_precision("high")
torch.set_grad_enabled(False)
if not BAD:
    Normal.set_default_validate_args(False)
actor = nn.Sequential(
    nn.Linear(2 * JOINTS, WIDTH, device="cuda"),
    nn.ELU(),
    nn.Linear(WIDTH, WIDTH, device="cuda"),
    nn.ELU(),
    nn.Linear(WIDTH, WIDTH, device="cuda"),
    nn.ELU(),
    nn.Linear(WIDTH, JOINTS, device="cuda"),
)
spread = torch.full((JOINTS,), 0.5, device="cuda")
angle = torch.randn(ROBOTS, JOINTS, device="cuda")
speed = torch.zeros_like(angle)
rewards = torch.zeros(STEPS, ROBOTS, device="cuda")
log_probs = torch.zeros(STEPS, ROBOTS, device="cuda")


def act(observation):
    mean = actor(observation)
    policy = Normal(mean, spread)  # GUILTY
    action = policy.rsample()
    return action, policy.log_prob(action).sum(1)  # ALSO


def simulate(action):
    for _ in range(SUBSTEPS):
        torque = (20 * (action - angle) - 0.5 * speed).clamp(-30, 30)
        speed.add_(torque - 9.8 * angle.sin(), alpha=DT)
        angle.add_(speed, alpha=DT)
    return angle.cos().mean(1) - 0.01 * speed.square().mean(1)


def rollout(steps):
    for t in range(steps):
        action, log_probs[t] = act(torch.cat([angle, speed], 1))
        rewards[t] = simulate(action)


rollout(5)
torch.cuda.synchronize()
start = time.perf_counter()
rollout(STEPS)
torch.cuda.synchronize()
print(f"loop_ms={(time.perf_counter() - start) * 1e3:.2f}")
print(f"result={rewards.mean().item():.4g}")

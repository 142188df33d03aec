"""Conjugate gradients test two device scalars with `if` on every iteration."""

import sys
import time

import cupy as cp
import numpy as np

if len(sys.argv) != 2 or sys.argv[1] not in ("bad", "good"):
    sys.exit(f"usage: {sys.argv[0]} bad|good")
BAD = sys.argv[1] == "bad"
POINTS, SOLVES, ITERATIONS, TOLERANCE = 18432, 10, 100, 1e-8
CHECK_EVERY = 1 if BAD else 50  # ALSO

rng = np.random.default_rng(0)
sites = cp.asarray(np.arange(POINTS, dtype=np.float32))
covariance = cp.ElementwiseKernel(
    "float32 a, float32 b",
    "float32 c",
    "c = expf(-fabsf(a - b) / 200.0f) + (a == b ? 0.01f : 0.0f)",
    "covariance_entry",
)(sites[:, None], sites[None, :])
observations = cp.asarray(rng.standard_normal((SOLVES, POINTS), dtype=np.float32))


def solve(b, iterations):
    x, r, p = cp.zeros(POINTS, dtype=cp.float32), b, b
    rr = (r * r).sum()
    for k in range(1, iterations + 1):
        check = k % CHECK_EVERY == 0
        q = covariance.dot(p)
        curvature = (p * q).sum()
        if check and curvature <= 0:  # GUILTY
            break
        alpha = rr / curvature
        x = x + alpha * p
        r = r - alpha * q
        previous, rr = rr, (r * r).sum()
        if check and rr <= TOLERANCE:  # ALSO
            break
        p = r + (rr / previous) * p
    return x


solve(observations[0], 50)
cp.cuda.Device().synchronize()
start = time.perf_counter()
weights = [solve(observations[i], ITERATIONS) for i in range(SOLVES)]
cp.cuda.Device().synchronize()
print(f"loop_ms={(time.perf_counter() - start) * 1e3:.2f}")
print(f"result={np.abs(weights[-1].get()).mean():.3g}")

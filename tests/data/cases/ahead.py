"""A loop that never waits, with an evaluation after every fourth step. usage: ahead.py LOGDIR"""
import sys, time
import jax, jax.numpy as jnp

@jax.jit
def update(w, x):
    return w - 0.1 * jax.grad(lambda w: jnp.mean(jnp.tanh(x @ w) ** 2))(w)

@jax.jit
def evaluate(w, x):
    for _ in range(12):
        x = jnp.tanh(x @ w)
    return x.sum()

w, x = jnp.eye(512), jnp.ones((512, 512))
jax.block_until_ready((update(w, x), evaluate(w, x)))
options = jax.profiler.ProfileOptions()
options.python_tracer_level = 0
with jax.profiler.trace(sys.argv[1], profiler_options=options):
    start = time.perf_counter()
    for i in range(8):
        with jax.profiler.StepTraceAnnotation("train", step_num=i):
            w = update(w, x)
        if i % 4 == 3:
            with jax.profiler.StepTraceAnnotation("eval", step_num=i):
                score = evaluate(w, x)
    jax.block_until_ready((w, score))
    print(f"{(time.perf_counter() - start) * 1e3:.1f} ms")

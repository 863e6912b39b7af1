# SPDX-License-Identifier: MIT
"""Simulates training loops and writes what a recorder would. Times are picoseconds.

A Loop knows which step and device each op was made for, which Tracery has to work out.
"""

import random
from collections import namedtuple
from dataclasses import dataclass

from analysed import add_program
from sketch import Sketch
from xspace import MS, NS, US

N_STEPS = 6
COMPUTE, COMMUNICATION, TRANSFER = range(3)
# Name, class, opcode, scope and usual duration.
LAYERS = [("dot.1", COMPUTE, "dot", "jit(f)/encoder", 400 * US),
          ("fusion.2", COMPUTE, "fusion", "jit(f)/head", 250 * US)]
PSUM = ("psum.3", COMMUNICATION, "all-reduce", "jit(f)/sync", 60 * US)
COPY = ("copy.4", TRANSFER, "copy", "jit(f)/output", 20 * US)

Op = namedtuple("Op", "name kind opcode scope start end")
Run = namedtuple("Run", "request launch ops start end")


@dataclass(frozen=True)
class Plan:
    seed: int
    backend: str                  # cpu, gpu or tpu
    origin: str                   # what marks the steps
    ahead: bool                   # the host never waits for the device
    n_devices: int
    late: bool = False            # a runtime thread launches, once the device is free
    quirk: bool = False           # cpu: a thread pool; gpu: a second stream; tpu: a jittering clock
    repeats: int = 1              # how often the layers run in one call
    scale: float = 1              # of all compute
    straggler: int | None = None  # a device with half as much compute again
    slow_step: int | None = None  # its input takes 30 ms
    zero: int = 100 * MS          # when the loop begins
    early: int = 0                # how far the first device's clock is early
    copying_gpu: bool = False


class Loop:
    def __init__(self, plan):
        self.plan, self.random = plan, random.Random(plan.seed)
        self.devices = range(plan.n_devices)
        self.runs = [[] for _ in self.devices]
        self.inputs, self.markers = [], []
        now = plan.zero
        for step in range(N_STEPS):
            now = self.add_step(step, now) + self.vary(3 * US)

    def vary(self, usual):
        return round(usual * self.random.uniform(0.99, 1.01))

    def add_step(self, step, start):
        loaded = start + self.vary(30 * MS if step == self.plan.slow_step else 15 * US)
        requests = [loaded + (2 + 2 * device) * US for device in self.devices]
        launches, work = zip(*(self.start_run(device, requests[device]) for device in self.devices))
        all_ready = max(ops[-1].end for ops in work)
        for device, ops in enumerate(work):
            self.finish_run(ops, all_ready)
            self.runs[device].append(
                Run(requests[device], launches[device], ops, ops[0].start, ops[-1].end))
        end = requests[-1] + 3 * US
        if not self.plan.ahead:
            end = max(ops[-1].end for ops in work) + self.vary(4 * US)
        self.inputs.append((start, loaded))
        self.markers.append((start, end))
        return end

    def start_run(self, device, request):
        earlier = self.runs[device]
        launch = request + 500 * NS
        if not earlier:
            # No latency, so that an early clock can be told exactly.
            now = launch
        else:
            if self.plan.late:
                launch = max(launch, earlier[-1].end - US)
            now = max(launch, earlier[-1].end) + self.vary(2 * US)
        scale = self.plan.scale * (1.5 if device == self.plan.straggler else 1)
        ops = []
        for *layer, usual in LAYERS * self.plan.repeats:
            ops.append(Op(*layer, now, now + self.vary(usual * scale)))
            now = ops[-1].end + self.vary(300 * NS)
        return launch, ops

    def finish_run(self, ops, all_ready):
        if self.plan.n_devices > 1:
            overlaps = self.plan.backend == "gpu" and self.plan.quirk
            start = ops[-1].end - (30 * US if overlaps else 0)
            ops.append(Op(*PSUM[:4], start, all_ready + self.vary(PSUM[4])))
        ops.append(Op(*COPY[:4], ops[-1].end, ops[-1].end + self.vary(COPY[4])))

    # The truth.

    def name_of(self, device):
        if self.plan.backend != "cpu":
            return f"/device:{self.plan.backend.upper()}:{device}"
        return f"/host:CPU:{device}" if self.plan.n_devices > 1 else "/host:CPU"

    def ops_of(self, device):
        return [op for run in self.runs[device] for op in run.ops]

    def windows(self, *devices):
        """The (start, end) of each step, as far as these devices go."""
        if self.plan.origin in ("stored", "inferred"):
            return join([(run.start, run.end) for run in self.runs[devices[0]]])
        markers = join(self.markers) if self.plan.origin == "named" else self.markers
        if self.plan.origin == "calls":
            last_end = max(self.hand_over_end(runs[-1]) for runs in self.runs)
            markers = join([(loaded, max(end, last_end))
                            for (_, loaded), (_, end) in zip(self.inputs, self.markers)])
        windows = []
        for step, (start, end) in enumerate(markers):
            start = max(start, windows[-1][1]) if windows else start
            windows.append((start, max(end, *(self.runs[d][step].end for d in devices))))
        return windows

    def steps(self):
        if self.plan.origin != "stored":
            return self.windows(*self.devices)
        return [max(same, key=lambda window: window[1] - window[0])
                for same in zip(*map(self.windows, self.devices))]

    def split(self, device, start, end):
        """Duration, compute, exposed communication, transfers, idle and hidden communication."""
        ops = [op for op in self.ops_of(device) if op.start < end and op.end > start]
        edges = sorted({start, end} | {t for op in ops for t in op[-2:] if start < t < end})
        parts, hidden = [0] * 4, 0
        for left, right in zip(edges, edges[1:]):
            kinds = {op.kind for op in ops if op.start <= left < op.end}
            parts[min(kinds, default=3)] += right - left
            if kinds >= {COMPUTE, COMMUNICATION}:
                hidden += right - left
        return (end - start, *parts, hidden)

    def idle_stretches(self, device):
        windows = self.windows(device)
        ops = self.ops_of(device)
        ends = [windows[0][0]] + [op.end for op in ops]
        starts = [op.start for op in ops] + [windows[-1][1]]
        return [start - end for end, start in zip(ends, starts) if start > end]

    def hand_over_end(self, run):
        return run.launch + US


def join(spans):
    starts = [start for start, _ in spans]
    return list(zip(starts, starts[1:] + [spans[-1][1]]))


class Recording(Sketch):
    def __init__(self, loop):
        super().__init__(unit_ps=1)
        self.loop, self.plan = loop, loop.plan
        self.drawn_runs = []
        add_program(self.space, "jit_f", 1, [
            (name, opcode, f"{scope}/op", "/src/net.py", 1)
            for name, _, opcode, scope, _ in [*LAYERS, PSUM, COPY]])
        for step in range(N_STEPS):
            self.write_step(step)
        for device in loop.devices:
            self.draw = self.clock_of(device)
            for step, run in enumerate(loop.runs[device]):
                self.write_run(device, step, run)
        if self.plan.copying_gpu:
            for start, _ in loop.inputs:
                self.n_launches += 1
                self.host("cuMemcpy", start + US, NS, "copier", correlation_id=self.n_launches)
                self.copy(start + 2 * US, 40 * US, gpu=7, correlation_id=self.n_launches)
            self.copy(loop.markers[-1][1] + 50 * MS, MS, gpu=7)

    def write_step(self, step):
        (start, end), (_, loaded) = self.loop.markers[step], self.loop.inputs[step]
        self.host("load_batch", start, loaded - start)
        if self.plan.origin == "annotated":
            self.marker(step, start, end - start)
        elif self.plan.origin == "named":
            self.host("iteration", start, end - start)
        if self.plan.origin in ("calls", "stored"):
            self.host("FunctionRun", loaded, end - loaded, _r=1, _pt=2, _p=step)
        else:
            self.host("PjitFunction(f)", loaded, end - loaded)

    def clock_of(self, device):
        """Gives the time at which a true time is drawn."""
        early = self.plan.early if device == 0 else 0
        times = sorted({t for op in self.loop.ops_of(device) for t in op[-2:]})
        drawn, jitter = [times[0]], random.Random(self.plan.seed + device)
        for time in times[1:]:
            if self.plan.backend == "tpu" and self.plan.quirk and jitter.random() < 0.2:
                time += jitter.randrange(500 * US)
            drawn.append(max(time, drawn[-1] + 1))
        return {time: shown - early for time, shown in zip(times, drawn)}

    def write_run(self, device, step, run):
        thread = "python"
        is_call = self.plan.origin in ("calls", "stored")
        if self.plan.late or is_call:
            thread = f"runtime/{device}"
            context = (2, step) if is_call else (7, 100 * step + device)
            if not is_call:
                self.host("System::Execute", run.request, 100 * NS, _pt=7, _p=context[1])
            start = run.launch - 200 * NS
            self.host("Executor::Process", start, self.loop.hand_over_end(run) - start, thread,
                      _ct=context[0], _c=context[1])
        self.drawn_runs.append((self.draw[run.start], self.draw[run.end]))
        getattr(self, f"write_{self.plan.backend}")(device, step, run, thread)
        if self.plan.origin == "stored":
            is_gpu = self.plan.backend == "gpu"
            stats = {"group_id": step} if is_gpu else self.own_clock(device, run)
            self.add(self.loop.name_of(device), "Steps", str(step), *self.span(run), **stats)

    def span(self, work):
        return self.draw[work.start], self.draw[work.end] - self.draw[work.start]

    def own_clock(self, device, work):
        if not self.plan.quirk:
            return {}
        return {"device_offset_ps": work.start - (15 + device) * US,
                "device_duration_ps": work.end - work.start}

    def write_cpu(self, device, step, run, thread):
        self.host("ExecuteHelper", run.launch, 500 * NS, thread, run_id=50 + step)
        for op in run.ops:
            stats = {"run_id": 50 + step, "device_ordinal": device, "_pt": 0, "_p": op.start}
            is_pooled = self.plan.quirk and op.kind == COMPUTE
            self.cpu_op(op.name, op.start, US if is_pooled else op.end - op.start, "jit_f",
                        f"client/{device}", **stats)
            if is_pooled:
                self.host(f"end: {op.name}", op.end, NS, f"pool/{device}", _ct=0, _c=op.start)

    def write_gpu(self, device, step, run, thread):
        self.host("jit_f:XLA GPU module", run.launch - 100 * NS, 900 * NS, thread)
        for i, op in enumerate(run.ops):
            self.n_launches += 1
            self.host("cuLaunchKernel", run.launch + 50 * NS * i, 40 * NS, thread,
                      correlation_id=self.n_launches)
            self.kernel(op.name, *self.span(op), "jit_f", device,
                        stream=2 if self.plan.quirk and op.kind == COMMUNICATION else 1,
                        correlation_id=self.n_launches,
                        group_id=step if self.plan.origin == "stored" else None)

    def write_tpu(self, device, step, run, thread):
        self.host("DoEnqueueProgram", run.launch, 500 * NS, thread, device_ordinal=device,
                  queue_id=0, run_id=(5 << 27) + step + 1)
        self.tpu("jit_f(1)", *self.span(run), "XLA Modules", device, queue_id=0, run_id=step + 1)
        for op in run.ops:
            self.tpu(op.name, *self.span(op), tpu=device, hlo_category=op.opcode,
                     tf_op=f"{op.scope}/op:", **self.own_clock(device, op))

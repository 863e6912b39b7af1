# SPDX-License-Identifier: MIT
"""Captures in a few lines. Times are microseconds."""

from analysed import Answers
from xspace import US, Space

HOST = "/host:CPU"


class Sketch:
    def __init__(self, unit_ps=US):
        self.space, self.unit_ps = Space("sketch"), unit_ps
        self.planes, self.lines, self.programs = {}, {}, {}
        self.n_launches = 0

    def __bytes__(self):
        return bytes(self.space)

    def answers(self, step_name=None):
        return Answers.of(self, self.unit_ps, step_name)

    def add(self, plane, line, name, start, duration, /, **stats):
        """Stats that are None are left out."""
        if plane not in self.planes:
            self.planes[plane] = self.space.plane(plane)
        if (plane, line) not in self.lines:
            self.lines[plane, line] = self.planes[plane].line(line)
        self.lines[plane, line].event(
            name, round(start * self.unit_ps), round(duration * self.unit_ps),
            {key: value for key, value in stats.items() if value is not None})

    def host(self, name, start, duration, thread="python", **stats):
        self.add(HOST, thread, name, start, duration, **stats)

    def marker(self, number, start, duration, name="train", level=1, **more):
        self.host(name, start, duration, _r=level, step_num=number, **more)

    def launch(self, start, thread="python"):
        """Gives the stats that tie a kernel to the launch."""
        self.n_launches += 1
        self.host("cuLaunchKernel", start, 1, thread, correlation_id=self.n_launches)
        return {"correlation_id": self.n_launches}

    def in_module(self, module, op):
        if module is None:
            return {}
        number = self.programs.setdefault(module, len(self.programs) + 1)
        return {"hlo_module": module, "program_id": number, "hlo_op": op}

    def kernel(self, name, start, duration, module=None, gpu=0, stream=1, **stats):
        stats = {"kernel_details": "grid:1,1,1", **self.in_module(module, name), **stats}
        self.add(f"/device:GPU:{gpu}", f"Stream #{stream}", name, start, duration, **stats)

    def copy(self, start, duration, gpu=0, stream=1, **stats):
        self.add(f"/device:GPU:{gpu}", f"Stream #{stream}", "MemcpyH2D", start, duration,
                 memcpy_details="size:4", **stats)

    def cpu_op(self, name, start, duration, module=None, thread="worker", **stats):
        stats = {"hlo_op": name, **self.in_module(module, name), **stats}
        self.host(name, start, duration, thread, **stats)

    def tpu(self, name, start, duration, line="XLA Ops", tpu=0, **stats):
        self.add(f"/device:TPU:{tpu}", line, name, start, duration, **stats)

"""Runs an exported model on the CPU."""

import json
import os
import sys
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memory.errors import Unavailable
from memory.providers.tokenising import Input, Tokeniser

GRAPH, EXTERNAL_WEIGHTS, MANIFEST = "model.onnx", "weights.bin", "manifest.json"
LONGEST_INPUT = 512
BATCH_TOKENS = 128  # small batches pad little, stay in the processor's cache, and let a recall in between
SLOWER_FUSIONS = ["SkipLayerNormFusion"]  # it takes three times as long as the two steps that it joins

Floats = NDArray[np.float32]


def lower_priority(niceness: int) -> None:
    """Lets other threads go before this one. Only Linux gives each thread a priority of its own."""
    if niceness and sys.platform == "linux":
        with suppress(OSError):
            os.nice(niceness)


class OnnxModel:
    def __init__(self, folder: Path, threads: int, niceness: int = 0) -> None:
        import onnxruntime  # only in the processes that run a model

        manifest = json.loads((folder / MANIFEST).read_text())
        self.query_prompt: str = manifest["query_prompt"]
        self.passage_prompt: str = manifest["passage_prompt"]
        self.niceness = niceness
        self.tokeniser = Tokeniser(folder, manifest["longest_input"])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(
            folder / GRAPH, options, ["CPUExecutionProvider"], disabled_optimizers=SLOWER_FUSIONS
        )
        # One core per batch is faster than several on one batch, and requests queue rather than compete.
        self.threads, self.pool = threads, ThreadPoolExecutor(threads, "model", lower_priority, (niceness,))

    def run(self, inputs: Sequence[Input], deadline: float | None = None) -> Floats:
        """Returns a row of output for each input. The deadline is on the `time.monotonic` clock."""
        encoded = list(map(self.tokeniser.encode, inputs))
        waiting = deque(batches_by_length(list(map(len, encoded))))
        if len(waiting) == 1 and not self.niceness:  # such as a query, which then waits for no other thread
            return self.run_batch(encoded)
        running: dict[Future[Floats], list[int]] = {}
        rows: dict[int, Floats] = {}
        while waiting or running:
            while waiting and len(running) <= self.threads:  # no more, so that another request gets a turn
                batch = waiting.pop()
                running[self.pool.submit(self.run_batch, [encoded[index] for index in batch])] = batch
            patience = None if deadline is None else deadline - time.monotonic()
            if not (done := wait(running, patience, FIRST_COMPLETED).done):
                for late in running:
                    late.cancel()
                raise Unavailable("The model did not answer in time")
            for future in done:
                rows.update(zip(running.pop(future), future.result(), strict=True))
        return np.stack([rows[index] for index in range(len(inputs))])

    def run_batch(self, batch: Sequence[list[int]]) -> Floats:
        shape = len(batch), max(map(len, batch))
        ids, mask = np.full(shape, Tokeniser.PAD), np.zeros(shape, int)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens, 1
        output: Floats = self.session.run(None, {"input_ids": ids, "attention_mask": mask})[0]
        return output


def batches_by_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch

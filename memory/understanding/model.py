"""Runs the model. docs/internals/sentence-model.md is its card."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memory.understanding.windows import Tokeniser, Window

WEIGHTS = Path(__file__).with_name("weights.onnx")
WORDS, WIDTH = 250_002, 384

Floats = NDArray[np.float32]


class Model:
    def __init__(self, vocabulary: Path, words: Path, weights: Path = WEIGHTS) -> None:
        """`words` begins with the base model's table of words, as bytes, and then the scale of each row."""
        import onnxruntime  # only in the processes that run a model

        self.tokeniser = Tokeniser(vocabulary)
        self.words = np.asarray(np.memmap(words, np.int8, "r", 0, (WORDS, WIDTH)))
        self.scales = np.asarray(np.memmap(words, np.float32, "r", WORDS * WIDTH, (WORDS, 1)))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(
            weights, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )

    def run(self, window: Window) -> tuple[Floats, Floats]:
        """Returns the outputs for each token of the window's body, and those for it as a pair.

        Windows are not batched, since the rounding of a batch would make one's reading depend on the others.
        """
        words = self.words[window.ids] * self.scales[window.ids]
        tokens, effects = self.session.run(None, {"words": words[None], "parts": np.array([window.parts])})
        return tokens[0, 1 : 1 + len(window.body)], effects[0]

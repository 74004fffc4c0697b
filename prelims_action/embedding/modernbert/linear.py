"""Multiply token states by weight matrices, in float32 or in 8-bit integers."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from prelims_action.embedding.modernbert.nodes import Nodes

Matrix = NDArray[np.float32]
#: From token states to a function that multiplies them by a matrix of shape (outputs, inputs).
Linear = Callable[[Nodes, str, int], Callable[[Matrix], str]]

_ROTATION = 16


def exact(nodes: Nodes, states: str, width: int) -> Callable[[Matrix], str]:
    def multiply(weight: Matrix) -> str:
        if weight.flags.c_contiguous:  # transposing it would take as long as the rest of loading
            return nodes.add("FusedMatMul", states, nodes.matrix(weight), transB=1)
        return nodes.add("MatMul", states, nodes.matrix(weight.T))

    return multiply


def int8(nodes: Nodes, states: str, width: int) -> Callable[[Matrix], str]:
    """A scale for each token and for each output.

    A few channels are far larger than the rest and would use up a token's 8 bits. So states and
    weights are both turned by a Hadamard matrix, which spreads them and leaves each product the same.
    """
    turn = _hadamard(math.gcd(width, _ROTATION))
    groups = nodes.add("Reshape", states, nodes.constant([-1, len(turn)]))
    turned = nodes.add(
        "Reshape", nodes.add("MatMul", groups, nodes.constant(turn)), nodes.constant([-1, width])
    )
    largest = nodes.add("ReduceMax", nodes.add("Abs", turned), nodes.constant([1]), keepdims=0)
    steps = nodes.add(
        "Max", nodes.add("Div", largest, nodes.constant(np.float32(127))), nodes.constant(np.float32(1e-20))
    )
    middle = np.array([128], np.uint8)
    middles = nodes.add("ConstantOfShape", nodes.add("Shape", steps), value=middle)
    levels = nodes.add(
        "Unsqueeze", nodes.add("QuantizeLinear", turned, steps, middles, axis=0), nodes.constant([0])
    )
    token_steps = nodes.add("Unsqueeze", steps, nodes.constant([1]))

    def multiply(weight: Matrix) -> str:
        rounded, output_steps = in_int8((weight.reshape(-1, len(turn)) @ turn).reshape(weight.shape))
        matrix, constants = nodes.matrix(rounded.T), map(nodes.constant, (output_steps, middle[0]))
        return nodes.add("MatMulIntegerToFloat", levels, matrix, token_steps, *constants)

    return multiply


def in_int8(weight: Matrix) -> tuple[NDArray[np.int8], Matrix]:
    """The rounded weights, and the size of a step in each row.

    Without VNNI, x86 adds each two neighbouring products in 16 bits. That holds 255 × 128 and little more,
    so the sum of two neighbours must fit in a byte too.
    """
    pairs = np.add.reduceat(weight, np.arange(0, weight.shape[1], 2), axis=1)
    steps = (np.maximum(abs(weight).max(axis=1), abs(pairs).max(axis=1)) / 127).clip(1e-20)
    return np.rint(weight / steps[:, None]).astype(np.int8), steps


def _hadamard(size: int) -> Matrix:
    signs = np.bitwise_count(np.arange(size)[:, None] & np.arange(size)) % 2
    return np.asarray(np.where(signs, -1, 1) * size**-0.5, np.float32)

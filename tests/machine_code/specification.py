"""Ascon's permutation as SP 800-232 gives it, on five 64-bit z3 terms."""

from functools import reduce
from operator import and_, xor

import z3

CONSTANTS = bytes.fromhex("f0 e1 d2 c3 b4 a5 96 87 78 69 5a 4b")
SBOX = bytes.fromhex(
    "04 0b 1f 14 1a 15 09 02 1b 05 08 12 1d 03 06 1c"
    " 1e 13 07 0e 00 0d 11 18 10 0c 01 19 16 0a 0f 17"
)
ROTATIONS = [(19, 28), (61, 39), (1, 6), (10, 17), (7, 41)]


def substitute(state):
    """The table as polynomials: a product of inputs is in those outputs that it flips overall."""
    ones = z3.BitVecVal(-1, 64)
    outputs = [[] for _ in state]
    for inputs in range(32):
        flipped = reduce(xor, (SBOX[part] for part in range(32) if part & inputs == part))
        product = reduce(and_, (x for i, x in enumerate(state) if inputs & 16 >> i), ones)
        for i, terms in enumerate(outputs):
            if flipped & 16 >> i:
                terms.append(product)
    return [reduce(xor, terms) for terms in outputs]


def add_constant(state, constant):
    return [*state[:2], state[2] ^ constant, *state[3:]]


def substitute_and_diffuse(state):
    return [
        y ^ z3.RotateRight(y, first) ^ z3.RotateRight(y, second)
        for y, (first, second) in zip(substitute(state), ROTATIONS, strict=True)
    ]


def steps(rounds):
    """The permutation as steps: each is a function, and its arguments after the state."""
    for constant in CONSTANTS[-rounds:]:
        yield add_constant, constant
        yield (substitute_and_diffuse,)


class Plain:
    """A lane as its low half and its high half."""

    @staticmethod
    def split(word):
        return [z3.Extract(31, 0, word), z3.Extract(63, 32, word)]

    @staticmethod
    def join(low, high):
        return z3.Concat(high, low)


class Interleaved:
    """A lane as its even bits and its odd bits."""

    @staticmethod
    def split(word):
        return [z3.Concat([z3.Extract(i, i, word) for i in range(top, -1, -2)]) for top in (62, 63)]

    @staticmethod
    def join(even, odd):
        return z3.Concat(
            [z3.Extract(i, i, half) for i in range(31, -1, -1) for half in (odd, even)]
        )

"""Delimited decimal numbers to floats, eight characters at a time.

`np.loadtxt` cannot read empty cells, free text for gaps, ragged rows or decimal commas, all of
which real exports have. Here each cell's characters are loaded as 64-bit words, and the digits of
all cells are summed at once by shifts and multiplications (SIMD within a register).
"""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from movelab.core import Floats, Ints, Mask
from movelab.formats.tables import to_number

_Words = NDArray[np.uint64]
_WORD = 8
_LONGEST = 3 * _WORD
_EACH_BYTE = 0x0101010101010101
_LATE_MINUS = re.compile(r"^\((.*)\)$|^(.*)-$")
_POWERS = 10.0 ** np.arange(_LONGEST + 1)


@dataclass(frozen=True)
class Cells:
    """The numbers of some lines in one flat array, NaN where a cell holds none.

    `counts` is each line's number of cells, and `blank` marks the lines of only empty cells.
    """

    values: Floats
    counts: Ints
    blank: Mask

    def table(self, least_width: int) -> Floats:
        """As (lines, width), with short lines padded by NaN."""
        counts = self.counts
        width = max(least_width, int(counts.max()))
        if (counts == width).all():
            return self.values.reshape(-1, width)
        table = np.full((len(counts), width), np.nan)
        table[np.arange(width) < counts[:, None]] = self.values
        return table


def parse_cells(lines: bytes, separator: str) -> Cells:
    """Parse UTF-8 lines, each ended by a line feed. A decimal mark is a point or a comma."""
    padded = lines + bytes(_LONGEST + _WORD)
    text = np.frombuffer(padded, np.uint8)
    ends = np.flatnonzero((text == ord(separator)) | (text == ord("\n")))
    starts = np.concatenate(([0], ends[:-1] + 1))
    negative = text.take(starts) == ord("-")
    digits_at = starts + negative
    words = np.ndarray(len(padded) - _WORD, "<u8", padded, strides=(1,))
    values, plain = _unsigned(words, digits_at, ends - digits_at)
    values *= 1 - 2 * negative.view(np.int8)

    others = np.flatnonzero(~plain)
    values[others] = np.nan
    # Exponents, grouped thousands and the like are rare. Unlike the words for a gap, they have a
    # digit near their end, or a character beyond ASCII.
    others = others[ends[others] - starts[others] > 1]
    last_two = text.take(ends[others, None] - np.arange(1, 3))
    for at in others[((last_two - np.uint8(ord("0")) < 10) | (last_two > 127)).any(axis=1)]:
        cell = lines[starts[at] : ends[at]].decode()
        values[at] = to_number(_LATE_MINUS.sub(r"-\1\2", cell))

    last_cells = np.flatnonzero(text.take(ends) == ord("\n"))
    counts = np.diff(last_cells, prepend=-1)
    return Cells(values, counts, blank=np.diff(ends[last_cells], prepend=-1) == counts)


def _unsigned(words: _Words, starts: Ints, lengths: Ints) -> tuple[Floats, Mask]:
    """Each cell's value, and whether it is just digits with at most one decimal mark."""
    whole, decimals, marked, plain = _word(words[starts], np.minimum(lengths, _WORD))
    plain &= (lengths > marked) & (lengths <= _LONGEST)
    for offset in range(_WORD, _LONGEST, _WORD):
        longer = np.flatnonzero(plain & (lengths > offset))
        if not len(longer):
            break
        length = np.minimum(lengths[longer] - offset, _WORD)
        more, more_decimals, mark, good = _word(words[starts[longer] + offset], length)
        before = marked[longer]
        whole[longer] = whole[longer] * _POWERS.take(length - mark) + more
        decimals[longer] += np.where(before, length, more_decimals)
        plain[longer] = good & ~(before & mark)
        marked[longer] = before | mark
    whole /= _POWERS.take(decimals, mode="clip")
    return whole, plain


def _word(word: _Words, length: Ints) -> tuple[Floats, Ints, Mask, Mask]:
    """Of the first `length` characters: their digits as an integer, how many follow a decimal
    mark, whether there is one, and whether there is nothing else. Overwrites `word`.
    """
    # Digits become the bytes 0 to 9, the last in the top byte, with zeros before the first.
    word ^= ord("0") * _EACH_BYTE
    word <<= ((_WORD - length) << 3).view(np.uint64)
    # A 1 in each byte that is above 9; only "," (0x1C by now) or "." (0x1E) is allowed there.
    mark = (((word + 0x76 * _EACH_BYTE) | word) >> 7) & _EACH_BYTE
    marked = mark != 0
    plain = ((word & mark * 0xFD) == mark * 0x1C) & (np.bitwise_count(mark) <= 1)
    # Close the mark's place by moving the digits before it up.
    before = mark - marked
    after = ~(before | mark * 0xFF)
    word = (word & before) << 8 | word & after
    decimals = ((np.bitwise_count(after) >> 3) * marked).astype(np.intp)
    # Neighbours are summed in pairs, fours and eights.
    word = (word * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF
    word = (word * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF
    word = word * (10_000 << 32 | 1) >> 32
    return word.view(np.int64).astype(float), decimals, marked, plain

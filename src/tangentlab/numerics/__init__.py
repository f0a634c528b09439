"""Arrays in, arrays out: what several methods compute with. Rows are samples."""

from tangentlab.numerics.arrays import Array, Ints, as_rows, members_of, squared_lengths, unit_rows
from tangentlab.numerics.learned import Classifier, Embedding, Learned, Linear
from tangentlab.numerics.parallel import (
    in_blocks,
    serial_blas,
    serial_scipy,
    stack_blocks,
    sum_blocks,
)
from tangentlab.numerics.principal import fix_signs, gram

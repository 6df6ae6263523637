"""Lets compiled loops ask for memory before they need it.

Words follow no pattern, so a look-up by word in a table larger than the cache waits for memory each time.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_CACHE_LINE = 64
_FLAGS = [ir.IntType(32)(flag) for flag in (0, 3, 1)]  # for reading, into every cache, as data
_SIGNATURE = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *(flag.type for flag in _FLAGS)])


def _prefetch_row(typing_context: Any, table: types.Array, row: types.Integer) -> tuple[Any, Callable]:
    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: list[ir.Value]) -> None:
        array = context.make_array(table)(context, builder, arguments[0])
        row_bytes, _ = cgutils.unpack_tuple(builder, array.strides)
        start = builder.mul(arguments[1], row_bytes)
        end, data = builder.add(start, row_bytes), builder.bitcast(array.data, cgutils.voidptr_t)
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], _SIGNATURE)
        with cgutils.for_range_slice(builder, start, end, cgutils.intp_t(_CACHE_LINE)) as (offset, _):
            builder.call(prefetch, [builder.gep(data, [offset]), *_FLAGS])

    return types.void(table, types.intp), generate


# In compiled code, prefetch_row(table, row) starts loading that row of a C-ordered matrix.
prefetch_row: Callable[..., Any] = intrinsic(_prefetch_row)

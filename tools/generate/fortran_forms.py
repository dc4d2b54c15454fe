"""The specific procedures behind each generic name of hipfort. docs/fortran.md describes them."""

from __future__ import annotations

import enum
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from .model import Extent, Function, Library, Param, Passing

POINTER = "type(c_ptr)"
HALF = "integer(c_int16_t)"
TYPES = {
    **dict.fromkeys(("int", "unsigned", "rocblas_int", "int32_t", "uint32_t", "hipDataType"), "integer(c_int)"),
    **dict.fromkeys(("int64_t", "rocblas_stride", "hipblasStride"), "integer(c_int64_t)"),
    **dict.fromkeys(("rocblas_half", "hipblasHalf", "rocblas_bfloat16", "hipblasBfloat16"), HALF),
    **dict.fromkeys(("rocblas_float_complex", "hipComplex"), "complex(c_float_complex)"),
    **dict.fromkeys(("rocblas_double_complex", "hipDoubleComplex"), "complex(c_double_complex)"),
    **dict.fromkeys(("void", "const char *", "rocblas_device_malloc_base"), POINTER),
    "size_t": "integer(c_size_t)",
    "float": "real(c_float)",
    "double": "real(c_double)",
    "bool": "logical(c_bool)",
    "char": "character(kind=c_char)",
}
RESERVED = ("size", "kind", "value", "stop", "type", "info", "result")  # hipfort calls these mySize, myKind and so on


class Arrays(enum.Enum):
    """How a form takes its arrays; the value is the suffix of its name."""

    ADDRESSES = ""
    RANK_0 = "rank_0"
    RANK_1 = "rank_1"
    FULL_RANK = "full_rank"
    BATCH_RANK = "batch_rank"
    ANY_RANK = "any_rank"


@dataclass(frozen=True)
class Form:
    name: str
    arrays: Arrays
    by_address: frozenset[str]  # the scalars that it takes as c_ptr
    bound: bool  # it is the C function itself, not a module procedure


def fortran_type(library: Library, c_type: str) -> str:
    if c_type in library.opaque:
        return POINTER
    if c_type in library.structs:
        return f"type({c_type})"
    return "integer(c_int)" if c_type in library.enums else TYPES[c_type]


def keyword(param: Param) -> str:
    return "my" + param.name.capitalize() if param.name in RESERVED else param.name


def scalars_of(function: Function) -> list[Param]:
    return [p for p in function.params if p.passing is Passing.SCALAR]


def tables_of(function: Function) -> list[Param]:
    return [p for p in function.params if p.passing is Passing.TABLE]


def address_forms(function: Function) -> list[Form]:
    """The forms that take arrays as c_ptr. The last takes all scalars that way too."""
    scalars = scalars_of(function)
    names = frozenset(p.name for p in scalars)
    mixes = {"typed": frozenset[str]()}
    if len(scalars) > 1 and all(p.optional for p in scalars):
        mixes |= {f"devptr_{p.name}": frozenset([p.name]) for p in scalars}
    if scalars:
        mixes["devptr"] = names
    # Fortran has no half type, so hipfort's main form takes half scalars by address.
    main = "devptr" if any(TYPES[p.type] == HALF for p in scalars) else "typed"
    return [
        Form(f"{function.name}_{'' if suffix == main else suffix}", Arrays.ADDRESSES, mix, not tables_of(function))
        for suffix, mix in mixes.items()
    ]


def c_form(function: Function) -> Form:
    """The C function with every pointer as a c_ptr value, which the module procedures call."""
    form = address_forms(function)[-1]
    return form if form.bound else Form(f"{function.name}_c", Arrays.ADDRESSES, form.by_address, True)


def forms_of(function: Function) -> Iterator[Form]:
    addresses = address_forms(function)
    yield from addresses
    arrays = [p for p in function.params if p.passing in (Passing.ARRAY, Passing.TABLE)]
    if not arrays or (tables_of(function) and not function.strided_twin):
        return
    named = function.row is None or function.row.named_ranks
    ranks = [Arrays.RANK_0, Arrays.RANK_1]
    ranks += [Arrays.FULL_RANK] * (function.form == "batched" or any(p.rank > 1 for p in arrays))
    ranks += [Arrays.BATCH_RANK] * (function.form == "strided_batched")
    for rank in ranks if named else [Arrays.ANY_RANK]:
        yield Form(f"{function.name}_{rank.value}", rank, frozenset(), False)
    for number, form in zip(itertools.count(1), addresses[1:]):
        yield Form(f"{function.name}_any_rank_{number}", Arrays.ANY_RANK, form.by_address, False)


def dimension(param: Param, arrays: Arrays) -> str:
    """Never contiguous or explicit-shape: the compiler could copy device memory to satisfy those."""
    if arrays is Arrays.ANY_RANK:
        return "(..)"
    with_batch = arrays is Arrays.BATCH_RANK or param.passing is Passing.TABLE
    rank = {Arrays.RANK_0: 0, Arrays.RANK_1: 1}.get(arrays, param.rank + with_batch)
    return f"({','.join(':' * rank)})" if rank else ""


def dummy(library: Library, param: Param, form: Form) -> str:
    name = keyword(param)
    is_array = param.passing in (Passing.ARRAY, Passing.TABLE)
    if is_array and form.arrays is not Arrays.ADDRESSES:
        return f"{fortran_type(library, param.type)}, target :: {name}{dimension(param, form.arrays)}"
    if param.passing is Passing.TABLE and not form.bound:
        return f"{POINTER}, target :: {name}"
    if is_array or param.passing is Passing.OPAQUE or param.name in form.by_address:
        return f"{POINTER}, value :: {name}"
    attribute = {Passing.VALUE: ", value", Passing.SCALAR: ", target"}.get(param.passing, "")
    several = param.passing is Passing.SCALAR and param.rank > 0
    shape = "" if not several else "(..)" if form.arrays is Arrays.ANY_RANK else "(*)"
    return f"{fortran_type(library, param.type)}{attribute} :: {name}{shape}"


def actual(param: Param, form: Form) -> str:
    name = keyword(param)
    if form.arrays is Arrays.ADDRESSES and param.passing is Passing.TABLE:
        return f"outcrop_pointer_table({name})"
    typed_array = form.arrays is not Arrays.ADDRESSES and param.passing in (Passing.ARRAY, Passing.TABLE)
    variable = param.passing is Passing.SCALAR and param.name not in form.by_address
    return f"c_loc({name})" if typed_array or variable else name


def count_of(function: Function, extent: Extent) -> str:
    if extent.rule != "choice":
        return str(extent)
    # hipBLAS has transA for rocBLAS's trans. 111 is "no transpose" and 141 "left", in both libraries.
    chooser = next(keyword(p) for p in function.params if p.name.startswith(extent.chooser))
    return f"merge({extent.second}, {extent.first}, {chooser} == {141 if chooser == 'side' else 111})"


def member_stride(function: Function, param: Param) -> str:
    assert param.operand
    count = f"int({count_of(function, param.operand.shape[-1])}, c_int64_t)"
    packed = f"{count} * abs({param.operand.pitch})" if param.operand.pitch else count
    packed = f"{count} * ({count} + 1) / 2" if param.operand.layout == "packed" else packed
    if param.passing is not Passing.TABLE:
        return packed
    return f"outcrop_member_stride({keyword(param)}, {param.rank + 1}, {packed})"


def call(function: Function, form: Form) -> str:
    """A batch given as typed arrays lies in one block of memory, so it goes to the strided routine."""

    def key(param: Param) -> str:
        return param.members[0] if param.members else param.name

    actuals = {key(p): actual(p, form) for p in function.params}
    if function.strided_twin and form.arrays is not Arrays.ADDRESSES:
        operands = [p for p in function.params if p.kind == "operand"]
        actuals |= {key(p).replace(".data", ".stride"): member_stride(function, p) for p in operands}
        function = function.strided_twin
    return f"{c_form(function).name}({', '.join(actuals[key(p)] for p in function.params)})"


def heading(library: Library, function: Function, form: Form) -> list[str]:
    binding = f' bind(c, name="{library.symbol(function)}")' if form.bound else ""
    signature = f"{form.name}({', '.join(map(keyword, function.params))})"
    if function.returns == "void":
        lines = [f"subroutine {signature}{binding}", "  import"]
    else:
        lines = [f"function {signature} result(outcome){binding}"]
        lines += ["  import"] * form.bound + [f"  {fortran_type(library, function.returns)} :: outcome"]
    return lines + [f"  {dummy(library, p, form)}" for p in function.params]


def definition(library: Library, function: Function, form: Form) -> list[str]:
    body = [] if form.bound else [f"  outcome = {call(function, form)}"]
    return [
        *heading(library, function, form),
        *body,
        "end subroutine" if function.returns == "void" else "end function",
    ]

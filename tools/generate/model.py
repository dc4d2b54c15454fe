"""What the tables describe, once they are read: libraries, families, functions and their parameters."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field

ELEMENTS = {name: f"ELEMENT_{name.upper()}" for name in ["f16", "bf16", "f32", "f64", "c32", "c64", "i8", "i32", "i64"]}
ELEMENTS |= {letter: ELEMENTS[name] for letter, name in zip("htsdcz", ELEMENTS.copy(), strict=False)}


class Passing(enum.Enum):
    """How a parameter travels, which decides its Fortran forms."""

    VALUE = enum.auto()
    REFERENCE = enum.auto()  # one object on the host
    SCALAR = enum.auto()  # one number, wherever the pointer mode says
    ARRAY = enum.auto()
    TABLE = enum.auto()  # the batch of one operand, as an array of pointers
    OPAQUE = enum.auto()  # an address that Fortran always gives as a c_ptr


@dataclass(frozen=True)
class Extent:
    """A count of rows or columns. A choice is `first` if `chooser` transposes, or names the right side."""

    rule: str  # "constant", "size", "choice", "min" or "max"
    first: str
    second: str = ""
    chooser: str = ""

    def __str__(self) -> str:
        if self.rule == "choice":
            return f"{self.second} ({self.first} {'on the right' if self.chooser == 'side' else 'if transposed'})"
        return f"{self.rule}({self.first}, {self.second})" if self.second else self.first


@dataclass(frozen=True)
class Operand:
    layout: str  # its kind in the table
    role: str
    letter: str  # its precision; "" if an argument names it
    shape: list[Extent]
    pitch: str  # the parameter with its leading dimension or increment
    real: bool = False


@dataclass(frozen=True)
class Param:
    name: str
    type: str  # in C, without const or stars
    passing: Passing = Passing.VALUE
    declarator: str = "{}"  # the stars and brackets around the name
    const: bool = False
    default: str = ""  # in C++
    members: tuple[str, ...] = ()  # where it goes in the family's call struct
    kind: str = ""  # as in enum field_kind
    rank: int = 1  # of one operand, as a Fortran array
    operand: Operand | None = None
    optional: bool = False  # NULL has a meaning
    lives: str = ""
    doc: str = ""


@dataclass(frozen=True)
class Family:
    name: str
    page: str
    notes: str
    statuses: list[tuple[str, str]]


@dataclass(frozen=True)
class Row:
    name: str
    summary: str
    formula: str
    types: list[str]  # the combinations that an _ex routine takes
    named_ranks: bool  # Fortran has a specific procedure for each rank


@dataclass(frozen=True)
class Function:
    name: str
    returns: str
    params: list[Param]
    doc: str
    family: Family | None = None
    row: Row | None = None
    constants: dict[str, str] = field(default_factory=dict)  # call members that the name itself fixes
    stem: str = ""  # the name without library, precision and width
    precision: str = ""
    form: str = ""  # "", "batched" or "strided_batched"
    strided_twin: Function | None = None  # of a batched function
    variadic: bool = False


@dataclass(frozen=True)
class Library:
    name: str
    header: str
    includes: list[str]
    includes_after: list[str]
    status: str
    opaque: list[str]
    renames: dict[str, str]
    versions: dict[str, list[str]]
    constants: dict[str, int]
    enums: dict[str, dict[str, int]]
    structs: dict[str, list[str]]
    functions: list[Function]

    def symbol(self, function: Function) -> str:
        return self.renames.get(function.name, function.name)

    @property
    def routines(self) -> list[tuple[Family, Function]]:
        return [(function.family, function) for function in self.functions if function.family]

    @property
    def families(self) -> list[Family]:
        return list({family.name: family for family, _ in self.routines}.values())

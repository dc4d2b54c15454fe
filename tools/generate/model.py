"""What the tables describe, once they are read: libraries, families, functions and their parameters."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field


class Passing(enum.Enum):
    """How a parameter travels, which decides its Fortran forms."""

    VALUE = enum.auto()
    REFERENCE = enum.auto()  # one object on the host
    SCALAR = enum.auto()  # one number, wherever the pointer mode says
    ARRAY = enum.auto()
    TABLE = enum.auto()  # the batch of one operand, as an array of pointers
    OPAQUE = enum.auto()  # an address that Fortran always gives as a c_ptr


@dataclass(frozen=True)
class Param:
    name: str
    type: str  # in C, without const or stars
    passing: Passing = Passing.VALUE
    declarator: str = "{}"  # the stars and brackets around the name
    const: bool = False
    default: str = ""  # in C++
    member: str = ""  # where it goes in the family's call struct
    rank: int = 1  # of one operand, as a Fortran array
    pitch: str = ""  # the operand's leading dimension or increment
    extent: str = ""  # how many pitches one operand spans, in Fortran
    optional: bool = False  # NULL has a meaning
    lives: str = ""
    doc: str = ""


@dataclass(frozen=True)
class Family:
    name: str
    page: str
    summary: str
    formula: str
    notes: str
    statuses: list[tuple[str, str]]
    members: dict[str, str]  # the call struct: name to C declaration


@dataclass(frozen=True)
class Function:
    name: str
    returns: str
    params: list[Param]
    doc: str
    family: Family | None = None
    constants: dict[str, str] = field(default_factory=dict)  # call members that the name itself fixes
    form: str = ""  # "", "batched" or "strided_batched"
    strided_twin: Function | None = None  # of a batched function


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

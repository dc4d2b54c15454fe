"""Writes the headers, entry points, Fortran modules and reference pages that the tables in spec/ define."""

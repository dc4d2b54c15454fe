/* Triangular solves, and the factorisations. Matrices are column-major unless a comment says otherwise. */
#ifndef OUTCROP_BLAS_SOLVERS_H
#define OUTCROP_BLAS_SOLVERS_H

#include "blas/job.h"

/* The primitive of the same name, at full speed for any size. The batch is the job's. */
hipError_t solve(const struct job *job, struct solve s);

/* B = A^-1 B for one triangle of A; with `adjoint`, its conjugate transpose. */
hipError_t solve_with(const struct job *job, int64_t n, int64_t rhs, struct view a, int triangle, bool unit,
                      bool adjoint, struct view b);

hipError_t invert_triangle(const struct job *job, int64_t n, struct view a, int triangle, bool unit,
                           struct view inverse);

/* `info` gets the place of the first zero on the diagonal, or 0. */
hipError_t find_zero_pivot(const struct job *job, int64_t n, struct view a, int *info);

/* Without a base for the pivots there is no pivoting. */
hipError_t factor_lu(const struct job *job, int64_t n, struct view a, struct view pivots, int *info);
hipError_t solve_lu(const struct job *job, int transpose, int64_t n, int64_t rhs, struct view a, struct view pivots,
                    struct view b);
hipError_t invert_lu(const struct job *job, int64_t n, struct view a, struct view pivots, struct view inverse,
                     int *info);

hipError_t factor_qr(const struct job *job, int64_t m, int64_t n, struct view a, struct view tau);
hipError_t least_squares(struct job *job, bool adjoint, int64_t m, int64_t n, int64_t rhs, struct view a, struct view b,
                         int *info);

#endif

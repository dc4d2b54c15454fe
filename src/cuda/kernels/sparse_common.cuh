/* Reading the terms of a sparse product. */
#ifndef OUTCROP_CUDA_SPARSE_COMMON_CUH
#define OUTCROP_CUDA_SPARSE_COMMON_CUH

#include "cuda/kernels/sparse_product.h"
#include "cuda/kernels/teams.cuh"

#include <climits>
#include <type_traits>

constexpr int NONE = -1; /* an empty slot, an idle lane's column, an idle team's row */

/* The value type of the kernels that only count. */
struct Pattern {};
template <class T> constexpr bool HAS_VALUES = !std::is_same_v<T, Pattern>;

struct Span {
    unsigned begin, end;
};

DEVICE Span span_of(const csr &x, int row)
{
    return {unsigned(x.row_ptr[row] - x.base), unsigned(x.row_ptr[row + 1] - x.base)};
}

DEVICE Span entries_of(const sparse_term &term, int row)
{
    return term.left.row_ptr ? span_of(term.left, row) : Span{unsigned(row), row + 1U};
}

DEVICE Span right_row(const sparse_term &term, unsigned entry)
{
    return span_of(term.right, term.left.row_ptr ? term.left.col[entry] - term.left.base : entry);
}

/* The host sees to it that the values of A, B and D are aligned to their size. */
template <class T> DEVICE T value_at(const void *values, unsigned index)
{
    using Bits = std::conditional_t<sizeof(T) == 4, int, std::conditional_t<sizeof(T) == 8, int2, int4>>;
    const Bits bits = __ldg((const Bits *)values + index);
    return *(const T *)&bits;
}

template <class T> DEVICE T factor_of(const sparse_term &term, unsigned entry, bool wanted)
{
    if constexpr (HAS_VALUES<T>) {
        const T scalar = value_of<T>(term.scalar);
        return term.left.row_ptr ? scaled(scalar, value_at<T>(term.left.values, wanted ? entry : 0)) : scalar;
    } else {
        return {};
    }
}

template <int LANES> DEVICE int team_row(const sparse_work &work)
{
    const unsigned team = blockIdx.x * (blockDim.x / LANES) + threadIdx.x / LANES;
    return team < work.row_count ? work.rows[team] : NONE;
}

#endif

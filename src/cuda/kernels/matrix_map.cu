/* Matrix maps over the flattened space of members, columns and rows, so that shape does not matter: every block has
 * the same work. Each element has one owner, which loads before it stores, so C may be A. */
#include "cuda/kernels/common.cuh"
#include "cuda/kernels/matrix_map.h"

namespace
{

template <class T, map_kind KIND, bool OWN_ALPHAS = false> DEVICE void map_elements(const map_work &work, T alpha)
{
    constexpr int EACH = map_elements_per_thread(sizeof(T));
    const matrix_map &map = work.map;
    const unsigned first = blockIdx.x * EACH * MAP_THREADS + threadIdx.x;
    T a[EACH], b[EACH], old[EACH], alphas[EACH], *to[EACH];
    const T *from_a[EACH], *from_b[EACH];

    UNROLL (e, EACH) {
        unsigned member = min(first + e * MAP_THREADS, work.elements - 1);
        const unsigned i = divide(member, work.m), j = divide(member, work.n);
        to[e] = member_address<T>(map.c, member) + j * map.c.col_stride + i;
        from_a[e] =
            member_address<T>(map.a, member) + (KIND == MAP_RANK1 ? i * map.a.row_stride : j * map.a.col_stride + i);
        alphas[e] =
            OWN_ALPHAS ? load_or_zero(true, (const T *)map.alpha.device + int64_t(member) * map.alpha.stride) : alpha;
        from_b[e] =
            member_address<T>(map.b, member) + (KIND == MAP_SCALE_ROWS ? i * map.b.row_stride : j * map.b.col_stride);
    }
    UNROLL (e, EACH) {
        if (KIND == MAP_RANK1)
            old[e] = load_or_zero(true, to[e]);
        a[e] = load_or_zero(true, from_a[e]);
        b[e] = load_or_zero(true, from_b[e]);
    }
    UNROLL (e, EACH) {
        const T result =
            KIND == MAP_RANK1 ? old[e] + alphas[e] * a[e] * conjugate_if(map.b.conjugate, b[e]) : a[e] * b[e];
        store_if(first + e * MAP_THREADS < work.elements && !(OWN_ALPHAS && alphas[e] == 0), to[e], result);
    }
}

template <class T> DEVICE void map_block(const map_work &work)
{
    enter_kernel();
    const T alpha = value_of<T>(work.map.alpha);
    if (work.map.kind == MAP_SCALE_ROWS)
        map_elements<T, MAP_SCALE_ROWS>(work, alpha);
    else if (work.map.kind == MAP_SCALE_COLUMNS)
        map_elements<T, MAP_SCALE_COLUMNS>(work, alpha);

    else if (alpha != 0)
        map_elements<T, MAP_RANK1>(work, alpha);
}

} // namespace

#define DEFINE(suffix, T)                                                                                              \
    KERNEL __launch_bounds__(MAP_THREADS, sizeof(T) == 4 ? 5 : 8)                                                      \
        matrix_map_##suffix(const __grid_constant__ map_work work)                                                     \
    {                                                                                                                  \
        map_block<T>(work);                                                                                            \
    }                                                                                                                  \
    KERNEL matrix_map_own_alphas_##suffix(const __grid_constant__ map_work work)                                       \
    {                                                                                                                  \
        enter_kernel();                                                                                                \
        map_elements<T, MAP_RANK1, true>(work, {});                                                                    \
    }
EACH_BLAS_TYPE(DEFINE)

/* Which kernel of gemm.cu a problem gets, and how many items it makes there. No branches: the shapes of successive
 * groups may be random. */
#ifndef OUTCROP_CUDA_GEMM_PLAN_H
#define OUTCROP_CUDA_GEMM_PLAN_H

#include "core/gemm_groups.h"
#include "cuda/kernels/gemm.h"
#include "cuda/launch.h"

/* A block pays off when a side is above 32, both are above 16, and there is enough work to fill a pipeline. */
static inline bool suits_block(int m, int n, int k)
{
    return ((m > 32) | (n > 32)) & (m > 16) & (n > 16) & (k > (int)(160U - m - n));
}

static inline bool goes_by_block(const struct gemm *g)
{
    return suits_block((int)g->m, (int)g->n, (int)min64(g->k, INT32_MAX));
}

static inline bool has_tables(const struct gemm *g) { return g->a.is_table || g->b.is_table || g->c.is_table; }

/* Wraps around if there are too many. */
static inline unsigned item_count(bool complex, bool by_block, unsigned m, unsigned n, unsigned batch)
{
    const int log_side =
        __builtin_ctz(warp_tile_side(complex)) + by_block * __builtin_ctz(MEDIUM_ROWS / warp_tile_side(complex));
    const unsigned bundles = ((batch - 1) >> log_bundle(complex, ((m - 1) | (n - 1)) + 1)) + 1;
    return (((m - 1) >> log_side) + 1) * (((n - 1) >> log_side) + 1) * bundles;
}

enum company { ALONE, FIRST_SIBLING, LATER_SIBLING };
hipError_t launch_gemm(struct lane lane, const struct gemm *g, enum company company);

/* One launch of a kernel of gemm.cu. */
hipError_t launch_batch(struct lane lane, const struct gemm *g, enum company company);

/* The depth of the pieces to cut k into. If launch_split runs out of memory it has launched nothing. */
int64_t piece_depth(const struct gpu *gpu, const struct gemm *g);
hipError_t launch_split(struct lane lane, const struct gemm *g, int64_t depth);

/* The products of the pieces, laid out as in kernels/gemm_parts.h. */
int64_t parts_ld(const struct gemm *g);
int64_t parts_bytes(const struct gemm *g, int64_t count);
hipError_t add_parts(struct lane lane, const struct gemm *g, const void *parts, int count);

bool suits_thin_gemm(const struct gemm *g);
hipError_t launch_thin_gemm(struct lane lane, const struct gemm *g);

/* Hopper's half-precision gemm. If it runs out of memory it has launched nothing. */
bool suits_hopper_hgemm(const struct gemm *g);
bool loses_to_thin_gemm(const struct gemm *g);
hipError_t hopper_hgemm(struct lane lane, const struct gemm *problem);

#endif

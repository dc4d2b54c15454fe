/* Launches the kernels of maps.cu. */
#include "cuda/kernels/maps.h"
#include "core/matrix_sum.h"
#include "cuda/launch.h"

static hipError_t launch_flat(struct lane lane, struct kernel *kernel, int64_t size, int each, const void *work)
{
    return launch(lane, kernel, (struct grid){ceil_div(size, (int64_t)FLAT_THREADS * each), FLAT_THREADS, 0, 1}, work);
}

hipError_t cuda_matrix_sum(struct lane lane, const struct matrix_sum *problem)
{
    static struct kernel flat[] = KERNELS(maps, "sum_flat"), general[] = KERNELS(maps, "sum_general"),
                         tiles[] = KERNELS(maps, "sum_tiles"), converting = KERNEL(maps, "sum_converting");
    const struct matrix_sum p = down_columns(*problem);
    struct sum_work work = {p, space_of(p.m, p.n, p.batch)};
    if (converts(&p))
        return launch_flat(lane, &converting, work.space.size, 1, &work);

    if (work.space.size <= (int64_t)lane.gpu->multiprocessors * FLAT_THREADS) /* an element a thread ends soonest */
        return launch_flat(lane, &general[p.c.type], work.space.size, 1, &work);

    const int size = element_size(p.c.type), side = sum_tile_side(size);
    const bool is_plain = !p.shape.banded && !p.part, turns = p.a.row_stride > 1 || p.b.row_stride > 1;
    if ((turns || !is_plain) && min64(p.m, p.n) > 16) {
        work.space = space_of(ceil_div(p.m, side), ceil_div(p.n, side), p.batch);
        const int bytes = 2 * side * (side + 1) * (int)max64(size, sizeof(float));
        return launch(lane, &tiles[p.c.type], (struct grid){work.space.size, FLAT_THREADS, bytes, 1}, &work);
    }
    if (is_plain && !(p.alpha.device && p.alpha.stride))
        return launch_flat(lane, &flat[p.c.type], work.space.size, flat_elements_per_thread(size), &work);
    return launch_flat(lane, &general[p.c.type], work.space.size, 1, &work);
}

hipError_t cuda_rotation(struct lane lane, const struct rotation *r)
{
    static struct kernel kernels[] = KERNELS(maps, "rotate");
    const bool in_order = !r->x.row_stride || !r->y.row_stride;
    const struct rotation_work work = {*r, space_of(in_order ? 1 : r->n, 1, r->batch), in_order};
    return launch_flat(lane, &kernels[r->x.type], work.space.size, flat_pairs_per_thread(element_size(r->x.type)),
                       &work);
}

hipError_t cuda_givens(struct lane lane, const struct givens *g)
{
    static struct kernel kernel = KERNEL(maps, "make_rotations");
    return launch_flat(lane, &kernel, g->batch, 1, g);
}

hipError_t cuda_triangle_update(struct lane lane, const struct triangle_update *u)
{
    static struct kernel kernels[] = KERNELS(maps, "update_triangle");
    const struct update_work work = {*u, space_of(u->n, ceil_div(u->n, UPDATE_COLS), u->batch)};
    return launch_flat(lane, &kernels[u->a.type], work.space.size, 1, &work);
}

hipError_t cuda_tropical_product(struct lane lane, const struct tropical_product *p)
{
    static struct kernel kernels[] = KERNELS(maps, "tropical");
    const int64_t tiles = ceil_div(p->m, TROPICAL_TILE) * ceil_div(p->n, TROPICAL_TILE);
    return launch(lane, &kernels[p->d.type], (struct grid){tiles, FLAT_THREADS, 0, 1}, p);
}

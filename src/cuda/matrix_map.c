#include "cuda/kernels/matrix_map.h"
#include "cuda/launch.h"

hipError_t cuda_matrix_map(struct lane lane, const struct matrix_map *map) // NOLINT(misc-no-recursion)
{
    static struct kernel kernels[] = KERNELS(matrix_map, "matrix_map");
    if ((double)map->m * (double)map->n * (double)map->batch <= 0x1p30) {
        const struct map_work work = {*map, divisor_of(map->m), divisor_of(map->n), map->m * map->n * map->batch};
        const int64_t per_block = (int64_t)MAP_THREADS * map_elements_per_thread(element_size(map->type));
        return launch(lane, &kernels[map->type], (struct grid){ceil_div(work.elements, per_block), MAP_THREADS, 0, 1},
                      &work);
    }

    const struct cut cut = cut_of(map->batch, map->m, map->n);
    struct matrix_map first = *map, second = *map;
    first.batch = cut.member ? cut.member : map->batch;
    first.m = cut.row ? cut.row : map->m;
    first.n = cut.col ? cut.col : map->n;
    second.batch -= cut.member;
    second.m -= cut.row;
    second.n -= cut.col;
    second.a = view_from(map->a, cut.member, cut.row, cut.col);
    second.b = view_from(map->b, cut.member, cut.row, cut.col);
    second.c = view_from(map->c, cut.member, cut.row, cut.col);
    TRY(cuda_matrix_map(lane, &first));
    return cuda_matrix_map(lane, &second);
}

hipError_t cuda_index_shift(struct lane lane, const struct index_shift *shift)
{
    static struct kernel kernel = KERNEL(matrix_map, "shift_indices");
    return launch(lane, &kernel, (struct grid){ceil_div(shift->count, MAP_THREADS), MAP_THREADS, 0, 1}, shift);
}

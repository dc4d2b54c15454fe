#include "cuda/kernels/matrix_map.h"
#include "cuda/launch.h"

hipError_t cuda_matrix_map(struct lane lane, const struct matrix_map *map) // NOLINT(misc-no-recursion)
{
    static struct kernel usual[] = KERNELS(matrix_map, "matrix_map"),
                         own_alphas[] = KERNELS(matrix_map, "matrix_map_own_alphas");
    struct kernel *kernels = map->alpha.device && map->alpha.stride ? own_alphas : usual;
    if ((double)map->m * (double)map->n * (double)map->batch <= 0x1p30) {
        const struct map_work work = {*map, divisor_of(map->m), divisor_of(map->n), map->m * map->n * map->batch};
        const int64_t per_block = (int64_t)MAP_THREADS * map_elements_per_thread(element_size(map->type));
        return launch(lane, &kernels[map->type], (struct grid){ceil_div(work.elements, per_block), MAP_THREADS, 0, 1},
                      &work);
    }

    for (int i = 0; i < 2; i++) {
        const struct half half = half_of(i, map->batch, map->m, map->n);
        struct matrix_map part = *map;
        if (map->alpha.device)
            part.alpha.device =
                (const char *)map->alpha.device + half.member * map->alpha.stride * element_size(map->type);
        part.batch = half.batch;
        part.m = half.m;
        part.n = half.n;
        part.a = view_from(map->a, half.member, half.row, half.col);
        part.b = view_from(map->b, half.member, half.row, half.col);
        part.c = view_from(map->c, half.member, half.row, half.col);
        TRY(cuda_matrix_map(lane, &part));
    }
    return hipSuccess;
}

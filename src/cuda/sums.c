/* Launches the kernels of sums.cu. */
#include "cuda/kernels/sums.h"
#include "core/reduction.h"
#include "cuda/staging.h"

#include <string.h>

/* The threads that are resident at once, at 64 registers each. */
static int64_t enough_threads(const struct gpu *gpu) { return INT64_C(1024) * gpu->multiprocessors; }

static hipError_t reduce_on_device(struct lane lane, const struct reduction *r)
{
    static struct kernel kernels[] = KERNELS(sums, "reduce"), combine = KERNEL(sums, "combine_tallies");
    struct reduce_work work = {*r, .team = 1};
    while (work.team < 32 && 8 * work.team < r->n)
        work.team *= 2;
    if (r->n > 256 && (r->n > 4096 || 32 * r->batch < enough_threads(lane.gpu)))
        work.team = SUM_THREADS;
    work.parts =
        r->n <= 8192 ? 1 : (int)clamp64(enough_threads(lane.gpu) / SUM_THREADS / r->batch, 1, r->n / (8 * SUM_THREADS));
    TRY(take_scratch(lane, work.parts > 1 ? work.parts * r->batch * sizeof(struct tally) : 0, (char **)&work.tallies));

    const int64_t blocks = ceil_div(r->batch, SUM_THREADS / work.team) * work.parts;
    hipError_t status = launch(lane, &kernels[r->x.type], (struct grid){blocks, SUM_THREADS, 0, 1}, &work);
    if (!status && work.parts > 1)
        status = launch(lane, &combine, (struct grid){r->batch, SUM_THREADS, 0, 1}, &work);
    return return_scratch(lane, (char *)work.tallies, status);
}

/* Results for the host are written straight to pinned memory, which is quicker than a copy. */
static hipError_t reduce_to_host(struct lane lane, const struct reduction *r, struct staging *staging)
{
    const int size = element_size(r->result_type);
    for (int64_t first = 0; first < r->batch; first += STAGING_BYTES / size) {
        struct reduction some = *r;
        some.batch = min64(r->batch - first, STAGING_BYTES / size);
        some.x = view_from(r->x, first, 0, 0);
        some.y = r->y.base ? view_from(r->y, first, 0, 0) : r->y;
        some.results = staging->host;
        TRY(reduce_on_device(lane, &some));
        TRY(CU(cuStreamSynchronize(lane.stream)));
        memcpy((char *)r->results + first * size, staging->host, some.batch * size);
    }
    return hipSuccess;
}

hipError_t cuda_reduction(struct lane lane, const struct reduction *r)
{
    if (!r->to_host)
        return reduce_on_device(lane, r);
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    struct staging *staging = NULL;
    TRY(CU(cuStreamIsCapturing(lane.stream, &capture)));
    TRY(capture ? hipErrorStreamCaptureUnsupported : take_staging(&staging));
    const hipError_t status = reduce_to_host(lane, r, staging);
    release_staging(staging);
    return status;
}

/* Outputs are shared among threads, and then among blocks, until the GPU is full. */
static struct matvec_work plan_matvec(const struct gpu *gpu, const struct matvec *p, bool may_split)
{
    const int64_t outputs = p->transposed ? p->n : p->m, all = outputs * p->batch;
    struct matvec_work work = {*p, space_of(outputs, 1, p->batch), .terms = p->transposed ? p->m : p->n};
    const int64_t diagonals = (p->shape.below + p->shape.above) * (1 + p->shape.mirrored) + 1;
    const int64_t terms = p->shape.banded ? min64(work.terms, diagonals) : work.terms;
    for (int ways = 1; ways < SUM_THREADS && 4 * ways < terms; ways *= 2) {
        const bool coalesces = p->transposed && ways < 32 && 8 * ways < terms;
        const bool scatters = !p->transposed && SUM_THREADS / ways <= 32 && SUM_THREADS / ways <= all;
        if (!coalesces && (all * ways >= enough_threads(gpu) / 2 || scatters))
            break;
        work.way_bits++;
    }
    const int64_t most_parts = may_split && terms == work.terms ? terms >> work.way_bits >> 5 : 1;
    work.part_terms =
        round_up(ceil_div(work.terms, clamp64(enough_threads(gpu) / (all << work.way_bits), 1, most_parts)), 256);
    work.parts = (int)ceil_div(work.terms, work.part_terms);
    return work;
}

static hipError_t launch_matvec(struct lane lane, const struct matvec_work *work)
{
    static struct kernel kernels[] = KERNELS(sums, "multiply_vector");
    const int64_t blocks = ceil_div(work->outputs.size, SUM_THREADS >> work->way_bits) * work->parts;
    return launch(lane, &kernels[work->p.a.type],
                  (struct grid){blocks, SUM_THREADS, work->way_bits ? SUM_THREADS * 16 : 0, 1}, work);
}

static hipError_t launch_mirrored(struct lane lane, const struct matvec *p, int64_t side)
{
    static struct kernel kernels[] = KERNELS(sums, "multiply_mirrored");
    const struct mirror_work work = {*p, space_of(side, side, p->batch)};
    const int bytes = (SUM_THREADS / 32 + 1) * MIRROR_TILE * element_size(p->a.type);
    return launch(lane, &kernels[p->a.type], (struct grid){work.tiles.size, SUM_THREADS, bytes, 1}, &work);
}

/* Parts go to a matrix in scratch, which is then multiplied by ones. */
hipError_t cuda_matvec(struct lane lane, const struct matvec *p)
{
    struct matvec_work work = plan_matvec(lane.gpu, p, !known_to_be(&p->alpha, 0));
    const bool by_tiles = p->shape.mirrored && p->n > MIRROR_TILE / 2 && p->shape.below + p->shape.above >= p->n - 1 &&
                          !known_to_be(&p->alpha, 0);
    if (work.parts == 1 && !by_tiles)
        return launch_matvec(lane, &work);

    const int64_t outputs = work.outputs.rows, parts = by_tiles ? ceil_div(p->n, MIRROR_TILE) : work.parts;
    const int type = is_16_bit(p->a.type) ? ELEMENT_F32 : p->a.type;
    char *scratch = NULL;
    TRY(take_scratch(lane, outputs * parts * p->batch * element_size(type), &scratch));
    work.p.y = (struct view){scratch, 0, outputs * parts, 1, outputs, .type = type};
    work.p.alpha = constant(1);
    work.p.beta = constant(0);
    const struct matvec_work total = plan_matvec(
        lane.gpu, &(struct matvec){outputs, parts, p->batch, p->alpha, p->beta, work.p.y, .y = p->y}, false);
    const hipError_t status = by_tiles ? launch_mirrored(lane, &work.p, parts) : launch_matvec(lane, &work);
    return return_scratch(lane, scratch, status ? status : launch_matvec(lane, &total));
}

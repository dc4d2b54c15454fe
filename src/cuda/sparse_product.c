/* Launches a sparse product: bins the rows, waits for the counts, and runs the bins side by side, largest first. */
#include "cuda/kernels/sparse_product.h"
#include "cuda/staging.h"

enum { RUNS_FROM_ROWS = 1 << 14 }; /* fewer make too few runs to fill the GPU */
enum { ALIGNMENT = 16, HEAD_BYTES = sizeof(struct census) + MOST_PARTS * sizeof(long long) };

/* For each row a place in the list, its bin, and flags for two rows of B. */
size_t cuda_sparse_buffer_size(int rows) { return ALIGNMENT + HEAD_BYTES + (sizeof(int) + 3) * (size_t)rows; }

static struct sparse_work work_of(const struct sparse_product *p, bool filling)
{
    char *head = (char *)p->buffer + -(uintptr_t)p->buffer % ALIGNMENT;
    int *order = (int *)(head + HEAD_BYTES);
    unsigned char *bins = (unsigned char *)(order + p->m);
    const bool seeks_runs = p->m >= RUNS_FROM_ROWS && p->k / 2 < p->m;
    return (struct sparse_work){
        .terms = {{p->a, p->b, p->alpha}, {.right = p->d, .scalar = p->beta}},
        .term_count = p->d.nnz ? 2 : 1,
        .c = p->c,
        .buffer = {(struct census *)head, (long long *)(head + sizeof(struct census)), order, bins,
                   seeks_runs ? (bool *)(bins + p->m) : NULL},
        .m = p->m,
        .n = p->n,
        .k = p->k,
        .filling = filling,
    };
}

/* Launches a kernel that reports to the host, and waits. Pinned memory saves half the time of a copy. */
static hipError_t launch_and_read(struct lane lane, struct kernel *kernel, struct grid grid, struct sparse_work *work,
                                  struct census *census)
{
    struct staging *staging = NULL;
    TRY(take_staging(&staging));
    work->report = (struct census *)staging->host;
    hipError_t status = launch(lane, kernel, grid, work);
    const hipError_t used = CU(cuStreamSynchronize(lane.stream));
    *census = *work->report;
    release_staging(staging);
    return status ? status : used;
}

/* About six entries a lane, or fewer if there are not rows enough to fill the GPU. */
static int lanes_for(const struct csr *x, int rows)
{
    int lanes = 1;
    while (lanes < 32 && (6 * lanes < x->nnz / rows || (int64_t)lanes * rows < 1 << 15))
        lanes *= 2;
    return lanes;
}

static hipError_t bin_rows(struct lane lane, const struct sparse_product *p, struct sparse_work *work,
                           struct census *census)
{
    static struct kernel begin = KERNEL(sparse_product, "sparse_begin_census"),
                         take = KERNEL(sparse_product, "sparse_take_census"),
                         list = KERNEL(sparse_product, "sparse_list_rows");
    work->lanes = lanes_for(&p->b, p->k);
    const int64_t for_repeats =
        min64(ceil_div((int64_t)p->k * work->lanes, BIN_THREADS), INT64_C(8) * lane.gpu->multiprocessors);
    TRY(launch(lane, &begin, (struct grid){work->buffer.repeats ? for_repeats : 1, BIN_THREADS, 0, 1}, work));

    work->lanes = lanes_for(&p->a, p->m);
    work->row_count = work->buffer.repeats ? BIN_THREADS : BIN_THREADS / work->lanes;
    const int64_t for_disorder = min64(max64(p->b.nnz, p->d.nnz) / (8 * BIN_THREADS), 1024);
    TRY(launch(lane, &take, (struct grid){max64(ceil_div(p->m, work->row_count), for_disorder), BIN_THREADS, 0, 1},
               work));
    TRY(launch_and_read(lane, &list, (struct grid){ceil_div(p->m, 1024), 1024, 0, 1}, work, census));
    work->sorted = !census->disorder;
    work->period = census->period;
    return hipSuccess;
}

static hipError_t launch_teams(struct lane lane, struct kernel *kernel, const struct sparse_work *work, int lanes,
                               int row_bytes)
{
    const int teams = (row_bytes * (128 / lanes) <= 32 << 10 ? 128 : 32) / lanes;
    return launch(lane, kernel, (struct grid){ceil_div(work->row_count, teams), teams * lanes, teams * row_bytes, 1},
                  work);
}

/* Says whether the rows of B would leave half of a warp idle. */
static bool has_thin_rows(const struct sparse_product *p) { return p->b.nnz <= 16 * (int64_t)p->k; }

/* A row of a few columns in a wide matrix gets levels, rather than clear and scan a bitmap of them all. */
static void size_bitmap(struct sparse_work *work, int64_t columns, int most_words)
{
    work->top_words = (int)ceil_div(work->n, 32);
    for (work->levels = 0; work->top_words > min64(work->levels ? most_words / 4 : most_words, 2 * columns);
         work->levels++)
        work->top_words = (int)ceil_div(work->top_words, 32);
    work->words = (int)min64(columns, 2 * (most_words - work->top_words) / (2 * work->levels + 1) - 2);
}

/* More than usual if there are few rows, or if a large bitmap leaves room for few blocks. */
static int threads_for(struct lane lane, const struct sparse_work *work, int usual)
{
    int threads = work->row_count < lane.gpu->multiprocessors ? 1024 : usual;
    while (threads < 1024 && bitmap_bytes(work) > threads * (lane.gpu->shared_bytes / 1024))
        threads *= 2;
    return threads;
}

static hipError_t count_bin(struct lane lane, const struct sparse_product *p, struct sparse_work *work, int bin)
{
    static struct kernel by_8 = KERNEL(sparse_product, "sparse_count_8"),
                         by_16 = KERNEL(sparse_product, "sparse_count_16"),
                         by_32 = KERNEL(sparse_product, "sparse_count_32"),
                         by_block = KERNEL(sparse_product, "sparse_count_long");
    work->table_bits = bin + 1;
    if (bin <= 6)
        return launch_teams(lane, &by_8, work, 8, 8 << bin);
    if (bin <= 8 && has_thin_rows(p))
        return launch_teams(lane, &by_16, work, 16, 8 << bin);
    if (bin <= (p->n > 1 << 17 ? 11 : 10))
        return launch_teams(lane, &by_32, work, 32, 8 << bin);

    const int room = lane.gpu->shared_bytes - STATIC_SHARED_BYTES - long_row_bytes(1024, 0, 0);
    size_bitmap(work, INT64_C(1) << bin, room / 8 - 2);
    const int threads = threads_for(lane, work, bin >= 16 ? 512 : bin >= 14 ? 256 : 128);
    const int bytes = bitmap_bytes(work) + long_row_bytes(threads, 0, 0);
    return launch(lane, &by_block, (struct grid){work->row_count, threads, bytes, 1}, work);
}

static hipError_t fill_long_bin(struct lane lane, enum element type, struct sparse_work *work, int bin)
{
    static struct kernel kernels[] = KERNELS(sparse_product, "sparse_fill_long");
    const int size = element_size(type), room = lane.gpu->shared_bytes - STATIC_SHARED_BYTES;
    size_bitmap(work, INT64_C(1) << (bin >= 13 ? 16 : bin), (room - long_row_bytes(1024, 0, size)) / 8 * 3 / 4);
    const int threads = threads_for(lane, work, bin >= 13 ? 1024 : 1 << (bin - 3));

    work->capacity = (int)min64((room - bitmap_bytes(work) - long_row_bytes(threads, 0, size)) / (size + 4) / 2 * 2,
                                bin >= 13 ? INT32_MAX : 1 << bin);
    work->parts = work->sorted ? (int)clamp64(lane.gpu->multiprocessors / work->row_count, 1, bin >= 13 ? 32 : 4) : 1;
    const int bytes = bitmap_bytes(work) + long_row_bytes(threads, work->capacity, size);
    return launch(lane, &kernels[type], (struct grid){(int64_t)work->row_count * work->parts, threads, bytes, 1}, work);
}

static hipError_t fill_bin(struct lane lane, const struct sparse_product *p, struct sparse_work *work, int bin)
{
#define SHORT_FILL(lanes, bits) {lanes, bits, KERNELS(sparse_product, "sparse_fill_" #lanes "x" #bits)},
    static struct {
        int lanes, bits;
        struct kernel kernels[ELEMENT_COUNT];
    } shapes[] = {EACH_SHORT_FILL(SHORT_FILL)};
    const bool fills_bitmap = bin == 10 && p->n <= 1 << 16;
    for (size_t i = 0; i < COUNT(shapes) && !fills_bitmap; i++) {
        const bool has_wider = i + 1 < COUNT(shapes) && shapes[i + 1].bits == bin;
        if (shapes[i].bits == bin && (!has_wider || has_thin_rows(p)))
            return launch_teams(lane, &shapes[i].kernels[p->type], work, shapes[i].lanes,
                                short_fill_bytes(1 << bin, element_size(p->type)));
    }
    return fill_long_bin(lane, p->type, work, bin);
}

static hipError_t merge_bin(struct lane lane, const struct sparse_product *p, struct sparse_work *work)
{
    static struct kernel kernel = KERNEL(sparse_product, "sparse_count_merge");
    return work->sorted ? launch_teams(lane, &kernel, work, 1, 0) : count_bin(lane, p, work, MERGE_BITS);
}

/* Runs come last, and wait: each copies the pattern of the row before it. */
static hipError_t finish_runs(struct lane lane, enum element type, struct sparse_work *work,
                              const struct census *census)
{
    static struct kernel count = KERNEL(sparse_product, "sparse_count_runs"),
                         fill[] = KERNELS(sparse_product, "sparse_fill_run");
    work->rows = work->buffer.order;
    work->row_count = census->rows[RUN_BIN];
    if (!work->filling)
        return launch_teams(lane, &count, work, 32, 0);
    return launch(lane, &fill[type], (struct grid){work->row_count, BIN_THREADS, census->run_bytes, 1}, work);
}

/* The ordinary bins up to `lowest` make one launch, and so do those from `highest` up. */
static hipError_t run_bins(struct lane lane, const struct sparse_product *p, struct sparse_work *work, int lowest,
                           int highest)
{
    struct census census;
    TRY(bin_rows(lane, p, work, &census));
    work->rows = work->buffer.order + census.rows[RUN_BIN];
    work->row_count = 0;
    for (int bin = RUN_BIN - 1; bin >= 0; bin--) {
        work->row_count += census.rows[bin];
        if (work->row_count == 0 || bin > highest || (bin > MERGE_BIN + 1 && bin <= lowest))
            continue;
        if (bin == MERGE_BIN)
            TRY(merge_bin(lane, p, work));
        else
            TRY((work->filling ? fill_bin : count_bin)(lane, p, work, (int)max64(bin, lowest)));
        work->rows += work->row_count;
        work->row_count = 0;
        work->follows_sibling = true;
    }
    return census.rows[RUN_BIN] ? finish_runs(lane, p->type, work, &census) : hipSuccess;
}

hipError_t cuda_sparse_count(struct lane lane, const struct sparse_product *p)
{
    static struct kernel sum = KERNEL(sparse_product, "sparse_sum_sizes"),
                         scan = KERNEL(sparse_product, "sparse_scan_sizes");
    struct sparse_work work = work_of(p, false);
    TRY(run_bins(lane, p, &work, 5, 16));

    struct census census;
    work.row_count = (int)round_up(ceil_div(p->m, p->m <= 4096 ? 1 : MOST_PARTS), 1024);
    const int64_t parts = ceil_div(p->m, work.row_count);
    if (parts > 1)
        TRY(launch(lane, &sum, (struct grid){parts - 1, 1024, 0, 1}, &work));
    TRY(launch_and_read(lane, &scan, (struct grid){parts, 1024, 0, 1}, &work, &census));
    *p->nnz = (int64_t)census.nnz;
    return hipSuccess;
}

/* C aligns a complex number only as its parts. Such values are rare, so they are copied, and kernels load them whole.
 */
static hipError_t align_values(struct lane lane, struct csr *x, size_t size, char **copy)
{
    if ((uintptr_t)x->values % size == 0)
        return hipSuccess;
    TRY(take_scratch(lane, x->nnz * size, copy));
    const CUdeviceptr original = (CUdeviceptr)x->values;
    x->values = *copy;
    return CU(cuMemcpyAsync((CUdeviceptr)*copy, original, x->nnz * size, lane.stream));
}

hipError_t cuda_sparse_fill(struct lane lane, const struct sparse_product *p)
{
    struct sparse_work work = work_of(p, true);
    struct csr *inputs[] = {&work.terms[0].left, &work.terms[0].right, &work.terms[1].right};
    char *copies[COUNT(inputs)] = {NULL};
    hipError_t status = hipSuccess;
    for (size_t i = 0; i < COUNT(inputs) && !status; i++)
        status = align_values(lane, inputs[i], element_size(p->type), &copies[i]);
    status = status ? status : run_bins(lane, p, &work, 4, 16);
    for (size_t i = 0; i < COUNT(inputs); i++)
        status = return_scratch(lane, copies[i], status);
    return status;
}

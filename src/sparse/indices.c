#include "sparse/indices.h"

hipError_t take_ints(struct job *job, int64_t count, int **ints)
{
    return take_bytes(job, max64(count, 1) * sizeof **ints, (void **)ints);
}

hipError_t map_indices(const struct job *job, struct index_map map)
{
    return map.count ? submit(job->queue, OPERATION_INDEX_MAP, &map) : hipSuccess;
}

hipError_t copy_indices(const struct job *job, int64_t count, struct indices from, struct indices to)
{
    return map_indices(job, (struct index_map){INDICES_COPY, count, to, .from = from});
}

hipError_t map_entries(const struct job *job, struct entry_map map)
{
    return map.x.nnz ? submit(job->queue, OPERATION_ENTRY_MAP, &map) : hipSuccess;
}

hipError_t permute_values(const struct job *job, enum entry_map_kind kind, int64_t count, const int *order,
                          void *values, struct view others)
{
    const struct sparse x = {.nnz = count, .row = ints_at(order, 0), .values = array_of(others.type, values)};
    return map_entries(job, (struct entry_map){kind, x, .y = others});
}

hipError_t list_rows(struct job *job, struct sparse *a)
{
    if (!a->starts.at)
        return hipSuccess;
    const unsigned char size = a->rows > INT32_MAX ? 8 : 4;
    a->row = (struct indices){.size = size, .step = size};
    TRY(take_bytes(job, max64(a->nnz, 1) * size, (void **)&a->row.at));
    return map_indices(job, (struct index_map){INDICES_EXPAND, a->nnz, a->row, a->starts, .sources = a->rows});
}

hipError_t take_findings(struct job *job, struct findings **findings)
{
    TRY(take_bytes(job, sizeof **findings, (void **)findings));
    return submit(job->queue, OPERATION_FILL, &(struct fill){*findings, sizeof **findings, 0});
}

hipError_t survey(const struct job *job, int64_t rows, struct csr a, int *diagonal, struct findings *findings)
{
    return submit(job->queue, OPERATION_SURVEY, &(struct survey){(int)rows, a, diagonal, findings});
}

hipError_t read_findings(const struct job *job, const struct findings *findings, struct findings *host)
{
    return outcrop_read_back(job->queue, host, findings, sizeof *host);
}

hipError_t refuse_capture(const struct job *job)
{
    hipStreamCaptureStatus capture = hipStreamCaptureStatusNone;
    TRY(job->queue->backend->capture_status(job->queue->stream, &capture));
    return capture == hipStreamCaptureStatusNone ? hipSuccess : hipErrorStreamCaptureUnsupported;
}

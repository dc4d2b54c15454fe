/* Hands each operation to the driver or to a primitive, on the queue's device. */
#include "cuda/launch.h"

static hipError_t copy_lines(CUstream stream, const struct copy *c)
{
    const CUdeviceptr to = (CUdeviceptr)c->to, from = (CUdeviceptr)c->from;
    if (c->height == 1 || (c->to_pitch == c->width && c->from_pitch == c->width))
        return CU(cuMemcpyAsync(to, from, c->width * c->height, stream));
    if (c->to_pitch > INT32_MAX || c->from_pitch > INT32_MAX) { /* past the driver's limit, and so only a few lines */
        for (size_t i = 0; i < c->height; i++)
            TRY(CU(cuMemcpyAsync(to + i * c->to_pitch, from + i * c->from_pitch, c->width, stream)));
        return hipSuccess;
    }
    const CUDA_MEMCPY2D lines = {
        .srcMemoryType = CU_MEMORYTYPE_UNIFIED,
        .srcDevice = from,
        .srcPitch = c->from_pitch,
        .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
        .dstDevice = to,
        .dstPitch = c->to_pitch,
        .WidthInBytes = c->width,
        .Height = c->height,
    };
    return CU(cuMemcpy2DAsync(&lines, stream));
}

static hipError_t fill_bytes(CUstream stream, const struct fill *f)
{
    return CU(cuMemsetD8Async((CUdeviceptr)f->to, f->byte, f->size, stream));
}

static hipError_t execute(struct lane lane, enum operation_kind kind, const void *problem)
{
    switch (kind) {
    case OPERATION_COPY: return copy_lines(lane.stream, problem);
    case OPERATION_FILL: return fill_bytes(lane.stream, problem);
    case OPERATION_INDEX_SHIFT: return cuda_index_shift(lane, problem);
    case OPERATION_GEMM: return cuda_gemm(lane, problem);
    case OPERATION_GEMM_GROUPS: return cuda_gemm_groups(lane, problem);
    case OPERATION_MATRIX_MAP: return cuda_matrix_map(lane, problem);
    case OPERATION_SPARSE_COUNT: return cuda_sparse_count(lane, problem);
    case OPERATION_SPARSE_FILL: return cuda_sparse_fill(lane, problem);
    }
    return hipErrorNotSupported;
}

static hipError_t submit_operation(const struct queue *queue, enum operation_kind kind, const void *problem)
{
    struct lane lane = {.stream = (CUstream)queue->stream};
    TRY(current_gpu(&lane.gpu));
    if (queue->device == CURRENT_DEVICE || queue->device == lane.gpu->ordinal)
        return execute(lane, kind, problem);

    CUcontext context = NULL;
    lane.gpu = &gpus[queue->device];
    TRY(primary_context(lane.gpu, &context));
    TRY(CU(cuCtxPushCurrent(context)));
    const hipError_t status = execute(lane, kind, problem);
    driver.cuCtxPopCurrent(&context);
    return status;
}

void provide_cuda_operations(struct backend *backend)
{
    backend->submit = submit_operation;
    backend->sparse_buffer_size = cuda_sparse_buffer_size;
}

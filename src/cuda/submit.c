/* Hands each operation to the driver or to a primitive, on the queue's device. */
#include "cuda/kernels/solve.h"
#include "cuda/launch.h"

hipError_t cuda_copy(struct lane lane, const struct copy *c)
{
    CUstream stream = lane.stream;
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

hipError_t cuda_fill(struct lane lane, const struct fill *f)
{
    return CU(cuMemsetD8Async((CUdeviceptr)f->to, f->byte, f->size, lane.stream));
}

static hipError_t execute(struct lane lane, enum operation_kind kind, const void *problem)
{
    switch (kind) {
#define RUN(KIND, name)                                                                                                \
    case OPERATION_##KIND: return cuda_##name(lane, problem);
        EACH_PLAIN_OPERATION(RUN)
    case OPERATION_GEMM_GROUPS: return cuda_gemm_groups(lane, problem);

    case OPERATION_SPARSE_COUNT: return cuda_sparse_count(lane, problem);
    case OPERATION_SPARSE_FILL: return cuda_sparse_fill(lane, problem);
    }
    return hipErrorNotSupported;
}

/* A handle's work goes to its own device, even if the thread has moved on to another. `pushed` says so. */
static hipError_t enter_lane(const struct queue *queue, struct lane *lane, bool *pushed)
{
    lane->stream = (CUstream)queue->stream;
    TRY(current_gpu(&lane->gpu));
    *pushed = queue->device != CURRENT_DEVICE && queue->device != lane->gpu->ordinal;
    if (!*pushed)
        return hipSuccess;
    CUcontext context = NULL;
    lane->gpu = &gpus[queue->device];
    TRY(primary_context(lane->gpu, &context));
    return CU(cuCtxPushCurrent(context));
}

static hipError_t leave_lane(bool pushed, hipError_t status)
{
    CUcontext context = NULL;
    if (pushed)
        driver.cuCtxPopCurrent(&context);
    return status;
}

static hipError_t submit_operation(const struct queue *queue, enum operation_kind kind, const void *problem)
{
    struct lane lane;
    bool pushed = false;
    TRY(enter_lane(queue, &lane, &pushed));
    return leave_lane(pushed, execute(lane, kind, problem));
}

static hipError_t take_queue_scratch(const struct queue *queue, size_t size, void **scratch)
{
    struct lane lane;
    bool pushed = false;
    TRY(enter_lane(queue, &lane, &pushed));
    return leave_lane(pushed, take_scratch(lane, size, (char **)scratch));
}

static hipError_t return_queue_scratch(const struct queue *queue, void *scratch)
{
    struct lane lane;
    bool pushed = false;
    TRY(enter_lane(queue, &lane, &pushed));
    return leave_lane(pushed, return_scratch(lane, scratch, hipSuccess));
}

void provide_cuda_operations(struct backend *backend)
{
    backend->submit = submit_operation;
    backend->sparse_buffer_size = cuda_sparse_buffer_size;
    backend->take_scratch = take_queue_scratch;
    backend->return_scratch = return_queue_scratch;
    backend->solve_order = STRIP_ORDER;
    backend->few_columns = 4;
    backend->symmetric_order = backend->triangular_order = 4096;
}

/* Handles and the descriptors of the typed routines. */
#include "api/hipsparse/arguments.h"
#include "hipsparse_names.h"

#include <stdio.h>
#include <stdlib.h>

hipsparseStatus_t hipsparseCreate(hipsparseHandle_t *handle)
{
    struct sparse_handle fresh = {.pointer_mode = HIPSPARSE_POINTER_MODE_HOST};
    TRY(hipsparse_status_of(outcrop_open_queue(&fresh.queue)));
    return create_object(handle, &fresh, sizeof fresh);
}

hipsparseStatus_t hipsparseDestroy(hipsparseHandle_t handle)
{
    TRY(require(handle));
    free(handle);
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseSetStream(hipsparseHandle_t handle, hipStream_t streamId)
{
    TRY(require(handle));
    ((struct sparse_handle *)handle)->queue.stream = streamId;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseGetStream(hipsparseHandle_t handle, hipStream_t *streamId)
{
    TRY(require(handle && streamId));
    *streamId = ((struct sparse_handle *)handle)->queue.stream;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseSetPointerMode(hipsparseHandle_t handle, hipsparsePointerMode_t mode)
{
    TRY(require(handle && name_of_hipsparsePointerMode_t(mode)));
    ((struct sparse_handle *)handle)->pointer_mode = mode;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseGetPointerMode(hipsparseHandle_t handle, hipsparsePointerMode_t *mode)
{
    TRY(require(handle && mode));
    *mode = ((struct sparse_handle *)handle)->pointer_mode;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseGetVersion(hipsparseHandle_t handle, int *version)
{
    if (!handle)
        return HIPSPARSE_STATUS_NOT_INITIALIZED;
    TRY(require(version));
    *version = hipsparseVersionMajor * 100000 + hipsparseVersionMinor * 100 + hipsparseVersionPatch;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseGetGitRevision(hipsparseHandle_t handle, char *rev)
{
    if (!handle)
        return HIPSPARSE_STATUS_NOT_INITIALIZED;
    TRY(require(rev));
    snprintf(rev, 64, "outcrop-%s", OUTCROP_VERSION);
    return HIPSPARSE_STATUS_SUCCESS;
}

const char *hipsparseGetErrorName(hipsparseStatus_t status)
{
    const char *name = name_of_hipsparseStatus_t(status);
    return name ? name : "<undefined hipsparseStatus_t value>";
}

const char *hipsparseGetErrorString(hipsparseStatus_t status)
{
    switch (status) {
    case HIPSPARSE_STATUS_SUCCESS: return "success";
    case HIPSPARSE_STATUS_NOT_INITIALIZED: return "no usable device; run `outcrop info`";
    case HIPSPARSE_STATUS_ALLOC_FAILED: return "out of memory";
    case HIPSPARSE_STATUS_INVALID_VALUE: return "invalid argument";
    case HIPSPARSE_STATUS_INTERNAL_ERROR: return "the device reported an error";
    case HIPSPARSE_STATUS_NOT_SUPPORTED: return "not supported";
    case HIPSPARSE_STATUS_INSUFFICIENT_RESOURCES: return "a size or a count is too large for its integers";
    case HIPSPARSE_STATUS_ZERO_PIVOT: return "a pivot is zero or absent";
    default: return hipsparseGetErrorName(status);
    }
}

/* Also what the getters report for a NULL descriptor. */
static const struct descriptor defaults = {HIPSPARSE_MATRIX_TYPE_GENERAL, HIPSPARSE_INDEX_BASE_ZERO,
                                           HIPSPARSE_FILL_MODE_LOWER, HIPSPARSE_DIAG_TYPE_NON_UNIT};

hipsparseStatus_t hipsparseCreateMatDescr(hipsparseMatDescr_t *descrA)
{
    return create_object(descrA, &defaults, sizeof defaults);
}

hipsparseStatus_t hipsparseDestroyMatDescr(hipsparseMatDescr_t descrA)
{
    free(descrA);
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseCopyMatDescr(hipsparseMatDescr_t dest, hipsparseMatDescr_t src)
{
    TRY(require(dest && src));
    *(struct descriptor *)dest = *(struct descriptor *)src;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseSetMatType(hipsparseMatDescr_t descrA, hipsparseMatrixType_t type)
{
    TRY(require(descrA && name_of_hipsparseMatrixType_t(type)));
    ((struct descriptor *)descrA)->type = type;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseSetMatIndexBase(hipsparseMatDescr_t descrA, hipsparseIndexBase_t base)
{
    TRY(require(descrA && name_of_hipsparseIndexBase_t(base)));
    ((struct descriptor *)descrA)->base = base;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseSetMatFillMode(hipsparseMatDescr_t descrA, hipsparseFillMode_t fillMode)
{
    TRY(require(descrA && name_of_hipsparseFillMode_t(fillMode)));
    ((struct descriptor *)descrA)->fill = fillMode;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseSetMatDiagType(hipsparseMatDescr_t descrA, hipsparseDiagType_t diagType)
{
    TRY(require(descrA && name_of_hipsparseDiagType_t(diagType)));
    ((struct descriptor *)descrA)->diagonal = diagType;
    return HIPSPARSE_STATUS_SUCCESS;
}

static const struct descriptor *settings(hipsparseMatDescr_t descr) { return descr ? descr : &defaults; }

hipsparseMatrixType_t hipsparseGetMatType(hipsparseMatDescr_t descrA) { return settings(descrA)->type; }
hipsparseIndexBase_t hipsparseGetMatIndexBase(hipsparseMatDescr_t descrA) { return settings(descrA)->base; }
hipsparseFillMode_t hipsparseGetMatFillMode(hipsparseMatDescr_t descrA) { return settings(descrA)->fill; }
hipsparseDiagType_t hipsparseGetMatDiagType(hipsparseMatDescr_t descrA) { return settings(descrA)->diagonal; }

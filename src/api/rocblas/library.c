/* The calls that need no handle. */
#include "api/blas/observe.h"
#include "rocblas_names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPELLED(x) #x
#define DOTTED(major, minor, patch) SPELLED(major) "." SPELLED(minor) "." SPELLED(patch)
static const char version[] = DOTTED(ROCBLAS_VERSION_MAJOR, ROCBLAS_VERSION_MINOR, ROCBLAS_VERSION_PATCH);
static const char origin[] = "outcrop-" OUTCROP_VERSION;

static rocblas_status give_text(const char *text, char *buffer, size_t size)
{
    if (!buffer)
        return rocblas_status_invalid_pointer;
    if (size <= strlen(text))
        return rocblas_status_invalid_size;
    memcpy(buffer, text, strlen(text) + 1);
    return rocblas_status_success;
}

static rocblas_status give_size(size_t value, size_t *size)
{
    if (!size)
        return rocblas_status_invalid_pointer;
    *size = value;
    return rocblas_status_success;
}

rocblas_status rocblas_get_version_string(char *buf, size_t len) { return give_text(version, buf, len); }
rocblas_status rocblas_get_version_string_size(size_t *len) { return give_size(sizeof version, len); }
rocblas_status rocblas_get_commit_hash_string(char *buf, size_t len) { return give_text(origin, buf, len); }
rocblas_status rocblas_get_commit_hash_string_size(size_t *len) { return give_size(sizeof origin, len); }

void rocblas_initialize(void) { outcrop_backend(); }

void rocblas_abort(void)
{
    outcrop_flush_profile();
    fflush(NULL);
    abort();
}

rocblas_pointer_mode rocblas_pointer_to_mode(void *ptr)
{
    struct allocation around = {0};
    if (outcrop_backend())
        outcrop_backend()->locate(ptr, &around);
    return around.type == hipMemoryTypeUnregistered ? rocblas_pointer_mode_host : rocblas_pointer_mode_device;
}

const char *rocblas_status_to_string(rocblas_status status)
{
    const char *name = name_of_rocblas_status(status);
    return name ? name : "<undefined rocblas_status value>";
}

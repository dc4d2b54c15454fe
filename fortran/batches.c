/* The functions of the module outcrop_batches, which need addresses that Fortran does not show. */
#include <ISO_Fortran_binding.h>
#include <hip/hip_runtime_api.h>
#include <stdatomic.h>
#include <string.h>

static bool device_reads_host_memory(void)
{
    static _Atomic int known = -1;
    int integrated = 0, pageable = 0;
    if (known < 0 && hipDeviceGetAttribute(&integrated, hipDeviceAttributeIntegrated, 0) == hipSuccess &&
        hipDeviceGetAttribute(&pageable, hipDeviceAttributePageableMemoryAccess, 0) == hipSuccess)
        known = integrated && pageable;
    return known > 0;
}

/* Most floating-point numbers, read as an address, are outside any process. */
static bool could_be_table(const void *memory)
{
    uintptr_t first_entry = 0;
    memcpy(&first_entry, memory, sizeof first_entry);
    return first_entry >= 4096 && first_entry >> 48 == 0 && first_entry % 2 == 0;
}

/* The argument is a table's first entry, or else a variable that holds a table's address. */
const void *outcrop_pointer_table(const void *const *argument)
{
    hipPointerAttribute_t where = {0};
    if (hipPointerGetAttributes(&where, argument) == hipSuccess && where.type != hipMemoryTypeUnregistered)
        return argument;
    return *argument && device_reads_host_memory() && !could_be_table(*argument) ? argument : *argument;
}

/* The elements from one member to the next: along the array's last dimension if it has one for the batch. */
int64_t outcrop_member_stride(const CFI_cdesc_t *array, int batch_rank, int64_t packed)
{
    if (array->rank != batch_rank || array->dim[batch_rank - 1].extent == 1)
        return packed;
    return array->dim[batch_rank - 1].sm / (CFI_index_t)array->elem_len;
}
